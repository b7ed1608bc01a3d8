"""A member's saved characters, monsters and abilities."""
