"""What outlasts a fight, and how a change to it is carried over to a saved sheet.

A fighter is a copy, perhaps with other numbers, and perhaps of a sheet that has changed since. So a
sheet is never given a fighter's harm, only the difference that the fight or the party made to it.
"""

from collections.abc import Mapping
from typing import TypeVar

from msgspec.structs import replace

from bot.rules.field import gear
from bot.rules.fight import Fight, Fighter, Footing, Lasting, Stance
from bot.rules.sheets.sheet import Character, Harm, Sheet

T = TypeVar("T")


def of(fight: Fight, fighter: Fighter) -> Lasting:
    return Lasting(
        fighter.harm, fighter.conditions, fighter.standing_answers, _footing(fight, fighter)
    )


def _footing(fight: Fight, fighter: Fighter) -> Footing:
    if fighter.status == "helpless":
        return "helpless"
    if fighter.status == "out":
        # Hit points tell their own story, and mean nothing to a fight in another system.
        return "" if fight.system_of(fighter) == "hp" and not fighter.hp else "out"
    return "recovering" if fighter.recovering else "staggered" if fighter.staggered else ""


def assume(fight: Fight, fighter: Fighter, lasting: Lasting) -> None:
    """Make a fighter who has yet to do anything so."""
    fighter.bear(lasting.harm)
    fighter.conditions = dict(lasting.conditions)
    fighter.standing_answers = dict(lasting.standing_answers)
    if fighter.sheet.weapon in fighter.harm.weapons:
        gear.take_next_weapon(fighter)
    system = fight.system_of(fighter)
    fighter.stance, fighter.status = None, "out" if system == "hp" and not fighter.hp else "up"
    take_footing(fight, fighter, lasting.footing)


def take_footing(fight: Fight, fighter: Fighter, footing: Footing) -> None:
    staggers = fight.system_of(fighter) == "stagger"
    if footing not in ("", "out") and (staggers or fight.between):
        fighter.stance = Stance(staggered=True, recovering=footing == "recovering")
    if footing in ("helpless", "out"):
        fighter.status = "helpless" if footing == "helpless" and staggers else "out"


def borne(sheet: Sheet, harm: Harm) -> Harm:
    """As much of it as the sheet has to lose."""
    character = Character("", sheet)
    character.bear(harm)
    return character.harm


def fitted(harm: Harm, old: Sheet, new: Sheet) -> Harm:
    """The same loss under other numbers, which fell nobody."""
    hp = min(harm.hp, new.hp - (harm.hp < old.hp))
    wounds = min(harm.wounds, new.wounds - (harm.wounds < old.wounds))
    return borne(new, replace(harm, hp=hp, wounds=wounds))


def carried_over(saved: Lasting, sheet: Sheet, before: Lasting, after: Lasting) -> Lasting:
    """`saved`, changed as `before` was changed into `after`."""
    return Lasting(
        borne(sheet, _shifted(saved.harm, before.harm, after.harm)),
        _merged(saved.conditions, before.conditions, after.conditions),
        _merged(saved.standing_answers, before.standing_answers, after.standing_answers),
        saved.footing if before.footing == after.footing else after.footing,
    )


def _shifted(saved: Harm, before: Harm, after: Harm) -> Harm:
    if saved == before:
        return after
    unmended = [it for it in saved.weapons if it in after.weapons or it not in before.weapons]
    broken = [it for it in after.weapons if it not in before.weapons and it not in unmended]
    return Harm(
        max(0, saved.hp + after.hp - before.hp),
        max(0, saved.wounds + after.wounds - before.wounds),
        _tallied(saved.debilities, before.debilities, after.debilities),
        saved.shield if before.shield == after.shield else after.shield,
        max(0, saved.armor + after.armor - before.armor),
        max(0, saved.resilience + after.resilience - before.resilience),
        unmended + broken,
        _tallied(saved.used, before.used, after.used),
    )


def _tallied(
    saved: Mapping[str, int], before: Mapping[str, int], after: Mapping[str, int]
) -> dict[str, int]:
    sums = {
        it: saved.get(it, 0) + after.get(it, 0) - before.get(it, 0) for it in {**saved, **after}
    }
    return {name: count for name, count in sums.items() if count > 0}


def _merged(saved: dict[str, T], before: dict[str, T], after: dict[str, T]) -> dict[str, T]:
    if saved == before:
        return dict(after)
    kept = {name: it for name, it in saved.items() if name in after or name not in before}
    return kept | {name: it for name, it in after.items() if before.get(name) != it}


def after_fight(saved: Lasting, sheet: Sheet, fight: Fight, fighter: Fighter) -> Lasting:
    """What a sheet keeps as its fighter leaves."""
    assert fighter.origin
    came, left = fighter.origin.harm, fighter.harm
    # What the fighter's own numbers had no room for was not healed or mended.
    most, base = fighter.sheet, borne(fighter.sheet, came)
    base.hp = _base(came.hp, left.hp, most.hp, at_0=saved.harm.hp == sheet.hp)
    base.wounds = _base(
        came.wounds, left.wounds, most.wounds, at_0=saved.harm.wounds == sheet.wounds
    )
    harm = replace(_shifted(saved.harm, base, left))
    if left.hp != base.hp:
        harm.hp = min(harm.hp, sheet.hp - 1) if fighter.hp else sheet.hp
    if left.wounds != base.wounds:
        harm.wounds = min(harm.wounds, sheet.wounds - 1) if fighter.wounds else sheet.wounds
    conditions = {
        name: it for name, it in fighter.conditions.items() if it.lasting and it.turns != 0
    }
    footing = _footing(fight, fighter)
    # After a fight there is time to catch breath and to help a PC up. A fallen hireling stays down.
    if footing != saved.footing and not (footing == "out" and fighter.owner is None):
        footing = ""
    return Lasting(borne(sheet, harm), conditions, dict(fighter.standing_answers), footing)


def _base(came: int, left: int, most: int, *, at_0: bool) -> int:
    """The loss to count from, where the maximum may have been lowered during the fight."""
    if came < most or (not left and most > 1):
        return came
    return most if at_0 else most - 1
