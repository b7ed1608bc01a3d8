"""The commands and buttons of a party."""
