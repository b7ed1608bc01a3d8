"""A party's time in a dungeon: turns of ten minutes, and lights that burn down."""
