"""How far an estimate may be off."""

from math import sqrt

_Z = 1.96


def margin(hits: int, tries: int) -> float:
    """The far end of the 95% Wilson interval, which stays honest near 0 and 1."""
    share, spread = hits / tries, _Z**2 / tries
    centre = (share + spread / 2) / (1 + spread)
    reach = _Z * sqrt(share * (1 - share) / tries + spread / (4 * tries)) / (1 + spread)
    return abs(centre - share) + reach


def widest_margin(tries: int) -> float:
    """For a chance near one half, where an estimate is least sure."""
    return margin(tries // 2, tries)
