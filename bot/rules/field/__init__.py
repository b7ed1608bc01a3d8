"""Who is in the fight, where, with what in hand, and whose turn it is.

Each module holds the rules of a few actions, which refuse before they change anything that matters.
"""
