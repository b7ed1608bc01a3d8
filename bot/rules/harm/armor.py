"""`armor`: wounds, and armor dice that break."""

from bot.dice import STATS, Amount
from bot.rules.actions import Kind
from bot.rules.attacks.two_d6 import band
from bot.rules.care import restore
from bot.rules.events import (
    Advantage,
    ArmorRolled,
    ConditionSet,
    DamageRolled,
    Debility,
    LeftToGm,
    Remarked,
    StayRolled,
    Struck,
    Swung,
    Wounded,
    Wounding,
)
from bot.rules.fight import Fight, Fighter
from bot.rules.questions import BLOWS
from bot.rules.referee import Referee, Stroke, System

WOUNDS = {"raw": 0, "serious": 1, "big": 2}
STOPS_ON, BREAKS_ON = 4, 6

_RAW_CONDITIONS = {"stun": "stunned", "entangle": "entangled", "hurt": "hurt"}
_PICKS = {"critical": 3, "success": 2, "partial": 1}


class ArmorDice(System):
    name = "armor"
    summary = "2d6 attacks, wounds, and armor dice that break"
    has_rounds = False
    house_rules = ("partial", "breakage", "blow", "parting", "secrets")
    measure = "wounds"

    def attack(self, ref: Referee, attacker: Fighter, target: Fighter, stroke: Stroke) -> None:
        weapon = attacker.sheet.in_hand
        stat = "dex" if weapon.reach == "ranged" else "str"
        strength = attacker.stat(stat)
        roll = ref.roll(6, 2)
        total = roll.total + strength + weapon.proficient + stroke.bonus
        result = band(total)
        if ref.heard:
            added = [(stat, strength), ("proficient", +weapon.proficient), ("bonus", stroke.bonus)]
            ref.tell(Swung(attacker.name, target.name, weapon.name, roll, added, total, result))
        if result == "miss":
            if _can_strike_back(ref, attacker, target):
                _strike_back(ref, attacker, target)
            return
        attacker.tally.hits += 1
        wounds = WOUNDS[weapon.size] or int(stroke.position)
        move = _choose_the_blow if ref.fight.rules.blow == "choose" else _follow_the_table
        move(ref, attacker, target, wounds, result)

    def hit(
        self, ref: Referee, by: Fighter | None, target: Fighter, damage: Amount | None, kind: Kind
    ) -> None:
        if damage:
            roll = ref.roll_amount(damage)
            if roll.faces:
                ref.tell(DamageRolled(by.name if by else None, roll, roll.total))
            _wound(ref, by, target, max(0, roll.total))
        elif by and by.sheet.in_hand.size == "raw":
            ref.tell(LeftToGm(by.name, by.sheet.weapon, "raw"))
        elif by:
            _wound(ref, by, target, WOUNDS[by.sheet.in_hand.size])

    def admit(self, ref: Referee, fighter: Fighter) -> None:
        if fighter.sheet.arts:
            ref.tell(Remarked("only-step", fighter.name))

    def heal(self, ref: Referee, target: Fighter, amount: Amount | None) -> None:
        restore(ref, target, "wounds", amount)
        if target.wounds:
            ref.raise_up(target)

    def endurance(self, fighter: Fighter) -> int:
        return (fighter.sheet.wounds - fighter.harm.wounds) * 100 + fighter.unbroken_dice

    def facts(self, fight: Fight, fighter: Fighter) -> dict[str, object]:
        return {
            "wounds": fighter.wounds,
            "max_wounds": fighter.sheet.wounds,
            "shield_dice": fighter.shield_dice,
            "armor_dice": fighter.armor_dice,
            "resilience_dice": fighter.resilience_dice,
        }


def _follow_the_table(
    ref: Referee, attacker: Fighter, target: Fighter, wounds: int, result: str
) -> None:
    extra = None
    if result == "critical":
        choices = ["wound", "advantage"] if wounds else ["advantage"]
        extra = ref.ask("critical", attacker, choices, target.name)
    if result != "partial" or ref.fight.rules.partial == "damage":
        _deal(ref, attacker, target, wounds + (extra == "wound"))
    if extra == "advantage":
        ref.tell(Advantage(attacker.name))
    if result == "partial":
        _pay_the_cost(ref, attacker, target)


