"""Pointing out a typed number that this fight will never read."""

from collections.abc import Mapping

from bot.rules.fight import Fight
from bot.rules.harm import HARM_MODELS
from bot.rules.sheets.names import listed
from bot.rules.systems import never_read


def never_read_hints(fight: Fight, system: str, typed: Mapping[str, object]) -> list[str]:
    """Only for options given one by one: a stat line rightly has numbers for every system."""
    system = system if system in HARM_MODELS else fight.system
    unread = never_read(fight, system)
    idle = [name for name, value in typed.items() if value is not None and name in unread]
    hints = []
    for other, way in HARM_MODELS.items():
        if its := [name for name in idle if name in way.reads]:
            idle = [name for name in idle if name not in its]
            hints.append(
                f"{system} makes no use of {listed(its, 'or')}; stats:system {other} would"
            )
    if idle:
        hints.append(f"attack rolls in {fight.system} fights make no use of {listed(idle, 'or')}")
    return hints
