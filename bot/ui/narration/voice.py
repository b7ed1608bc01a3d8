"""Helpers for all sentences: names, dice, and hiding numbers under `secrets:on`."""

from collections.abc import Callable
from typing import Any, TypeVar

from bot.dice import parse_amount
from bot.rules.events import Event, Roll
from bot.rules.fight import Fight
from bot.rules.secrets import is_known
from bot.rules.sheets.weapons import UNABLE_TO_ATTACK, is_plural
from bot.rules.systems import in_play, unused_fields
from bot.ui.kit.text import DICE, escape

E = TypeVar("E", bound=Event)

PARAGRAPH, LINE, SAME_LINE = "\n\n", "\n", " "
_SHOWN = 20


class Voice:
    """Decides what a reader may be told. Use `for_gm` only for a message that only a GM sees."""

    def __init__(self, fight: Fight | None = None, *, for_gm: bool = False) -> None:
        self.for_gm = for_gm
        self.invoker: str | None = None
        """The owner of the last ability that was told. It is remembered between calls."""
        self.unused = unused_fields(in_play(fight)) if fight else set()
        """The fields of a sheet that no system in play uses."""
        self._known: set[str] | None = None
        if fight and fight.rules.secrets == "on" and not for_gm:
            self._known = {
                fighter.name for fighter in fight.fighters.values() if is_known(fight, fighter)
            }

    def at(self, known: list[str] | None) -> "Voice":
        """Return the voice for a past command. `known` lists the fighters who were no secret."""
        if known is None or self._known is None:
            return self
        then = Voice()
        then._known, then.unused = set(known), self.unused
        return then

    @property
    def keeps_secrets(self) -> bool:
        return self._known is not None

    def veils(self, *names: str | None) -> bool:
        """Return whether the numbers of any of these fighters are secret from the reader."""
        known = self._known
        return known is not None and any(name is not None and name not in known for name in names)


SENTENCES: dict[type, tuple[str, Callable[[Any, Voice], str]]] = {}


def tells(
    kind: type[E], after: str = SAME_LINE
) -> Callable[[Callable[[E, Voice], str]], Callable[[E, Voice], str]]:
    """Register the sentence for a kind of event. `after` is put between it and the one before."""

    def register(sentence: Callable[[E, Voice], str]) -> Callable[[E, Voice], str]:
        SENTENCES[kind] = after, sentence
        return sentence

    return register


def given(roll: Roll) -> str:
    if not roll.given:
        return ""
    return " (given)" if roll.given == len(roll.faces) else f" (first {roll.given} given)"


def dice(roll: Roll) -> str:
    """Format plain dice, as in `d20 **16**` or `2d6 **6 5**`."""
    name = roll.dice[1:] if roll.dice.startswith("1d") else roll.dice
    faces = " ".join(map(str, roll.faces[:_SHOWN]))
    if len(roll.faces) > _SHOWN:
        faces += " …"
    return f"{name} **{faces}**{given(roll)}"


def amount(roll: Roll) -> str:
    parsed = parse_amount(roll.dice)
    if parsed.lone_die:
        return f"d{parsed.lone_die} **{roll.total}**{given(roll)}"
    if not roll.faces:
        return f"**{roll.total}**"
    return f"{parsed.describe(roll.faces, DICE)}{given(roll)} = **{roll.total}**"


def plus(number: int, label: str = "") -> str:
    return f" {'+' if number > 0 else '−'} {abs(number)} {label}".rstrip() if number else ""


def a(weapon: str) -> str:
    """Add an article to a weapon's name if it needs one: `a sword`, `an axe`, but `fists`."""
    plural = is_plural(weapon)
    if plural or not weapon[0].islower() or weapon.split()[0] in ("a", "an", "the"):
        return escape(weapon)
    return f"{'an' if weapon[0] in 'aeiou' else 'a'} {escape(weapon)}"


def with_a(weapon: str | None) -> str:
    """Return a phrase such as ` with a sword`, or nothing for an attack that has no name."""
    return "" if weapon in (None, "attack", UNABLE_TO_ATTACK) else f" with {a(weapon or '')}"


def health(left: int, most: int) -> str:
    if left == most:
        return "unhurt"
    return "hurt" if left * 2 > most else "badly hurt"
