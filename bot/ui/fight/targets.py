"""How pickers and suggestions order and describe the fighters who could be a target."""

from bot.rules.attacks.orders import reaches
from bot.rules.fight import Fight, Fighter
from bot.services.session.access import Access
from bot.ui.fight.states import STONE, state
from bot.ui.narration import Voice


def brief(access: Access, fighter: Fighter, actor: Fighter | None = None) -> str:
    """Describe a fighter's state and place in a few plain words, for this member's eyes only."""
    veiled = Voice(access.fight, for_gm=access.is_gm).veils(fighter.name)
    notes = [state(access.fight, fighter, veiled).words]
    if actor and fighter.id in actor.engaged:
        notes.append("engaged")
    elif access.fight.areas and (not actor or actor.area != fighter.area):
        notes.append(f"in {fighter.area}")
    return " · ".join(notes)


def likely_targets(fight: Fight, actor: Fighter | None) -> list[Fighter]:
    """List everyone but the actor, with the likeliest target first.

    Foes who are up come first. Among them, engaged foes come first, and then foes in reach. Within
    each of these groups, the most hurt foe comes first.
    """

    def rank(other: Fighter) -> tuple[int, ...]:
        if actor is None:
            return (other.status != "up",)
        foe, engaged = other.side != actor.side, other.id in actor.engaged
        # Players can see a secret NPC's coloured mark, so sorting by it gives no secret away.
        health = f"🟠🟡🟢{STONE}".find(state(fight, other, True).mark)
        return other.status != "up", not foe, not engaged, not reaches(actor, other), health

    return sorted((other for other in fight.fighters.values() if other is not actor), key=rank)
