"""Who is in the fight, what they hold and whose turn it is. No attack is made here."""
