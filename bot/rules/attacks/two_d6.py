"""The 2d6 attack of an `armor` fight."""


def band(total: int) -> str:
    if total >= 10:
        return "critical" if total >= 12 else "success"
    return "partial" if total >= 7 else "miss"
