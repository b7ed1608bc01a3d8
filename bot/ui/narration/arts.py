"""The words of the Sword-Breaker King Arts: their sentences, questions and buttons."""

from bot.rules import events as e
from bot.ui.fight.questions import WORDS, Words
from bot.ui.kit.text import bold, escape
from bot.ui.narration.voice import LINE, Voice, a, tells

WORDS["disarm"] = Words(
    "Sword Snatching Grip: whether to disarm",
    "**Sword Snatching Grip:** {fighter}, disarm {other}?",
    {"yes": "Disarm them", "no": "Let them keep it"},
    {"no": "{} lets the weapon be."},
)
WORDS["gore"] = Words(
    "Wild Boar's Gore: whether to turn a miss on the foe with the lowest AC",
    "**Wild Boar's Gore:** {fighter}, turn {other}'s blow on another foe?",
    {"yes": "Turn it", "no": "Let it pass"},
    {"no": "{} lets the blow pass."},
)
WORDS["sunder"] = Words(
    "Iron Rain: deal damage, or break something",
    "**Iron Rain:** {fighter}, deal damage to {other}, or break something instead?\n"
    "The shards threaten everyone engaged with you, friends too.",
    {"damage": "Deal damage", "weapon": "Break the weapon", "shield": "Break the shield"},
)


@tells(e.Blocked)
def _(it: e.Blocked, voice: Voice) -> str:
    technique = f"{escape(it.name)}'s **{it.technique}**"
    if not it.left:
        return f"{technique} stops all of it."
    if voice.veils(it.name):
        return f"{technique} stops some of it."
    return f"{technique} stops {it.arts}, leaving **{it.left}**."


@tells(e.Disarmed, LINE)
def _(it: e.Disarmed, voice: Voice) -> str:
    return (
        f"**Sword Snatching Grip:** {escape(it.name)} disarms {escape(it.attacker)}, who drops the "
        f"{escape(it.weapon)} and fights on with {a(it.now)}. /equip picks it up."
    )


@tells(e.Gored, LINE)
def _(it: e.Gored, voice: Voice) -> str:
    numbers = "" if voice.veils(it.attacker, it.target) else f"**{it.total}** vs AC {it.ac}, "
    return (
        f"**Wild Boar's Gore:** {escape(it.name)} turns the blow on {bold(it.target)}: "
        f"{numbers}{'a hit' if it.hit else 'a miss'}."
    )


@tells(e.Sundered, LINE)
def _(it: e.Sundered, voice: Voice) -> str:
    loss = f"{escape(it.weapon)}, leaving {a(it.now)}" if it.weapon else "shield, for 1 less AC"
    return (
        f"**Iron Rain:** {escape(it.attacker)} shatters {escape(it.target)}'s {loss}. Shards fly."
    )
