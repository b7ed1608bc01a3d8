"""The command and the buttons for exploring."""
