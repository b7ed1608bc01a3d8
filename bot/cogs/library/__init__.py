"""The commands for saved characters, monsters and abilities."""
