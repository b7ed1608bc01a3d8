"""The `armor` harm model: wounds, and armor dice that break."""

from bot.dice import STATS
from bot.rules.events import ArmorRolled, Debility, StayRolled, Wounded
from bot.rules.fight import Fight, Fighter
from bot.rules.harm.model import HarmModel
from bot.rules.moments import Blow
from bot.rules.questions import DEBILITY, STAY
from bot.rules.referee import Referee

WOUNDS = {"raw": 0, "serious": 1, "big": 2}
STOPS_ON, BREAKS_ON = 4, 6


def band(total: int) -> str:
    """Return the name of the result that a total on 2d6 gives."""
    if total >= 10:
        return "critical" if total >= 12 else "success"
    return "partial" if total >= 7 else "miss"


class ArmorDice(HarmModel):
    unit = "wounds"
    measure = "wounds"
    reads = ("armor", "resilience", "wounds")
    house_rules = ("breakage",)

    def land(self, ref: Referee, blow: Blow, amount: int) -> list[Fighter]:
        target = blow.target
        if blow.pierce != "all" and (dice := target.unbroken_dice):
            amount -= _roll_armor(ref, target, dice, amount, blow.pierce == "half")
            if not amount:
                return []
        most, before = target.sheet.wounds, target.harm.wounds
        target.harm.wounds = lost = min(before + amount, most)
        ref.tell(Wounded(target.name, amount, most - lost, most, before == most))
        if lost == most and not (target.owner is not None and _stays_in(ref, target)):
            ref.fell(target, blow.source)
        return [target]

    def is_hurt(self, fighter: Fighter) -> bool:
        return fighter.harm.wounds > 0

    def endurance(self, fighter: Fighter) -> float:
        return (fighter.sheet.wounds - fighter.harm.wounds) * 5 + fighter.unbroken_dice / 4

    def facts(self, fight: Fight, fighter: Fighter) -> dict[str, object]:
        return {
            "wounds": fighter.wounds,
            "max_wounds": fighter.sheet.wounds,
            "shield_dice": fighter.shield_dice,
            "armor_dice": fighter.armor_dice,
            "resilience_dice": fighter.resilience_dice,
        }


def _roll_armor(ref: Referee, target: Fighter, dice: int, wounds: int, pierced: bool) -> int:
    """Roll the target's armor dice, and return how many of the wounds they stop."""
    roll = ref.roll_pool(6, dice // 2 if pierced else dice, (STOPS_ON, BREAKS_ON), target)
    stopped, broke = 0, []
    for face in roll.faces:
        stopped += face >= STOPS_ON and stopped < wounds
        if face == BREAKS_ON:
            broke += _break(ref, target)
    ref.tell(ArmorRolled(target.name, roll, stopped, broke, pierced, stopped == wounds))
    return stopped


def _break(ref: Referee, fighter: Fighter) -> list[str]:
    """Break the next piece of armor, and return its name once for each die that is lost."""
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
    """Let a PC with no wounds left try to stay in the fight, and return whether they do."""
    pc.yielded = ref.ask(STAY, pc, ["roll", "yield"]) == "yield"
    if pc.yielded:
        return False
    roll, strength = ref.roll(6, 2, pc), pc.stat("str")
    result = band(roll.total + strength)
    ref.tell(StayRolled(pc.name, roll, strength, result != "miss"))
    if result == "partial":
        stat = ref.ask(DEBILITY, pc, list(STATS))
        pc.harm.debilities[stat] = pc.harm.debilities.get(stat, 0) + 1
        ref.tell(Debility(pc.name, stat, pc.stat(stat)))
    return result != "miss"