def _choose_the_blow(
    ref: Referee, attacker: Fighter, target: Fighter, wounds: int, result: str
) -> None:
    count = _PICKS[result]
    picks = ref.ask("blow", attacker, BLOWS[count], target.name, count).split("+")
    if "damage" in picks:
        _deal(ref, attacker, target, wounds, pierced="pierce" in picks)
    if "advantage" in picks:
        ref.tell(Advantage(attacker.name))
    if "safe" not in picks:
        _pay_the_cost(ref, attacker, target)


def _deal(
    ref: Referee, attacker: Fighter, target: Fighter, wounds: int, *, pierced: bool = False
) -> None:
    if wounds:
        _wound(ref, attacker, target, wounds, pierced=pierced)
        return
    condition = _RAW_CONDITIONS[ref.ask("raw", attacker, list(_RAW_CONDITIONS), target.name)]
    target.conditions[condition] = None
    ref.tell(ConditionSet(target.name, condition))


def _pay_the_cost(ref: Referee, attacker: Fighter, target: Fighter) -> None:
    if not _can_strike_back(ref, attacker, target):
        return
    if ref.ask("cost", attacker, ["hit", "other"], target.name) == "hit":
        _strike_back(ref, attacker, target)


def _can_strike_back(ref: Referee, attacker: Fighter, target: Fighter) -> bool:
    """If not, the GM is told to narrate."""
    weapon = target.sheet.in_hand
    shot_from_afar = attacker.area != target.area and attacker.sheet.in_hand.reach == "ranged"
    if weapon.size == "raw":
        ref.tell(LeftToGm(target.name, weapon.name, "raw"))
    elif shot_from_afar and weapon.reach != "ranged":
        ref.tell(LeftToGm(target.name, weapon.name, "reach"))
    else:
        return True
    return False


def _strike_back(ref: Referee, attacker: Fighter, target: Fighter) -> None:
    weapon = target.sheet.in_hand
    ref.tell(Struck(attacker.name, target.name, weapon.name, back=True))
    _wound(ref, target, attacker, WOUNDS[weapon.size])


def _wound(
    ref: Referee, by: Fighter | None, target: Fighter, wounds: int, *, pierced: bool = False
) -> None:
    ref.tell(Wounding(wounds))
    dice = target.unbroken_dice
    if wounds and dice:
        roll = ref.roll_pool(6, dice // 2 if pierced else dice, (STOPS_ON, BREAKS_ON))
        stopped, broke = 0, []
        for face in roll.faces:
            stopped += face >= STOPS_ON and stopped < wounds
            if face == BREAKS_ON:
                broke += _break(ref, target)
        ref.tell(ArmorRolled(target.name, roll, stopped, broke, pierced))
        wounds -= stopped
    if not wounds:
        return
    most = target.sheet.wounds
    target.harm.wounds = lost = min(target.harm.wounds + wounds, most)
    ref.tell(Wounded(target.name, wounds, most - lost, most))
    if lost == most and not (target.owner is not None and _stays_in(ref, target)):
        ref.fell(target, by)


def _break(ref: Referee, fighter: Fighter) -> list[str]:
    """Returns a piece for each die that one 6 breaks."""
    if fighter.shield_dice:
        fighter.harm.shield = True
        return ["shield"]
    if fighter.armor_dice:
        dice = fighter.armor_dice if ref.fight.rules.breakage == "piece" else 1
        fighter.harm.armor += dice
        return ["armor"] * dice
    if fighter.resilience_dice:
        fighter.harm.resilience += 1
        return ["resilience"]
    return []


def _stays_in(ref: Referee, pc: Fighter) -> bool:
    if ref.ask("stay", pc, ["roll", "yield"]) == "yield":
        return False
    roll, strength = ref.roll(6, 2), pc.stat("str")
    result = band(roll.total + strength)
    ref.tell(StayRolled(pc.name, roll, strength, result != "miss"))
    if result == "partial":
        stat = ref.ask("debility", pc, list(STATS))
        pc.harm.debilities[stat] = pc.harm.debilities.get(stat, 0) + 1
        ref.tell(Debility(pc.name, stat, pc.stat(stat)))
    return result != "miss"
