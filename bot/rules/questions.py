"""The questions that the rules ask, and their standing answers."""

from bot.dice import STATS
from bot.refusal import Refusal
from bot.rules.fight import Fight, Fighter, Question
from bot.rules.sheets.names import RESERVED_NAMES, find, fold, listed, same_as

BLOWS = {
    3: ["damage+pierce+safe", "damage+advantage+safe"],
    2: ["damage+safe", "damage+pierce", "damage+advantage", "advantage+safe", "pierce+safe"],
    1: ["damage", "safe", "advantage", "pierce"],
}
_PICKS = ("damage", "pierce", "advantage", "safe")

STANDING_ANSWERS: dict[str, tuple[str, ...]] = {
    "guard": ("minions", "one", "master"),
    "parting": ("yes", "no"),
    "disarm": ("yes", "no"),
    "gore": ("yes", "no"),
    "sunder": ("damage", "weapon", "shield"),
    "recover": ("spend", "give-up"),
    "critical": ("wound", "advantage"),
    "raw": ("stun", "entangle", "hurt"),
    "cost": ("hit", "other"),
    "stay": ("roll", "yield"),
    "debility": STATS,
    "blow": (*BLOWS[3], *BLOWS[2], *BLOWS[1]),
}
# These two are answered with a fighter's name, for which a word stands in.
STAND_INS = {"guard": "one", "gore": "yes"}


def standing_answer(fighter: Fighter, kind: str) -> str:
    default = "minions" if kind == "guard" and fighter.owner is None else "ask"
    return fighter.standing_answers.get(kind, default)


def on_offer(fight: Fight, question: Question, standing: str) -> str | None:
    """The choice that a standing answer makes, if it can make one."""
    if standing != STAND_INS.get(question.kind):
        return standing if standing in question.choices else None
    names = [choice for choice in question.choices if choice not in RESERVED_NAMES]
    if question.kind == "gore":
        return min(names, key=lambda name: fight.named(name).ac)
    return question.other if question.other in names else names[0]


def as_standing(question: Question, choice: str) -> str:
    return choice if choice in RESERVED_NAMES else STAND_INS.get(question.kind, choice)


def read_choice(fight: Fight, question: Question, typed: str) -> str:
    if question.kind == "blow":
        picks = fold(typed).replace("+", " ").replace(",", " ").split()
        if set(picks) <= set(_PICKS):
            # A pick left out is a different answer, so a prefix will not do.
            if (joined := "+".join(sorted(picks, key=_PICKS.index))) in question.choices:
                return joined
            raise _not_on_offer(question, typed)
    if choice := same_as(typed, question.choices):
        return choice
    if fold(typed) == STAND_INS.get(question.kind):
        return on_offer(fight, question, fold(typed)) or typed
    # `Dan` must not be taken for `Daniel` just because only Daniel is on offer.
    if question.kind in STAND_INS and same_as(typed, fight.names):
        raise _not_on_offer(question, typed)
    return find(typed, question.choices, "answer")


def _not_on_offer(question: Question, typed: str) -> Refusal:
    return Refusal(f"“{typed[:40]}” is not on offer. Answer {listed(question.choices, 'or')}.")
