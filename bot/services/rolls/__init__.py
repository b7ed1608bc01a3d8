"""What a roll needs from the database."""
