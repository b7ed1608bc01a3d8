"""How this fight is played: its GMs, house rules and standing answers."""

from bot.refusal import Refusal
from bot.rules.actions import SetGm, SetPolicy, SetRules, handles
from bot.rules.events import GmSet, PolicySet, Remarked, RulesSet
from bot.rules.referee import Referee

MOST_GMS = 10


@handles(SetRules)
def set_rules(ref: Referee, action: SetRules) -> None:
    fight, before = ref.fight, ref.fight.rules
    fight.rules = before.but(action.rules)
    ref.tell(RulesSet({rule: fight.rules.spelled[rule] for rule in action.rules}))
    npcs = (fighter for fighter in fight.fighters.values() if not fight.players(fighter))
    if before.secrets == "off" != fight.rules.secrets and any(npcs):
        ref.tell(Remarked("already-posted", ""))


@handles(SetGm)
def set_gm(ref: Referee, action: SetGm) -> None:
    # The id 0 stands for a member whose data was deleted.
    ref.fight.gms = gms = [gm for gm in ref.fight.gms if gm]
    if not action.remove:
        if action.member in gms:
            raise Refusal("They are already a GM of this fight. Add remove:true to unseat them.")
        if len(gms) >= MOST_GMS:
            raise Refusal(f"A fight has at most {MOST_GMS} GMs. Remove one first.")
        gms.append(action.member)
    elif action.member not in gms:
        raise Refusal("They are not a GM of this fight. /fight show names those who are.")
    elif len(gms) == 1:
        raise Refusal("A fight needs a GM. Add the next one with /fight gm, then remove this one.")
    else:
        gms.remove(action.member)
    ref.tell(GmSet(action.member, action.remove))


@handles(SetPolicy)
def set_policy(ref: Referee, action: SetPolicy) -> None:
    for name in action.fighters:
        ref.fight.named(name).standing_answers.update(action.answers)
    ref.tell(PolicySet(action.fighters, action.answers))
