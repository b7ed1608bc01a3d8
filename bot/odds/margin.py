"""How far an estimate may be off."""

from math import sqrt
from statistics import NormalDist


def margin(hits: int, tries: int, among: int = 1) -> float:
    """Return the distance to the far end of the 95% Wilson interval, which holds near 0 and 1.

    `among` is the number of estimates shown together. The margin widens so that, 19 times in 20,
    all of them are within their margins.
    """
    z = NormalDist().inv_cdf(1 - 0.025 / among)
    share, spread = hits / tries, z**2 / tries
    centre = (share + spread / 2) / (1 + spread)
    reach = z * sqrt(share * (1 - share) / tries + spread / (4 * tries)) / (1 + spread)
    return abs(centre - share) + reach


def widest_margin(tries: int) -> float:
    """Return the margin for a chance near one half, where an estimate is least sure."""
    return margin(tries // 2, tries)
