"""The buttons that spend, pass or take back a turn, and the questions that they may ask first."""

from bot.rules.field import footing
from bot.rules.fight import Fighter
from bot.services.session.access import Access
from bot.ui.fight import actors
from bot.ui.kit import choices
from bot.ui.kit.folding import folded
from bot.ui.kit.message import Control, Message

NEXT = Control("next")
WAIT = Control("wait")
DONE = Control("done")
AUTO = Control("auto")
BREATH = Control("breath")
UNDO = Control("undo")
TAKE_BACK = Control("takeback")

NOT_CHOSEN = "0"
"""Stands for the fighter in an address when none has been chosen yet."""

_QUESTIONS = {DONE: "Who is done?", AUTO: "Which NPCs strike?", BREATH: "Who catches breath?"}


def winded(access: Access) -> list[Fighter]:
    """List the member's fighters who can catch breath."""
    return actors.candidates(access, lambda each: footing.can_catch_breath(access.fight, each))


def who_picker(
    access: Access, fight_id: int, control: Control, fighters: list[Fighter], page: int
) -> Message:
    """Ask which of these fighters a click on **Done**, **Auto** or **Catch breath** is for."""
    moment = access.fight.moment
    rows = choices.rows(
        actors.as_choices(access, fighters, in_groups=control is not BREATH),
        control.address(fight_id, moment),
        page,
        (control, fight_id, moment, NOT_CHOSEN),
        "Someone else",
    )
    text = _QUESTIONS[control] + actors.warning_about_players(access, fighters)
    return Message(text, rows=rows, private=True)


def confirm_next(fight_id: int, moment: str, awaited: list[Fighter]) -> Message:
    """Ask a player whether they really mean to end their teammates' turn."""
    who = folded((fighter.name for fighter in awaited), 8)
    text = (
        f"**{who}** {'have' if len(awaited) > 1 else 'has'} yet to act, and **Next** ends their "
        "turn too. **Done** ends only yours."
    )
    anyway = NEXT.button("Pass anyway", fight_id, moment, "sure", style="danger")
    return Message(text, rows=[[anyway, WAIT.button("Wait")]], private=True)


def confirm_again(control: Control, fight_id: int, moment: str) -> Message:
    """Ask whether a second press of **Next** or **Auto** was meant."""
    text = "That looked like a double click, and a new turn has just begun. Did you mean it?"
    label = "Pass anyway" if control is NEXT else "Auto anyway"
    anyway = control.button(label, fight_id, moment, style="danger")
    return Message(text, rows=[[anyway, WAIT.button("Wait")]], private=True)
