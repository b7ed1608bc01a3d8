"""The house rule `helpless:on`: helping the fallen up, and finishing them off."""

from bot.refusal import Refusal
from bot.rules.actions import Aid, Execute
from bot.rules.events import Aided, Execution
from bot.rules.field.turns import contenders, spend_turn
from bot.rules.fight import Fighter, Sentence
from bot.rules.referee import Referee


def aid(ref: Referee, action: Aid) -> None:
    ally, target = _beside_the_helpless(ref, action, "help anyone up")
    if ally.side != target.side:
        raise Refusal(f"{target.name} is a foe of {ally.name}. Only an ally can /aid them.")
    spend_turn(ref, ally)
    target.status = "up"
    ref.tell(Aided(target.name, ally.name))


def execute(ref: Referee, action: Execute) -> None:
    foe, target = _beside_the_helpless(ref, action, "execute anyone")
    if foe.side == target.side:
        raise Refusal(f"{target.name} is on {foe.name}'s side. Use /aid to help them up.")
    if not ref.fight.round:
        raise Refusal("An execution takes a round, so rounds must be running. Use /next first.")
    if foe.executing:
        doomed = ref.fight.fighters[foe.executing.target]
        raise Refusal(f"{foe.name} is already executing {doomed.name}. /next moves it along.")
    spend_turn(ref, foe)
    foe.executing = Sentence(target.id)
    ref.tell(Execution(foe.name, target.name, "begun"))


def _beside_the_helpless(
    ref: Referee, action: Aid | Execute, doing: str
) -> tuple[Fighter, Fighter]:
    fight = ref.fight
    fighter, target = fight.named(action.by), fight.named(action.target)
    if target.status != "helpless":
        how = "That happens only in a stagger fight with /fight rules helpless:on."
        if fight.rules.helpless == "on" and "helpless" in ref.system.house_rules:
            how = "Choose someone whom the tracker shows as helpless."
        raise Refusal(f"{target.name} is {target.status}, not helpless. {how}")
    fighter.require_up(doing)
    fighter.require_beside(target)
    return fighter, target


def advance_executions(ref: Referee, takers: list[Fighter]) -> None:
    fight = ref.fight
    for foe in fight.fighters.values():
        if sentence := foe.executing:
            others = (t for t in contenders(fight) if fight.takers(t)[0].side != foe.side)
            if foe not in takers or not all(turn in sentence.turns for turn in others):
                if fight.order[fight.place] not in sentence.turns:
                    sentence.turns.append(fight.order[fight.place])
                continue
            foe.executing = None
            target = fight.fighters[sentence.target]
            if target.status == "helpless":
                ref.tell(Execution(foe.name, target.name, "done"))
                ref.fell(target, foe)


def foil_executions(ref: Referee) -> None:
    """Call off those whose victim got up, or whose executioner fell or left."""
    for foe in ref.fight.fighters.values():
        if foe.executing:
            target = ref.fight.fighters.get(foe.executing.target)
            if target is None or target.status == "out":
                foe.executing = None
            elif (
                target.status == "up"
                or foe.status != "up"
                or foe.area != target.area
                or foe.side == target.side
            ):
                foe.executing = None
                ref.tell(Execution(foe.name, target.name, "foiled"))
