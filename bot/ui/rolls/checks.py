"""The Check button, its picker, and the reply to a check that no fight or party records."""

from bot.rules.events import Event
from bot.rules.sheets.sheet import Character
from bot.ui.fight.replies import fitted
from bot.ui.kit.message import Button, Control, Message, Row, Select
from bot.ui.kit.offers import Offer
from bot.ui.kit.text import CONTENT, bold, clip, length, signed
from bot.ui.narration import Voice, narrate
from bot.ui.rolls.results import REVEAL, SPARE

OPEN = Control("check")
PICK = Control("checkof")


def check_button(name: str) -> Button:
    """Make a button that offers this character's stats and skills to whoever runs them."""
    return OPEN.button("Check", name)


def stat_offers(character: Character) -> list[Offer]:
    scores = character.sheet.scores
    return [
        (stat.upper(), f"{scores[stat]} ({signed(value)})" if stat in scores else signed(value))
        for stat, value in character.stats.items()
    ]


def picker(character: Character) -> Message:
    lists = {"stat": stat_offers(character), "skill": list(character.sheet.skills.items())}
    rows: list[Row] = [
        Select(
            f"A {kind}",
            PICK.address(kind, character.name),
            [(value, value, clip(note, 100)) for value, note in offers],
        )
        for kind, offers in lists.items()
        if offers
    ]
    return Message(f"What does {bold(character.name)} check?", rows=rows, private=True)


def unrecorded(events: list[Event], voice: Voice, secret: bool) -> Message:
    text = narrate(events, voice)
    # Reveal repeats the message's text, so it is offered only if all of that fits.
    can_reveal = secret and length(text) <= CONTENT - SPARE
    rows: list[Row] = [[REVEAL.button("Reveal")]] if can_reveal else []
    return fitted(text, Message(rows=rows, private=secret))
