"""What immunity and resistance do in a fight. `sheets.immunities` says what they match."""

from bot.dice import Amount
from bot.rules.attacks.damage import Parts, total
from bot.rules.events import Protected, Qualified
from bot.rules.fight import Fighter
from bot.rules.moments import Blow
from bot.rules.referee import Referee
from bot.rules.sheets.immunities import is_about_weapons, parts_of, protection, qualified, share
from bot.rules.sheets.weapons import NO_DAMAGE, Weapon


def stops(ref: Referee, target: Fighter, *names: str) -> bool:
    """Return whether the target is immune to something with these names. If so, tell it."""
    found = protection(target.sheet, *names) if target.sheet.immune else None
    if found is None or found.how != "immune":
        return False
    ref.tell(Protected(target.name, "immune", [found.word]))
    return True


def could_reduce(blow: Blow) -> bool:
    dealt = blow.damage
    if isinstance(dealt, int):
        return False
    dice = dealt.text if isinstance(dealt, Amount) else dealt.damage
    return share(blow.target.sheet, dice, *blow.names) < 1


def soften(ref: Referee, target: Fighter, parts: Parts, names: tuple[str, ...]) -> int:
    """Return the damage that is left when immune parts are stopped and resisted ones halved."""
    left, sheet = total(parts), target.sheet
    if not (sheet.immune or sheet.resists):
        return left
    matches = [(protection(sheet, label, *names), amount) for label, amount in parts]
    for how in ("immune", "resists"):
        covered = [(found.word, amount) for found, amount in matches if found and found.how == how]
        if left and (size := total(covered)) > 0:
            left = max(0, left - size + (size // 2 if how == "resists" else 0))
            ref.tell(Protected(target.name, how, list(dict(covered)), left))
    return left


def weakest_label(target: Fighter, weapon: Weapon) -> str:
    """Return the weapon's damage label from which the target has the least protection.

    A weapon's wounds come from its size and have no parts, so they count as of that kind.
    """
    if weapon.damage == NO_DAMAGE or not (target.sheet.immune or target.sheet.resists):
        return ""
    labels = [label for _, label in parts_of(weapon.damage)]
    return max(labels, key=lambda label: share(target.sheet, "2", label))


def bring_up_notes(ref: Referee, blow: Blow) -> None:
    """Remind the table, once in a command, of what the target's lists leave to the GM."""
    sheet = blow.target.sheet
    if not (sheet.immune or sheet.resists):
        return
    immune, resists = (
        [word for word in qualified(words) if blow.kind != "other" or not is_about_weapons(word)]
        for words in (sheet.immune, sheet.resists)
    )
    note = Qualified(blow.target.name, immune, resists)
    if (immune or resists) and note not in ref.events:
        ref.tell(note)
