"""The questions that the rules ask, their standing answers and their sensible defaults."""

from collections.abc import Callable

from msgspec import Struct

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


class QuestionKind(Struct, frozen=True):
    name: str
    standing: tuple[str, ...]
    """The answers that `/policy` takes. The first is the usual answer."""
    stand_in: tuple[str, Callable[[Fight, Question, list[str]], str]] | None = None
    """If the answer is a fighter: the standing answer for that, and a function that picks one."""
    weigh: Callable[[Fight, Fighter, Question], str | None] | None = None
    """A function that returns a better answer than the usual one, or None."""
    gm_only: bool = False


KINDS: dict[str, QuestionKind] = {}


def register(kind: QuestionKind) -> QuestionKind:
    KINDS[kind.name] = kind
    return kind


def _the_one_attacked(fight: Fight, question: Question, minions: list[str]) -> str:
    return question.other if question.other in minions else minions[0]


GUARD = register(
    QuestionKind("guard", ("minions", "one", "master", "self"), ("one", _the_one_attacked))
)
PARTING = register(QuestionKind("parting", ("yes", "no")))
RECOVER = register(QuestionKind("recover", ("spend", "give-up")))
CRITICAL = register(QuestionKind("critical", ("wound", "advantage")))
RAW = register(QuestionKind("raw", ("stun", "entangle", "hurt")))
COST = register(QuestionKind("cost", ("hit", "other"), gm_only=True))
STAY = register(QuestionKind("stay", ("roll", "yield")))
DEBILITY = register(QuestionKind("debility", STATS, weigh=lambda *_: "cha"))
BLOW = register(QuestionKind("blow", (*BLOWS[3], *BLOWS[2], *BLOWS[1])))
ABILITY = register(QuestionKind("ability", ("yes", "no")))
MORALE = register(QuestionKind("morale", ("flee", "surrender", "stay"), gm_only=True))


def standing_key(kind: str, topic: str = "") -> str:
    """Return the key of a standing answer. Each ability has a key of its own."""
    return f"{kind}:{topic}" if topic else kind


def standing_answer(fighter: Fighter, kind: str, topic: str = "") -> str:
    default = "minions" if kind == "guard" and fighter.owner is None else "ask"
    return fighter.standing_answers.get(standing_key(kind, topic), default)


def on_offer(fight: Fight, question: Question, standing: str) -> str | None:
    """Return the choice that a standing answer makes, or None if it is not on offer."""
    stand_in = KINDS[question.kind].stand_in
    if stand_in and standing == stand_in[0]:
        names = [choice for choice in question.choices if choice not in RESERVED_NAMES]
        return stand_in[1](fight, question, names)
    return standing if standing in question.choices else None


def as_standing(question: Question, choice: str) -> str:
    """Return the standing answer that would make this choice."""
    stand_in = KINDS[question.kind].stand_in
    return stand_in[0] if stand_in and choice not in RESERVED_NAMES else choice


def sensible(fight: Fight, fighter: Fighter, question: Question) -> str:
    """Choose an answer when nobody is asked: for `/auto`, timeouts, odds and simulations."""
    kind = KINDS[question.kind]
    preferred = (kind.weigh and kind.weigh(fight, fighter, question)) or kind.standing[0]
    return on_offer(fight, question, preferred) or question.choices[0]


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
    if stand_in := KINDS[question.kind].stand_in:
        if fold(typed) == stand_in[0]:
            return on_offer(fight, question, stand_in[0]) or typed
        # `Dan` must not be taken for `Daniel` just because only Daniel is on offer.
        if same_as(typed, fight.names):
            raise _not_on_offer(question, typed)
    return find(typed, question.choices, "answer", by_word=bool(stand_in))


def _not_on_offer(question: Question, typed: str) -> Refusal:
    return Refusal(f"“{typed[:40]}” is not on offer. Answer {listed(question.choices, 'or')}.")
