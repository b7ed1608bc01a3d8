"""Sentences for checks of a stat or a skill."""

from bot.dice import Amount, parse
from bot.rules.checks import Checked, NotChecked
from bot.ui.kit.text import DICE, bold, escape, names
from bot.ui.narration.voice import LINE, Voice, dice, given, tells


@tells(Checked, LINE)
def _(event: Checked, voice: Voice) -> str:
    opening, roll = f"{bold(event.name)} checks {escape(event.what)}", event.roll
    if voice.veils(event.name):
        return f"{opening}: **{event.verdict or roll.total}**."
    if roll.dice[2:].isdigit() and len(roll.faces) == 1:
        rolled = dice(roll)
    else:
        working = Amount(roll.dice, parse(roll.dice), False, 0).describe(roll.faces, DICE)
        rolled = f"{working}{given(roll)} = **{roll.total}**"
    if event.target is not None:
        rolled += f", needing {event.target} or {'under' if event.under else 'more'}"
    return f"{opening}: {rolled}." + (
        f" **{event.verdict.capitalize()}**." if event.verdict else ""
    )


@tells(NotChecked, LINE)
def _(event: NotChecked, voice: Voice) -> str:
    return f"No roll for {names(event.names)}: not up, or without that skill."
