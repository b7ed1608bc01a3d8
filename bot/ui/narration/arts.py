"""The words of the Sword-Breaker King Arts: their sentences, questions and buttons."""

from bot.rules import events as e
from bot.ui.fight.questions import WORDS, Words
from bot.ui.kit.text import bold, escape
from bot.ui.narration.effects import owned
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
def _(event: e.Blocked, voice: Voice) -> str:
    technique = f"{escape(event.name)}'s **{event.technique}**"
    if not event.left:
        return f"{technique} stops all of it."
    if voice.veils(event.name):
        return f"{technique} stops some of it."
    return f"{technique} stops {event.arts}, leaving **{event.left}**."


@tells(e.Disarmed, LINE)
def _(event: e.Disarmed, voice: Voice) -> str:
    return (
        f"**Sword Snatching Grip:** {escape(event.name)} disarms {escape(event.attacker)}, "
        f"who drops the {escape(event.weapon)} and fights on with {a(event.now)}. "
        "/equip picks it up."
    )


@tells(e.Gored, LINE)
def _(event: e.Gored, voice: Voice) -> str:
    numbers = (
        "" if voice.veils(event.attacker, event.target) else f"**{event.total}** vs AC {event.ac}, "
    )
    return (
        f"**Wild Boar's Gore:** {escape(event.name)} turns the blow on {bold(event.target)}: "
        f"{numbers}{'a hit' if event.hit else 'a miss'}."
    )


@tells(e.Sundered, LINE)
def _(event: e.Sundered, voice: Voice) -> str:
    broken = owned(event.target, event.weapon or "shield", escape(event.weapon or "shield"))
    loss = f"leaving {a(event.now)}" if event.weapon else "for 1 less AC"
    return f"**Iron Rain:** {escape(event.attacker)} shatters {broken}, {loss}. Shards fly."
