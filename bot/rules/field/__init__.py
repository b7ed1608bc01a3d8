"""Who is where, with what in hand, and whose turn it is."""
