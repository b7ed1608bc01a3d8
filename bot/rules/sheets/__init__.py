"""What a fighter is made of, and how people type it. Knows nothing of a fight in progress."""
