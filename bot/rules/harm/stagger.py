"""The `stagger` harm model: fighters are solid or staggered, and have no hit points."""

from bot.rules.events import Contested, Staggered, Steadied
from bot.rules.fight import Fight, Fighter, Stance
from bot.rules.harm.model import HarmModel
from bot.rules.moments import Blow
from bot.rules.referee import Referee

RECOVERS_ON = 4


class Stagger(HarmModel):
    reads = ("hd",)
    house_rules = ("rally", "helpless", "recovery")

    def needs_amount(self, target: Fighter) -> bool:
        return target.staggered

    def land(self, ref: Referee, blow: Blow, amount: int) -> list[Fighter]:
        target, rules = blow.target, ref.fight.rules
        stance = target.stance
        if stance is None or not stance.staggered:
            target.stance = Stance(True, False, stance is not None and stance.breathed)
            ref.tell(Staggered(target.name))
            return [target]
        roll = ref.roll(target.sheet.hd, 1, target)
        survived = roll.total >= amount
        if survived and roll.total >= RECOVERS_ON and rules.rally == "on":
            stance.recovering = True
        ref.tell(Contested(target.name, amount, roll, survived, survived and stance.recovering))
        if not survived:
            ref.fell(target, blow.source, helpless=rules.helpless == "on")
        return [target]

    def is_hurt(self, fighter: Fighter) -> bool:
        return fighter.staggered

    def endurance(self, fighter: Fighter) -> float:
        return (4 if fighter.stance and fighter.stance.staggered else 9) + fighter.sheet.hd / 25

    def facts(self, fight: Fight, fighter: Fighter) -> dict[str, object]:
        stance = "staggered" if fighter.staggered else "solid"
        return {"stance": stance, "recovering": fighter.recovering}


def steady(fighter: Fighter) -> None:
    fighter.stance = Stance(breathed=True) if fighter.stance and fighter.stance.breathed else None


def rally(ref: Referee, takers: list[Fighter]) -> None:
    """End the stagger of fighters who are recovering, and let the others roll for breath again."""
    for fighter in takers:
        if stance := fighter.stance:
            stance.breathed = False
            if stance.recovering or not stance.staggered:
                fighter.stance = None
            if stance.recovering:
                ref.tell(Steadied(fighter.name, "rally"))
