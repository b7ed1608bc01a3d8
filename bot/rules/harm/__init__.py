"""The ways of being harmed."""
