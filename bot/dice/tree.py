"""These classes make up the tree of a parsed roll."""

from typing import TypeAlias

from msgspec import Struct

STATS = ("str", "dex", "con", "int", "wis", "cha")

MOST_CHARACTERS = 500
MOST_COMMENT = 200
MOST_NESTING = 30
MOST_DICE = 10_000
MOST_SIDES = 1_000_000
MOST_REPEATS = 100


class Faces(Struct, frozen=True):
    """A comparison such as `<=2` picks out some of a die's faces."""

    comparison: str
    number: int

    def __contains__(self, face: int) -> bool:
        match self.comparison:
            case "<":
                return face < self.number
            case "<=":
                return face <= self.number
            case ">":
                return face > self.number
            case ">=":
                return face >= self.number
        return face == self.number

    def __str__(self) -> str:
        return f"{self.comparison.removeprefix('=')}{self.number}"


class Selection(Struct, frozen=True):
    keep: bool
    highest: bool
    count: int

    def __str__(self) -> str:
        return f"{'k' if self.keep else 'd'}{'h' if self.highest else 'l'}{self.count}"


def _kept(selections: tuple[Selection, ...], size: int) -> tuple[int, int]:
    """Return the start and end of the kept slice, among `size` values sorted from low to high."""
    start, end = 0, size
    for selection in selections:
        named = min(selection.count, end - start)
        dropped = end - start - named if selection.keep else named
        if selection.keep == selection.highest:
            start += dropped
        else:
            end -= dropped
    return start, end


class Dice(Struct):
    """These are dice such as `4d6kh3`. Modifiers apply in the order of the fields, not as typed."""

    count: int
    sides: int
    fate: bool = False
    reroll: tuple[Faces, ...] = ()
    reroll_once: bool = False
    explode: tuple[Faces, ...] = ()
    floor: int | None = None
    ceiling: int | None = None
    selections: tuple[Selection, ...] = ()
    counted: Faces | None = None
    # The parser fills these two in, so that a cached roll is not inspected on every throw.
    plain: bool = True
    spelling: str = ""

    @property
    def faces(self) -> range:
        return range(-1, 2) if self.fate else range(1, self.sides + 1)

    def rerolls(self, face: int) -> bool:
        return any(face in faces for faces in self.reroll)

    def explodes(self, face: int) -> bool:
        return any(face in faces for faces in self.explode)

    def clamp(self, face: int) -> int:
        if self.floor is not None and face < self.floor:
            face = self.floor
        return self.ceiling if self.ceiling is not None and face > self.ceiling else face

    def worth(self, value: int) -> int:
        """Return what a kept die adds to the total."""
        return value if self.counted is None else int(value in self.counted)

    def kept(self, size: int) -> tuple[int, int]:
        return _kept(self.selections, size)

    def spell(self) -> str:
        """Write these dice in standard notation, and update `plain` and `spelling`."""
        bare = f"{self.count}d{'F' if self.fate else self.sides}"
        text = bare + "".join(f"{'ro' if self.reroll_once else 'r'}{it}" for it in self.reroll)
        # A count straight after a bare ! would be read as the faces that explode.
        if self.explode == (Faces("=", self.faces[-1]),) and self.counted is None:
            text += "!"
        else:
            text += "".join(f"!{faces}" for faces in self.explode)
        text += "" if self.floor is None else f"min{self.floor}"
        text += "" if self.ceiling is None else f"max{self.ceiling}"
        text += "".join(map(str, self.selections))
        if self.counted is not None:
            text += f"{self.counted.comparison}{self.counted.number}"
        self.plain, self.spelling = text == bare, text
        return text


class Stat(Struct, frozen=True):
    name: str


class Label(Struct, frozen=True):
    text: str


class Chain(Struct):
    """A chain holds terms of equal precedence, which are worked out from left to right."""

    first: "Node"
    rest: list[tuple[str, "Node"]]


class Set(Struct):
    """A set such as `(1d6, 1d8)kh1` adds up the totals of the members that it keeps."""

    members: list["Node"]
    spans: list[range]
    """These are the positions of each member in the roll's `pieces`."""
    selections: tuple[Selection, ...]

    @property
    def kept(self) -> tuple[int, int]:
        return _kept(self.selections, len(self.members))


Node: TypeAlias = int | Dice | Stat | Chain | Set


class Roll(Struct):
    root: Node
    pieces: list[str | Dice | Stat | Label]
    """These are the parts of the roll as it was understood, in reading order."""
    repeats: int = 1
    target: int | None = None
    comment: str = ""
    under: bool = False
    """If this is true, the roll succeeds at the target or below, instead of at it or above."""
    has_sets: bool = False
    score: str = ""
    """In `d20 under dex` this is the stat. `scores.aim` adds that stat's score to `target`."""
    small_x: int | None = None
    """This is the 6 of `3d6x6`, which multiplies but may have been meant as a repeat."""

    def succeeds(self, total: int) -> bool:
        return self.target is not None and (
            total <= self.target if self.under else total >= self.target
        )

    @property
    def dice(self) -> list[Dice]:
        return [piece for piece in self.pieces if isinstance(piece, Dice)]

    @property
    def uses_stats(self) -> bool:
        return bool(self.score) or any(isinstance(piece, Stat) for piece in self.pieces)

    def spell(self) -> str:
        """Write the roll without its repeats, target and comment. The text can be parsed again."""
        return "".join(map(_spell, self.pieces))


def _spell(piece: str | Dice | Stat | Label) -> str:
    match piece:
        case Dice():
            return piece.spelling
        case Stat():
            return piece.name.upper()
        case Label():
            return f"[{piece.text}]"
    return piece


class Command(Struct):
    text: str
    rolls: list[Roll]

    @property
    def uses_stats(self) -> bool:
        return any(roll.uses_stats for roll in self.rolls)
