"""Points out typed options that the fight's system does not use."""

from collections.abc import Mapping

from bot.rules.fight import Fight
from bot.rules.harm import HARM_MODELS
from bot.rules.sheets.names import listed
from bot.rules.systems import never_read


def never_read_hints(fight: Fight, system: str, typed: Mapping[str, object]) -> list[str]:
    """Return hints on unused options. A stat line gets none, since it serves every system."""
    system = system if system in HARM_MODELS else fight.system
    unread = never_read(fight, system)
    unused = [name for name, value in typed.items() if value is not None and name in unread]
    hints = []
    for other, model in HARM_MODELS.items():
        if used := [name for name in unused if name in model.reads]:
            unused = [name for name in unused if name not in used]
            hints.append(
                f"{system} makes no use of {listed(used, 'or')}; stats:system {other} would"
            )
    if unused:
        hints.append(f"attack rolls in {fight.system} fights make no use of {listed(unused, 'or')}")
    return hints
