"""The state of a fight: all that is saved, and all that the rules read."""

from typing import Any, Literal, TypeAlias, get_args

import msgspec
from msgspec import Struct, field

from bot.refusal import Refusal
from bot.rules.actions import Action
from bot.rules.events import Roll
from bot.rules.house_rules import HouseRules
from bot.rules.personal import NameDigest
from bot.rules.sheets.ability import Condition
from bot.rules.sheets.sheet import Character, Harm, SystemName
from bot.rules.tagged import AnyOf

Status = Literal["up", "helpless", "out", "fled", "surrendered"]
IN_PLAY = ("up", "helpless")
"""Those who still have turns."""

Footing = Literal["", "staggered", "recovering", "helpless", "out"]
"""Empty for one who is up and solid."""

Turn: TypeAlias = str | int
"""A side, or under `initiative:fighter` a fighter's id."""

FIRST_AREA = "field"


class _Stored(Struct, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Tally(_Stored, gc=False):
    attacks: int = 0
    hits: int = 0
    felled: int = 0
    falls: int = 0


class Lasting(_Stored):
    """All that fights and parties change of a saved character."""

    harm: Harm
    conditions: dict[str, Condition] = {}
    standing_answers: dict[str, str] = {}
    footing: Footing = ""


class Origin(_Stored):
    """The saved character behind a fighter, and the harm that the fighter came with."""

    id: int
    harm: Harm
    found: Lasting | None = None
    """What the sheet held then, whatever options the fighter joined with."""
    left: Lasting | None = None
    """What it was given when the fight ended."""


class Executing(_Stored):
    """An execution under way, and the turns that have begun since."""

    target: int
    turns: list[Turn] = []


class Stance(_Stored, gc=False):
    """All that `stagger` keeps. A fighter who is solid, or harmed another way, needs none."""

    staggered: bool = False
    recovering: bool = False
    breathed: bool = False


class Fighter(Character, kw_only=True):
    id: int
    side: str
    area: str = FIRST_AREA
    owner: int | None = None
    """The player of a PC."""
    player: NameDigest = ""
    """A digest of that player's name, by which the PC can be called. See `field.naming`."""
    master: int | None = None
    origin: Origin | None = None
    status: Status = "up"
    acted: bool = False
    holding: bool = False
    engaged: list[int] = []
    dropped: list[str] = []
    stance: Stance | None = None
    executing: Executing | None = None
    tally: Tally = field(default_factory=Tally)

    @property
    def staggered(self) -> bool:
        return self.stance is not None and self.stance.staggered

    @property
    def recovering(self) -> bool:
        return self.stance is not None and self.stance.recovering

    @property
    def ac(self) -> int:
        ac = self.sheet.ac - self.harm.shield
        for condition in self.conditions.values():
            ac += condition.ac
        return ac

    @property
    def attack_modifier(self) -> int:
        """From conditions, for either kind of attack roll."""
        modifier = 0
        for condition in self.conditions.values():
            modifier += condition.attack
        return modifier

    @property
    def can_act(self) -> bool:
        """As far as conditions go; and likewise `can_move`."""
        for condition in self.conditions.values():  # noqa: SIM110
            if condition.effect == "cannot-act":
                return False
        return True

    @property
    def can_move(self) -> bool:
        return all(it.effect == "none" for it in self.conditions.values())

    def require_up(self, doing: str) -> None:
        if self.status != "up":
            way = "/aid or /heal" if self.status == "helpless" else "/heal"
            state = f"{'is' if self.status in ('helpless', 'out') else 'has'} {self.status}"
            raise Refusal(f"{self.name} {state} and cannot {doing}. {way} gets them up.")

    def require_beside(self, other: "Fighter") -> None:
        if self.area != other.area:
            raise Refusal(f"{other.name} is in {other.area}. {self.name} must /move there first.")


class Question(_Stored):
    kind: str
    fighter: str
    choices: list[str]
    other: str = ""
    """The other party: who is leaving, attacking or being attacked."""
    amount: int = 0
    topic: str = ""
    """The ability that it is about."""


class Answer(_Stored):
    choice: str
    note: str = ""
    always: bool = False
    to: tuple[str, str, int] | None = None
    """The kind and fighter of its question, and how many rolls came before it."""


class Pending(_Stored):
    """An action stopped at a question. It is run again, from the state before it, to go on."""

    question: Question
    # In quotes, so that the union is built on first use, when all features are loaded.
    action: "AnyOf[Action]"
    rolls: list[Roll]
    answers: list[Answer]
    rewind: dict[str, Any]
    serial: int
    faces: tuple[int, ...] = ()
    """Real dice that are left for after the answer."""
    roller: int | None = None
    """The player who gave those, if they are only for that player's own fighters."""
    format_1: bool = False
    """It ends under the rules that it began under: a stun is a label, and any hit is guarded."""


class Fight(_Stored):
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
    hidden: dict[int, Fighter] = {}
    """Kept apart, so that no rule and no message meets them by accident."""
    checks: dict[str, int] = {}
    """For each side, 1 once it has checked morale for its first loss, and 2 for half."""
    surprise: bool = False
    """This round is one side's alone."""
    between: bool = False
    """A party between fights: nobody has turns, checks morale or wins."""

    def system_of(self, fighter: Character) -> str:
        return fighter.sheet.system or self.system

    @property
    def names(self) -> list[str]:
        return [fighter.name for fighter in self.fighters.values()]

    @property
    def sides(self) -> list[str]:
        return [*{fighter.side: None for fighter in self.fighters.values()}]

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
        """Those whose turn that is, if they are in play."""
        fighters = self.fighters.values()
        if isinstance(turn, int):
            return [it for it in fighters if it.id == turn and it.status in IN_PLAY]
        return [it for it in fighters if it.side == turn and it.status in IN_PLAY]

    @property
    def waited_for(self) -> list[Fighter]:
        """Those whose turn it is, who can act and have yet to."""
        gasping = self.rules.recovery == "roll"
        return [
            it
            for it in self.takers(self.turn)
            if not it.acted
            and it.can_act
            and (it.status == "up" or (gasping and not (it.stance and it.stance.breathed)))
        ]

    def named(self, name: str) -> Fighter:
        for fighter in self.fighters.values():
            if fighter.name == name:
                return fighter
        raise Refusal(f"{name} is no longer in the fight. /fight show lists who is.")

    def all_named(self, names: list[str]) -> list[Fighter]:
        by_name = {fighter.name: fighter for fighter in self.fighters.values()}
        return [by_name.get(name) or self.named(name) for name in names]

    def master_of(self, fighter: Fighter) -> Fighter | None:
        """None also while the master is hidden."""
        return self.fighters.get(fighter.master) if fighter.master else None

    def engaged_with(self, fighter: Fighter) -> list[Fighter]:
        return [self.fighters[other] for other in sorted(fighter.engaged)]

    def minions(self, master: Fighter) -> list[Fighter]:
        return [fighter for fighter in self.fighters.values() if fighter.master == master.id]

    def minions_beside(self, master: Fighter) -> list[Fighter]:
        fighters, key, area = self.fighters.values(), master.id, master.area
        return [it for it in fighters if it.master == key and it.status == "up" and it.area == area]

    def players(self, fighter: Fighter) -> list[int]:
        """Who runs a fighter, GMs aside."""
        master = self.master_of(fighter)
        owners = fighter.owner, master.owner if master else None
        return [player for player in owners if player is not None]

    def copy(self) -> "Fight":
        return thaw(freeze(self))


freeze = msgspec.msgpack.Encoder().encode


def thaw(frozen: bytes) -> Fight:
    """Decode a fight that `freeze` encoded."""
    return msgspec.msgpack.decode(frozen, type=Fight)


def inconsistency(fight: Fight) -> str | None:
    """What is wrong with a state that no rule could have left, as in an edited or damaged one."""
    if fight.system not in get_args(SystemName):
        return f"there is no system called {fight.system}"
    if fight.round and not 0 <= fight.place < len(fight.order):
        return "its turn is not in its order of turns"
    everyone = fight.fighters | fight.hidden
    for key, fighter in everyone.items():
        victim = fighter.executing.target if fighter.executing else key
        if key != fighter.id or (fighter.master or key) not in everyone or victim not in everyone:
            return f"{fighter.name} refers to a fighter who is not there"
        for other in fighter.engaged:
            if other not in fight.fighters or key not in fight.fighters[other].engaged:
                return f"{fighter.name} is engaged with someone who is not engaged with them"
        if fighter.sheet.in_hand.name != fighter.sheet.weapon:
            return f"{fighter.name} holds a weapon that they do not have"
    return None
