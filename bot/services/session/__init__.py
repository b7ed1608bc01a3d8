"""What fights and parties share: loading, commands, questions, undo and the log."""
