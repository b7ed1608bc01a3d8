"""Describes a fighter's state in a few words, for each harm model."""

from collections.abc import Callable

from msgspec import Struct

from bot.rules.fight import Fight, Fighter
from bot.rules.harm.hit_points import guards, temporary_hit_points
from bot.rules.sheets.names import fold
from bot.rules.sheets.sheet import ARMOR_DICE, Character
from bot.ui.kit.text import counted, signed
from bot.ui.narration.voice import health

WHOLE, BROKEN = "■", "□"
STONE = "🗿"


class State(Struct):
    """A coloured mark, a few words, and any numbers. They hold no user's text to escape."""

    mark: str
    words: str
    numbers: list[str]


def _stagger(fight: Fight, fighter: Fighter, veiled: bool) -> State:
    mark, words = ("🟠", "staggered") if fighter.staggered else ("🟢", "solid")
    if fighter.recovering:
        mark, words = "🟡", "staggered, recovering"
    return State(mark, words, [f"Hit Die d{fighter.sheet.hd}"])


def _hp(fight: Fight, fighter: Fighter, veiled: bool) -> State:
    left, most = fighter.hp, fighter.sheet.hp
    words = health(left, most) if veiled else f"{left}/{most} hp"
    if not fighter.master and (minions := guards(fight, fighter)):
        behind = counted(len(minions), "minion")
        temporary = temporary_hit_points(fight, fighter)
        words += f", behind {behind}" if veiled else f" + {temporary} temporary from {behind}"
    return State(_mark(left, most), words, [])


def _armor(fight: Fight, fighter: Fighter, veiled: bool) -> State:
    left, most = fighter.wounds, fighter.sheet.wounds
    words = health(left, most) if veiled else f"{left}/{most} wounds left"
    return State(_mark(left, most), words, armor_dice(fighter) + debilities(fighter))


def _mark(left: int, most: int) -> str:
    return {"unhurt": "🟢", "hurt": "🟡", "badly hurt": "🟠"}[health(left, most)]


def armor_dice(character: Character) -> list[str]:
    """Draw each piece of armor as a row of whole and broken dice."""
    sheet = character.sheet
    pieces = (
        ("shield", character.shield_dice, int(sheet.shield)),
        (sheet.armor, character.armor_dice, ARMOR_DICE[sheet.armor]),
        ("resilience", character.resilience_dice, sheet.resilience),
    )
    return [
        f"{name}\u00a0{WHOLE * whole}{BROKEN * (total - whole)}"
        for name, whole, total in pieces
        if total
    ]


def debilities(character: Character) -> list[str]:
    lowered = character.harm.debilities.items()
    return [f"debility {signed(-count)} {stat.upper()}" for stat, count in lowered]


_STATES: dict[str, Callable[[Fight, Fighter, bool], State]] = {
    "stagger": _stagger,
    "hp": _hp,
    "armor": _armor,
}
_DOWN = {"helpless": "🔴", "out": "⚫", "fled": "💨", "surrendered": "🏳️"}
LEGENDS = {"armor": f"{WHOLE} armor die, {BROKEN} broken"}


def state(fight: Fight, fighter: Fighter, veiled: bool) -> State:
    """Describe a fighter. With `veiled`, the reader may not know the fighter's numbers."""
    if fighter.sheet.dead:
        return State("🪦", "dead", [])
    if fighter.status != "up":
        return State(_DOWN[fighter.status], fighter.status, [])
    found = _STATES[fight.system_of(fighter)](fight, fighter, veiled)
    if any(fold(name) == "petrified" for name in fighter.conditions):
        found.mark = STONE
    if fight.system != "armor":
        found.numbers.insert(0, f"AC {fighter.ac}")
    if veiled:
        found.numbers = []
    elif fighter.sheet.arts:
        found.numbers.append(f"Arts {fighter.sheet.arts}")
    return found


def victor(fight: Fight) -> str | None:
    """Return the side that has beaten all the others, if no hidden foe of theirs is still up."""
    hidden = {fighter.side for fighter in fight.hidden.values() if fighter.status == "up"}
    if len(fight.sides_up) == 1 < len(fight.sides) and hidden <= fight.sides_up:
        return next(iter(fight.sides_up))
    return None
