"""Checks of a stat or a skill. A check changes nothing, and does not spend a turn."""

from typing import Literal

from msgspec.structs import replace

from bot.dice import Amount, parse, tree
from bot.dice.scores import aim, score_key
from bot.refusal import Refusal
from bot.rules.actions import Action, handles
from bot.rules.events import Event, Roll
from bot.rules.fight import Fighter
from bot.rules.referee import Referee
from bot.rules.sheets import skills
from bot.rules.sheets.names import listed, near_misses, tidy

Verdict = Literal["success", "partial success", "miss", "failure"]

_SUCCESS, _PARTIAL = 10, 7


class Check(Action):
    keeps_hidden = True

    targets: list[str]
    what: str
    vs: int | None = None
    bonus: int = 0
    grouped: list[str] = []


class Checked(Event):
    name: str
    what: str
    roll: Roll
    verdict: Verdict | None = None
    target: int | None = None
    under: bool = False


class NotChecked(Event):
    """These members of a group did not roll, because they lack the skill or are not up."""

    names: list[str]


@handles(Check)
def roll_checks(ref: Referee, action: Check) -> None:
    fighters = ref.fight.all_named(action.targets)
    able = [
        fighter
        for fighter in fighters
        if fighter.name not in action.grouped or _takes_part(fighter, action.what)
    ]
    if not able:
        raise Refusal(
            f"None of them can check “{tidy(action.what)[:40]}”. Name a stat, such as str, or a "
            "skill of someone who is up."
        )
    for fighter in able:
        _check(ref, fighter, action)
    if skipped := [fighter.name for fighter in fighters if fighter not in able]:
        ref.tell(NotChecked(skipped))


def _takes_part(fighter: Fighter, what: str) -> bool:
    has_it = skills.stat_called(what) or skills.skills_called(what, fighter.sheet)
    return bool(has_it) and fighter.status == "up" and not fighter.sheet.dead


def _check(ref: Referee, fighter: Fighter, action: Check) -> None:
    if fighter.sheet.dead:
        raise Refusal(f"{fighter.name} is dead, and makes no checks.")
    stats, on_armor = skills.roll_stats(fighter), ref.fight.system == "armor"
    if stat := skills.stat_called(action.what):
        what = stat.upper()
        if action.vs is not None:
            dice = f"d20+{stat}"
        elif score_key(stat) in stats and not on_armor:
            dice = f"d20 under {stat}"
        else:
            dice = f"2d6+{stat}"
    else:
        what = _skill(fighter, action.what)
        dice = fighter.sheet.skills[what]
    for each in skills.read_skill(dice).rolls:
        if each.under and action.vs is not None:
            raise Refusal(f"{what} is rolled under its own number, so leave out vs. Use bonus.")
        # In a roll under, a bonus raises the target. Otherwise it raises the total.
        if each.under:
            each = aim(replace(each, target=(each.target or 0) + action.bonus), stats)
        elif action.vs is not None:
            each = replace(each, target=action.vs)
        text = _in_numbers(each, stats, 0 if each.under else action.bonus)
        has_bands = (bool(stat) or on_armor) and is_move(each)
        for _ in range(each.repeats):
            rolled = ref.roll_amount(Amount(text, parse(text), False, 0), fighter)
            verdict = _verdict(each, rolled.total, has_bands)
            ref.tell(Checked(fighter.name, what, rolled, verdict, each.target, each.under))


def _skill(fighter: Fighter, typed: str) -> str:
    found = skills.skills_called(typed, fighter.sheet)
    if len(found) > 1:
        raise Refusal(f"That could be {listed(found, 'or')}. Type more of the skill's name.")
    if not found:
        known = [*tree.STATS, *fighter.sheet.skills]
        raise Refusal(
            f"{fighter.name} has no stat or skill called “{tidy(typed)[:40]}”. Check "
            f"{listed(near_misses(typed, known) or known, 'or', 13)}, or save a new skill with "
            "/character skill."
        )
    return found[0]


def _in_numbers(roll: tree.Roll, stats: dict[str, int], bonus: int) -> str:
    """Write the roll with numbers for its stats. Its labels are a member's words, and stay out."""
    pieces = [
        f"{stats[piece.name]}[{piece.name.upper()}]" if isinstance(piece, tree.Stat) else piece
        for piece in roll.pieces
        if not isinstance(piece, tree.Label)
    ]
    text = tree.Roll(0, list(pieces)).spell() + (f" + {bonus}" if bonus else "")
    return text.replace("+ -", "- ")


def is_move(roll: tree.Roll) -> bool:
    """Return whether this is 2d6 with only modifiers and no target, whose total names a band."""
    only_adds = not {" × ", " / ", " % "} & {part for part in roll.pieces if isinstance(part, str)}
    return [dice.spelling for dice in roll.dice] == ["2d6"] and only_adds and roll.target is None


def _verdict(roll: tree.Roll, total: int, has_bands: bool) -> Verdict | None:
    if has_bands and total < _SUCCESS:
        return "partial success" if total >= _PARTIAL else "miss"
    if has_bands:
        return "success"
    if roll.target is None:
        return None
    return "success" if roll.succeeds(total) else "failure"
