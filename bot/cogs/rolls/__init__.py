"""The commands that roll dice, in or out of a fight."""
