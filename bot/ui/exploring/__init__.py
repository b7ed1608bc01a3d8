"""Messages for a party that explores."""
