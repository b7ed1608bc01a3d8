"""How far an estimate may be off."""

from math import sqrt
from statistics import NormalDist


def margin(hits: int, tries: int, among: int = 1) -> float:
    """The far end of the 95% Wilson interval, which stays honest near 0 and 1.

    It is wider `among` several estimates, so that 19 times in 20 all of them are within theirs.
    """
    z = NormalDist().inv_cdf(1 - 0.025 / among)
    share, spread = hits / tries, z**2 / tries
    centre = (share + spread / 2) / (1 + spread)
    reach = z * sqrt(share * (1 - share) / tries + spread / (4 * tries)) / (1 + spread)
    return abs(centre - share) + reach


def widest_margin(tries: int) -> float:
    """For a chance near one half, where an estimate is least sure."""
    return margin(tries // 2, tries)
