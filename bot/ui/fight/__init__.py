"""The tracker, the replies and the pickers of a fight."""
