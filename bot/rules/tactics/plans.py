"""The tactics that a simulation can be asked for, and who plays by which."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from bot.rules.fight import Fight, Fighter
from bot.rules.systems import SYSTEMS
from bot.rules.tactics.choosing import Steady, Tactic
from bot.rules.tactics.smart import Smart

Tactics = Literal["attack", "careful", "smart", "auto"]
"""Under `auto`, NPCs play as /auto plays them, and whoever a player runs plays by `attack`."""

Plan: TypeAlias = Tactics | Mapping[str, Tactics]
"""For everyone, or by side. A side that is left out plays by `attack`."""


def tactics_for(fight: Fight, plan: Plan) -> dict[int, Tactic]:
    """By fighter. Those of a side who play alike share one."""
    wanted = {key: (it.side, _name(fight, plan, it)) for key, it in fight.fighters.items()}
    kinds = dict.fromkeys(wanted.values())
    steady = len(kinds) == len(fight.sides) == 2 and _blows_land_as_aimed(fight)
    shared = {it: _tactic(it[1], steady=steady) for it in kinds}
    return {key: shared[it] for key, it in wanted.items()}


def _name(fight: Fight, plan: Plan, fighter: Fighter) -> Tactics:
    name = plan if isinstance(plan, str) else plan.get(fighter.side, "attack")
    return "attack" if name == "auto" and fight.players(fighter) else name


def _tactic(name: Tactics, *, steady: bool) -> Tactic:
    if name == "smart":
        return Smart()
    if name == "auto":
        return Tactic("spread", uses_abilities=True)
    return (Steady if steady else Tactic)("weakest", breathes=name == "careful")


def _blows_land_as_aimed(fight: Fight) -> bool:
    fighters = fight.fighters.values()
    # Striking back is not aimed, which matters if those who suffer it are also attacked.
    rolling = {it.side for it in fighters if it.owner is not None}
    return (
        len({it.area for it in fighters}) == 1
        and (SYSTEMS[fight.system].has_rounds or len(rolling) == 1)
        and not any(
            it.sheet.arts or it.sheet.abilities or it.conditions or it.master for it in fighters
        )
    )
