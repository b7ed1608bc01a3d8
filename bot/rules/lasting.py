"""Works out the harm and conditions that last after a fight, and how they change a saved sheet.

A fighter is a copy of a sheet. It may have been given other numbers, and the sheet may have changed
since. So the sheet never gets the fighter's harm itself, only the change in that harm.
"""

from collections.abc import Mapping
from typing import TypeVar

from msgspec.structs import replace

from bot.rules.field import gear
from bot.rules.fight import Fight, Fighter, Footing, Lasting, Stance
from bot.rules.sheets.sheet import Character, Harm, Sheet

T = TypeVar("T")

_DOWN = ("helpless", "out", "yielded")


def of(fight: Fight, fighter: Fighter) -> Lasting:
    """Return the part of a fighter's state that a saved sheet also stores."""
    return Lasting(
        fighter.harm, fighter.conditions, fighter.standing_answers, _footing(fight, fighter)
    )


def _footing(fight: Fight, fighter: Fighter) -> Footing:
    if fighter.status == "helpless":
        return "helpless"
    if fighter.status == "out" and fighter.yielded:
        return "yielded"
    if fighter.status == "out":
        # Being at 0 hit points is already stored as harm, and must not count in another system.
        return "" if fight.system_of(fighter) == "hp" and not fighter.hp else "out"
    return "recovering" if fighter.recovering else "staggered" if fighter.staggered else ""


def assume(fight: Fight, fighter: Fighter, lasting: Lasting) -> None:
    """Give a newly made fighter the harm, conditions and footing in `lasting`."""
    fighter.bear(lasting.harm)
    fighter.conditions = dict(lasting.conditions)
    fighter.standing_answers = dict(lasting.standing_answers)
    if fighter.sheet.weapon in fighter.harm.weapons:
        gear.take_next_weapon(fighter)
    system = fight.system_of(fighter)
    fighter.stance, fighter.status = None, "out" if system == "hp" and not fighter.hp else "up"
    take_footing(fight, fighter, "out" if fighter.sheet.dead else lasting.footing)


def move_to(fight: Fight, fighter: Fighter, lasting: Lasting) -> None:
    """Give `lasting` to a fighter in the middle of a fight. The rest of their state stays."""
    if lasting.footing != _footing(fight, fighter):
        fighter.stance = None
        if fighter.status in ("helpless", "out"):
            fighter.status = "up"
        take_footing(fight, fighter, lasting.footing)
    fighter.bear(lasting.harm)
    fighter.conditions = dict(lasting.conditions)
    fighter.standing_answers = dict(lasting.standing_answers)
    if fight.system_of(fighter) == "hp" and fighter.status in ("up", "out"):
        fighter.status = "up" if fighter.hp and lasting.footing not in _DOWN else "out"


def take_footing(fight: Fight, fighter: Fighter, footing: Footing) -> None:
    staggers = fight.system_of(fighter) == "stagger"
    if footing not in ("", "out", "yielded") and (staggers or fight.between):
        fighter.stance = Stance(staggered=True, recovering=footing == "recovering")
    fighter.yielded = footing == "yielded"
    if footing in _DOWN:
        fighter.status = "helpless" if footing == "helpless" and staggers else "out"


def capped(sheet: Sheet, harm: Harm) -> Harm:
    """Return the harm, limited to what a character with this sheet can lose."""
    character = Character("", sheet)
    character.bear(harm)
    return character.harm


def fitted(harm: Harm, old: Sheet, new: Sheet) -> Harm:
    """Fit harm to a sheet with other maximums. A character who was up keeps at least 1 point."""
    hp = min(harm.hp, new.hp - 1 if harm.hp < old.hp else new.hp)
    wounds = min(harm.wounds, new.wounds - 1 if harm.wounds < old.wounds else new.wounds)
    return capped(new, replace(harm, hp=hp, wounds=wounds))


def carried_over(saved: Lasting, sheet: Sheet, before: Lasting, after: Lasting) -> Lasting:
    """Return `saved`, changed by the difference from `before` to `after`."""
    return Lasting(
        capped(sheet, shifted(saved.harm, before.harm, after.harm)),
        _merged(saved.conditions, before.conditions, after.conditions),
        _merged(saved.standing_answers, before.standing_answers, after.standing_answers),
        saved.footing if before.footing == after.footing else after.footing,
    )


def shifted(saved: Harm, before: Harm, after: Harm) -> Harm:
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
    remaining = {key: value for key, value in saved.items() if key in after or key not in before}
    return remaining | {key: value for key, value in after.items() if before.get(key) != value}


def after_fight(saved: Lasting, sheet: Sheet, fight: Fight, fighter: Fighter) -> Lasting:
    """Return what to save to a sheet when its fighter leaves the fight."""
    assert fighter.origin
    came, left = fighter.origin.harm, fighter.harm
    # If the fighter had lower maximums, the harm that did not fit must not count as healed.
    most, base = fighter.sheet, capped(fighter.sheet, came)
    base.hp = _starting_loss(came.hp, left.hp, most.hp, at_0=saved.harm.hp == sheet.hp)
    base.wounds = _starting_loss(
        came.wounds, left.wounds, most.wounds, at_0=saved.harm.wounds == sheet.wounds
    )
    harm = replace(shifted(saved.harm, base, left))
    if left.hp != base.hp:
        harm.hp = min(harm.hp, sheet.hp - 1) if fighter.hp else sheet.hp
    if left.wounds != base.wounds:
        harm.wounds = min(harm.wounds, sheet.wounds - 1) if fighter.wounds else sheet.wounds
    conditions = {
        name: it for name, it in fighter.conditions.items() if it.lasting and it.turns != 0
    }
    footing = _footing(fight, fighter)
    # After a fight, everyone is up and steady again. Only a hireling who is out stays down, and
    # so does someone who was down before the fight and never got up.
    never_rose = footing == saved.footing and footing in _DOWN
    if not never_rose and not (footing == "out" and fighter.owner is None):
        footing = ""
    return Lasting(capped(sheet, harm), conditions, dict(fighter.standing_answers), footing)


def _starting_loss(came: int, left: int, most: int, *, at_0: bool) -> int:
    """Return the loss that the fighter started with, allowing for a maximum lowered in the fight.

    `came` and `left` are the losses on joining and on leaving, and `most` is the final maximum.
    `at_0` says that the saved sheet had no points left.
    """
    if came < most or (not left and most > 1):
        return came
    return most if at_0 else most - 1
