"""The wording of each question. The questions of the Arts are in `narration.arts`."""

from msgspec import Struct

from bot.dice import STATS
from bot.rules.questions import BLOW


class Words(Struct, frozen=True):
    about: str
    """The description of this question's option in `/policy`."""
    ask: str
    """The question. It may use `{fighter}`, `{other}`, `{topic}` and `{amount}`."""
    buttons: dict[str, str]
    """The label of each answer's button. An answer that is not listed is its own label."""
    sequels: dict[str, str] = {}
    """A sentence for each answer that no later event describes. `{}` is the fighter."""


_PICKS = {"damage": "damage", "pierce": "pierce armor", "advantage": "an edge", "safe": "no cost"}

WORDS = {
    "guard": Words(
        "Who takes a blow aimed at a master or their minions; self is whoever is hit",
        "{amount} damage is coming at {other}. {fighter}, who takes it?\n"
        "If a minion takes it and falls, the rest rolls over to you.",
        {
            "master": "I take it",
            "minions": "Minions take it",
            "one": "One minion takes it",
            "self": "Whoever is hit takes it",
        },
    ),
    "parting": Words(
        "Whether to take a free attack at a foe who leaves",
        "{other} is getting away. {fighter}, take a free attack? It spends nothing.",
        {"yes": "Attack them", "no": "Let them go"},
        {"yes": "{} takes a free attack.", "no": "{} lets them go."},
    ),
    "recover": Words(
        "Whether to spend the turn when a roll for breath fails",
        "{fighter}, spend the turn to recover anyway, or give up and keep it?",
        {"spend": "Spend the turn", "give-up": "Keep the turn"},
        {"spend": "{} spends the turn on it.", "give-up": "{} gives up on it, and keeps the turn."},
    ),
    "critical": Words(
        "On 12 or more: another wound, or an advantage",
        "{fighter}, deal {other} one more wound, or take an advantage of your own?",
        {"wound": "One more wound", "advantage": "Take an advantage"},
        {"wound": "{} presses for one more wound."},
    ),
    "raw": Words(
        "What a weapon that deals no wounds does instead",
        "That weapon deals no wounds. {fighter}, what does it do to {other}?\n"
        "The stunned lose their next turn, and the entangled cannot move.",
        {"stun": "Stun them", "entangle": "Entangle them", "hurt": "Hurt them"},
    ),
    "cost": Words(
        "GM only: the cost of this fighter's 7 to 9",
        "What does that cost {fighter}? Either {other} strikes back, or you narrate it.",
        {"hit": "Strike back", "other": "I narrate it"},
        {
            "hit": "The cost for {} is a blow in return.",
            "other": "The cost for {} is the GM's to narrate.",
        },
    ),
    "stay": Words(
        "Whether to try to stay in at 0 wounds",
        "{fighter} has no wounds left. Roll 2d6 + STR to stay in, or yield?\n"
        "10 or more stays up; 7 to 9 stays up with a debility; 6 or less is out.",
        {"roll": "Roll to stay in", "yield": "Yield"},
        {"yield": "{} yields."},
    ),
    "debility": Words(
        "Which stat a debility lowers",
        "Staying up costs {fighter} a debility. Which stat drops by 1?",
        {stat: stat.upper() for stat in STATS},
    ),
    "blow": Words(
        "The picks under the house rule blow:choose",
        "{fighter}, pick {amount} against {other}.\nPierced armor rolls half its dice against "
        "your damage. Unless you pick no cost, one follows.",
        {
            answer: ", ".join(_PICKS[pick] for pick in answer.split("+")).capitalize()
            for answer in BLOW.standing
        },
    ),
    "ability": Words(
        "Whether to use an ability that asks first",
        "{fighter}, use {topic}?",
        {"yes": "Use it", "no": "Not now"},
        {"no": "{} holds back."},
    ),
    "morale": Words(
        "GM only: what this NPC's group does when its morale breaks",
        "Morale breaks for {other}. What do they do?\nThose who flee first face any free attacks.",
        {"flee": "They flee", "surrender": "They surrender", "stay": "They fight on"},
        {"stay": "They fight on regardless."},
    ),
}
