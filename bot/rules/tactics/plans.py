"""The tactics that a simulation offers, and which fighter plays by which."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from bot.rules.fight import Fight, Fighter
from bot.rules.tactics.choosing import Tactic
from bot.rules.tactics.smart import Smart

Tactics = Literal["attack", "careful", "smart", "auto"]
"""Under `auto`, NPCs play as /auto plays them, and whoever a player runs plays by `attack`."""

Plan: TypeAlias = Tactics | Mapping[str, Tactics]
"""The tactics for everyone, or for each side. A side that is left out plays by `attack`."""


def tactics_for(fight: Fight, plan: Plan) -> dict[int, Tactic]:
    """Return a tactic for each fighter's id. Fighters of one side who play alike share one."""
    wanted = {
        key: (fighter.side, _name(fight, plan, fighter)) for key, fighter in fight.fighters.items()
    }
    shared = {(side, name): _tactic(name) for side, name in wanted.values()}
    return {key: shared[choice] for key, choice in wanted.items()}


def _name(fight: Fight, plan: Plan, fighter: Fighter) -> Tactics:
    name = plan if isinstance(plan, str) else plan.get(fighter.side, "attack")
    return "attack" if name == "auto" and fight.players(fighter) else name


def _tactic(name: Tactics) -> Tactic:
    if name == "smart":
        return Smart()
    if name == "auto":
        return Tactic("spread", uses_abilities=True)
    return Tactic("weakest", breathes=name == "careful")
