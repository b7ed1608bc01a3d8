"""The state of a fight: all that is saved, and all that the rules read."""

from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import Struct, field

from bot.refusal import Refusal
from bot.rules.actions import Action
from bot.rules.events import Roll
from bot.rules.house_rules import HouseRules
from bot.rules.sheets.sheet import Character, Harm

Status = Literal["up", "helpless", "out"]

Turn: TypeAlias = str | int
"""A side, or under `initiative:fighter` a fighter's id."""

FIRST_AREA = "field"


class Tally(Struct, omit_defaults=True):
    attacks: int = 0
    hits: int = 0
    felled: int = 0
    falls: int = 0


class Origin(Struct):
    """The saved character behind a fighter, and the harm that it came with."""

    id: int
    harm: Harm


class Sentence(Struct):
    """An execution under way, and the turns that have begun since."""

    target: int
    turns: list[Turn] = []


class Fighter(Character, kw_only=True):
    id: int
    side: str
    area: str = FIRST_AREA
    owner: int | None = None
    """The player of a PC."""
    master: int | None = None
    origin: Origin | None = None
    status: Status = "up"
    acted: bool = False
    holding: bool = False
    engaged: list[int] = []
    dropped: list[str] = []
    conditions: dict[str, int | None] = {}  # type: ignore[assignment]
    """Each with the turns that it has left."""
    staggered: bool = False
    recovering: bool = False
    breathed: bool = False
    executing: Sentence | None = None
    tally: Tally = field(default_factory=Tally)

    def require_up(self, doing: str) -> None:
        if self.status != "up":
            way = "/aid or /heal" if self.status == "helpless" else "/heal"
            raise Refusal(f"{self.name} is {self.status} and cannot {doing}. {way} gets them up.")

    def require_beside(self, other: "Fighter") -> None:
        if self.area != other.area:
            raise Refusal(f"{other.name} is in {other.area}. {self.name} must /move there first.")


class Question(Struct, omit_defaults=True):
    kind: str
    fighter: str
    choices: list[str]
    other: str = ""
    """The other party: who is leaving, attacking or being attacked."""
    amount: int = 0


class Answer(Struct, omit_defaults=True):
    choice: str
    note: str = ""
    always: bool = False


class Pending(Struct):
    """An action stopped at a question. It is run again, from the state before it, to go on."""

    question: Question
    action: Action
    rolls: list[Roll]
    answers: list[Answer]
    rewind: dict[str, Any]
    told: int
    serial: int


class Fight(Struct, omit_defaults=True):
    system: str
    title: str = ""
    gms: list[int] = []
    rules: HouseRules = HouseRules()
    fighters: dict[int, Fighter] = {}
    """By id, in order of joining."""
    last_id: int = 0
    areas: list[str] = []
    """Those that were ever entered, which stay on offer when they are empty."""
    round: int = 0
    order: list[Turn] = []
    place: int = 0
    pending: Pending | None = None
    ended: bool = False

    @property
    def names(self) -> list[str]:
        return [fighter.name for fighter in self.fighters.values()]

    @property
    def sides(self) -> list[str]:
        return list(dict.fromkeys(fighter.side for fighter in self.fighters.values()))

    @property
    def sides_up(self) -> set[str]:
        return {fighter.side for fighter in self.fighters.values() if fighter.status == "up"}

    @property
    def sides_up_in_order(self) -> list[str]:
        up = self.sides_up
        return [side for side in self.sides if side in up]

    @property
    def known_areas(self) -> list[str]:
        occupied = (fighter.area for fighter in self.fighters.values())
        return list(dict.fromkeys([*occupied, *self.areas, FIRST_AREA]))

    @property
    def question(self) -> Question | None:
        return self.pending.question if self.pending and not self.ended else None

    @property
    def turn(self) -> Turn | None:
        return self.order[self.place] if self.round else None

    @property
    def moment(self) -> str:
        return f"{self.round}.{self.place}"

    def turn_name(self, turn: Turn | None) -> str | None:
        if isinstance(turn, int):
            return self.fighters[turn].name if turn in self.fighters else None
        return turn

    def takers(self, turn: Turn | None) -> list[Fighter]:
        """Those whose turn that is, unless they are out."""
        fighters = self.fighters.values()
        if isinstance(turn, int):
            return [it for it in fighters if it.id == turn and it.status != "out"]
        return [it for it in fighters if it.side == turn and it.status != "out"]

    def named(self, name: str) -> Fighter:
        for fighter in self.fighters.values():
            if fighter.name == name:
                return fighter
        raise Refusal(f"{name} is no longer in the fight. /fight show lists who is.")

    def engaged_with(self, fighter: Fighter) -> list[Fighter]:
        return [self.fighters[other] for other in sorted(fighter.engaged)]

    def minions(self, master: Fighter) -> list[Fighter]:
        return [fighter for fighter in self.fighters.values() if fighter.master == master.id]

    def minions_beside(self, master: Fighter) -> list[Fighter]:
        fighters, key, area = self.fighters.values(), master.id, master.area
        return [it for it in fighters if it.master == key and it.status == "up" and it.area == area]

    def players(self, fighter: Fighter) -> list[int]:
        """Who runs a fighter, GMs aside."""
        master = self.fighters[fighter.master].owner if fighter.master else None
        return [player for player in (fighter.owner, master) if player is not None]

    def copy(self) -> "Fight":
        return thaw(freeze(self))


freeze = msgspec.msgpack.Encoder().encode
thaw = msgspec.msgpack.Decoder(Fight).decode
