"""The state of a fight. This is everything that is saved and that the rules read."""

from typing import Any, Literal, TypeAlias, get_args

import msgspec
from msgspec import Struct, field

from bot.refusal import Refusal
from bot.rules.actions import Action
from bot.rules.events import Roll
from bot.rules.exploring.state import Delve
from bot.rules.house_rules import HouseRules
from bot.rules.personal import NameDigest
from bot.rules.sheets.ability import Condition
from bot.rules.sheets.goods import StoredPack
from bot.rules.sheets.sheet import Character, Harm, SystemName
from bot.rules.tagged import AnyOf

Status = Literal["up", "helpless", "out", "fled", "surrendered"]
IN_PLAY = ("up", "helpless")
"""The statuses of fighters who still get turns."""

Footing = Literal["", "staggered", "recovering", "helpless", "out", "yielded"]
"""How a saved character stands between fights. It is empty if they are up and solid."""

Turn: TypeAlias = str | int
"""Whose turn it is: a side's name, or a fighter's id if each fighter rolls initiative."""

FIRST_AREA = "field"


class _Stored(Struct, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Tally(_Stored, gc=False):
    attacks: int = 0
    hits: int = 0
    felled: int = 0
    falls: int = 0


class Lasting(_Stored):
    """The parts of a saved character that fights and parties can change."""

    harm: Harm
    conditions: dict[str, Condition] = {}
    standing_answers: dict[str, str] = {}
    footing: Footing = ""


class Origin(_Stored):
    """The saved character behind a fighter, and the harm that the fighter came with."""

    id: int
    harm: Harm
    found: Lasting | None = None
    """What the saved sheet held when the fighter joined, before any options were applied."""
    left: Lasting | None = None
    """What was saved to the sheet when the fight ended."""


class Executing(_Stored):
    """An execution under way, and the turns that have begun since."""

    target: int
    turns: list[Turn] = []


class Stance(_Stored, gc=False):
    """A fighter's state in `stagger`. It is None for most who are solid or use another system."""

    staggered: bool = False
    recovering: bool = False
    breathed: bool = False


class Fighter(Character, kw_only=True):
    id: int
    side: str
    area: str = FIRST_AREA
    owner: int | None = None
    """The id of the PC's player, or None for an NPC."""
    player: NameDigest = ""
    """A hash of that player's name, so that the name can stand for the PC. See `field.naming`."""
    master: int | None = None
    origin: Origin | None = None
    status: Status = "up"
    acted: bool = False
    holding: bool = False
    yielded: bool = False
    """Whether they are out because they chose to yield, which nobody dies of."""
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
        # Simulations read these properties often, and a loop costs less than a generator.
        ac = super().ac
        for condition in self.conditions.values():
            ac += condition.ac
        return ac

    @property
    def attack_modifier(self) -> int:
        """What conditions add to an attack roll of either kind."""
        modifier = 0
        for condition in self.conditions.values():
            modifier += condition.attack
        return modifier

    @property
    def can_act(self) -> bool:
        """Whether conditions allow the fighter to act. Their status is not checked."""
        for condition in self.conditions.values():  # noqa: SIM110
            if condition.effect == "cannot-act":
                return False
        return True

    @property
    def can_move(self) -> bool:
        return all(condition.effect == "none" for condition in self.conditions.values())

    def require_up(self, doing: str) -> None:
        if self.status != "up":
            cure = "/aid or /heal" if self.status == "helpless" else "/heal"
            state = f"{'is' if self.status in ('helpless', 'out') else 'has'} {self.status}"
            raise Refusal(f"{self.name} {state} and cannot {doing}. {cure} gets them up.")

    def require_beside(self, other: "Fighter") -> None:
        if self.area != other.area:
            raise Refusal(f"{other.name} is in {other.area}. {self.name} must /move there first.")


class Question(_Stored):
    kind: str
    fighter: str
    choices: list[str]
    other: str = ""
    """The name of the other fighter involved, such as the one who is leaving or attacking."""
    amount: int = 0
    topic: str = ""
    """The name of the ability that the question is about, if any."""


class Answer(_Stored):
    choice: str
    note: str = ""
    always: bool = False
    to: tuple[str, str, int] | None = None
    """The kind and the fighter of the question, and the number of rolls that came before it."""


class Pending(_Stored):
    """An action that stopped at a question. To go on, it is run again from the state before it."""

    question: Question
    # In quotes, so that the union is built on first use, when all features are loaded.
    action: "AnyOf[Action]"
    rolls: list[Roll]
    answers: list[Answer]
    rewind: dict[str, Any]
    serial: int
    faces: tuple[int, ...] = ()
    """The results of real dice that are left over for after the answer."""
    roller: int | None = None
    """The player who gave those results, if they count only for that player's fighters."""
    format_1: bool = False
    """Whether it began in format 1, where a stun is only a label and minions guard any hit."""
    format_3: bool = False
    """If not, sleepers guard, the one attacked wakes, and any condition replaces a longer one."""


class Fight(_Stored):
    system: str
    title: str = ""
    gms: list[int] = []
    rules: HouseRules = HouseRules()
    fighters: dict[int, Fighter] = {}
    """The visible fighters by id, in the order in which they joined."""
    last_id: int = 0
    areas: list[str] = []
    """The areas that anyone has entered. They are still suggested when they are empty."""
    round: int = 0
    order: list[Turn] = []
    place: int = 0
    pending: Pending | None = None
    ended: bool = False
    hidden: dict[int, Fighter] = {}
    """The hidden fighters. They are separate so that no rule or message uses them by accident."""
    checks: dict[str, int] = {}
    """For each side, this is 1 after its first morale check and 2 after the check at half."""
    surprise: bool = False
    """Whether this round belongs to one side alone."""
    between: bool = False
    """Whether this is a party between fights. Then nobody has turns, checks morale or wins."""
    pack: StoredPack = StoredPack()
    """A party's shared coins and gear. Only a `Change` alters it, and patches leave it out."""
    delve: Delve = Delve()
    """A party's turns, lights and wandering checks."""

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
        """A label for the present turn. It changes whenever the turn is passed."""
        return f"{self.round}.{self.place}"

    def turn_name(self, turn: Turn | None) -> str | None:
        if isinstance(turn, int):
            return self.fighters[turn].name if turn in self.fighters else None
        return turn

    def takers(self, turn: Turn | None) -> list[Fighter]:
        """Return the fighters who take that turn and are still in play."""
        fighters = self.fighters.values()
        if isinstance(turn, int):
            return [
                fighter for fighter in fighters if fighter.id == turn and fighter.status in IN_PLAY
            ]
        return [
            fighter for fighter in fighters if fighter.side == turn and fighter.status in IN_PLAY
        ]

    @property
    def waited_for(self) -> list[Fighter]:
        """The fighters whose turn it is, who can act and have not yet acted."""
        gasping = self.rules.recovery == "roll"
        return [
            fighter
            for fighter in self.takers(self.turn)
            if not fighter.acted
            and fighter.can_act
            and (
                fighter.status == "up"
                or (gasping and not (fighter.stance and fighter.stance.breathed))
            )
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
        """Return a minion's master, or None if there is none or the master is hidden."""
        return self.fighters.get(fighter.master) if fighter.master else None

    def engaged_with(self, fighter: Fighter) -> list[Fighter]:
        return [self.fighters[other] for other in sorted(fighter.engaged)]

    def minions(self, master: Fighter) -> list[Fighter]:
        return [fighter for fighter in self.fighters.values() if fighter.master == master.id]

    def minions_beside(self, master: Fighter) -> list[Fighter]:
        fighters, key, area = self.fighters.values(), master.id, master.area
        return [
            fighter
            for fighter in fighters
            if fighter.master == key and fighter.status == "up" and fighter.area == area
        ]

    def players(self, fighter: Fighter) -> list[int]:
        """Return the players who run a fighter: its owner and its master's owner."""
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
    """Say what is wrong with a state that the rules could not have made, or return None."""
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
