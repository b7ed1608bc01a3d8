"""The messages about saved characters, monsters and abilities."""
