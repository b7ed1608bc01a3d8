"""`stagger`: solid and staggered, with no hit points."""

from bot.dice import Amount
from bot.refusal import Refusal
from bot.rules.actions import Breath, Kind
from bot.rules.attacks.d20 import OldSchool, roll_damage
from bot.rules.effects import arts
from bot.rules.events import Aided, BreathRolled, Contested, Remarked, Staggered, Steadied
from bot.rules.field.turns import flag_timing, spend_turn
from bot.rules.fight import Fight, Fighter
from bot.rules.harm import helpless
from bot.rules.referee import Referee

RECOVERS_ON = 4


class Stagger(OldSchool):
    name = "stagger"
    summary = "no hit points: one hit staggers you, the next can take you out"
    house_rules = ("rally", "helpless", "recovery", "initiative", "parting", "secrets")

    def land(
        self, ref: Referee, by: Fighter | None, target: Fighter, damage: Amount, kind: Kind
    ) -> None:
        if target.staggered:
            if left := roll_damage(ref, by, target, damage, kind):
                _contest(ref, by, target, left)
        elif not arts.shield_arm_applies(target, kind) or roll_damage(
            ref, by, target, damage, kind
        ):
            target.staggered = True
            ref.tell(Staggered(target.name))

    def begin_turn(self, ref: Referee, takers: list[Fighter]) -> None:
        for fighter in takers:
            fighter.breathed = False
            if fighter.recovering:
                fighter.staggered = fighter.recovering = False
                ref.tell(Steadied(fighter.name, "rally"))
        if ref.fight.round:
            helpless.advance_executions(ref, takers)

    def heal(self, ref: Referee, target: Fighter, amount: Amount | None) -> None:
        ref.raise_up(target)
        target.staggered = target.recovering = False
        ref.tell(Steadied(target.name, "heal"))
        if amount:
            ref.tell(Remarked("amount-unused", target.name))

    def endurance(self, fighter: Fighter) -> int:
        return fighter.sheet.hd + (0 if fighter.staggered else 1000)

    def facts(self, fight: Fight, fighter: Fighter) -> dict[str, object]:
        stance = "staggered" if fighter.staggered else "solid"
        return {"stance": stance, "recovering": fighter.recovering}


def _contest(ref: Referee, by: Fighter | None, defender: Fighter, damage: int) -> None:
    rules = ref.fight.rules
    roll = ref.roll(defender.sheet.hd)
    survived = roll.total >= damage
    if survived and roll.total >= RECOVERS_ON and rules.rally == "on":
        defender.recovering = True
    ref.tell(Contested(defender.name, damage, roll, survived, survived and defender.recovering))
    if not survived:
        ref.fell(defender, by, helpless=rules.helpless == "on")


def fit_to_breathe(fight: Fight, fighter: Fighter) -> bool:
    return fighter.status == "up" or (
        fighter.status == "helpless" and fight.rules.recovery == "roll"
    )


def catch_breath(ref: Referee, action: Breath) -> None:
    fight = ref.fight
    if not isinstance(ref.system, Stagger):
        raise Refusal("Catching breath is only for stagger fights. Use /heal here.")
    fighter = fight.named(action.by)
    rolling = fight.rules.recovery == "roll"
    if not fit_to_breathe(fight, fighter):
        fighter.require_up("catch breath")
    if not fighter.staggered:
        raise Refusal(f"{fighter.name} is solid, with no breath to catch. Attack instead.")
    if not fight.round:
        ref.system.begin_turn(ref, [fighter])
        if not fighter.staggered:
            return
    if not rolling:
        spend_turn(ref, fighter)
        _climb(ref, fighter)
        return
    if fighter.breathed:
        raise Refusal(f"{fighter.name} has already rolled for breath. Try again next turn.")
    fighter.breathed = True
    roll = ref.roll(fighter.sheet.hd)
    flag_timing(ref, fighter)
    ref.tell(BreathRolled(fighter.name, roll, roll.total >= RECOVERS_ON))
    if roll.total < RECOVERS_ON:
        if ref.ask("recover", fighter, ["spend", "give-up"]) == "give-up":
            return
        fighter.acted, fighter.holding = True, False
    _climb(ref, fighter)


def _climb(ref: Referee, fighter: Fighter) -> None:
    if fighter.status == "helpless":
        fighter.status = "up"
        ref.tell(Aided(fighter.name))
    else:
        fighter.staggered = fighter.recovering = False
        ref.tell(Steadied(fighter.name, "breath"))
