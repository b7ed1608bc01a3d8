"""Tells what a command did, as the text of its reply."""

from collections.abc import Sequence

from bot.rules import events as e
from bot.rules.events import Event
from bot.rules.fight import Fight, Fighter
from bot.rules.systems import SYSTEMS, in_play, unused_fields
from bot.services.formats.documents import Entry
from bot.services.session.sessions import Report, View
from bot.ui.fight.states import state
from bot.ui.fight.waiting import whose_answer
from bot.ui.kit.text import (
    bold,
    escape,
    escape_advice,
    paginate,
)
from bot.ui.narration import Voice, narrate
from bot.ui.narration.notes import notes_in_play
from bot.ui.narration.short_story import count_blows, summarise

_RECALLED = 700
_MANY_BLOWS = 5


def story_of(report: Report, voice: Voice, *, short: bool) -> str:
    told = [
        _entry_story(entry, report, voice, n > 0, short) for n, entry in enumerate(report.entries)
    ]
    if report.notes and (
        notes := notes_in_play(report.notes, unused_fields(in_play(report.view.fight)))
    ):
        told[0] += f"\n-# {' · '.join(map(escape_advice, notes))}"
    return "\n\n".join(filter(None, told))


def _entry_story(entry: Entry, report: Report, voice: Voice, waited: bool, short: bool) -> str:
    """Word one history entry. `waited` means that it ran after the report's first entry."""
    if entry.kind == "wait":
        return _waiting(entry, report.view, voice.for_gm)
    if entry.backstage and not voice.for_gm:
        return ""
    fight, voice = report.view.fight, voice.at(entry.known or report.known)
    if entry.kind in ("undo", "redo"):
        return _recalled(entry, report, voice)
    events = [event for event in entry.events if not _ends_a_turn(event)]
    # A command with a single blow is told in full, even if others in the reply are summarised.
    short = short and count_blows(events) != 1
    story = summarise(events, voice, _pcs(fight)) if short else narrate(events, voice)
    if len(events) < len(entry.events):
        story += _turn_over(entry, fight)
    if waited and entry.kind == "command" and entry.user:
        return f"-# From the line: {escape(entry.label)}\n{story}"
    groups = sum(isinstance(event, e.Joined) for event in entry.events)
    for event in entry.events:
        if isinstance(event, e.Began):
            return f"{story}\n{_first_steps(fight)}"
        if isinstance(event, e.Joined) and groups == 1:
            everyone = [*fight.fighters.values(), *fight.hidden.values()]
            if newcomer := next((each for each in everyone if each.name == event.names[0]), None):
                return f"{story}\n-# {_starting_state(fight, newcomer, voice)}"
    return story


def _pcs(fight: Fight) -> list[str]:
    return [fighter.name for fighter in fight.fighters.values() if fighter.owner is not None]


def _ends_a_turn(event: Event) -> bool:
    return isinstance(event, e.Remarked) and event.remark == "side-done"


def _turn_over(entry: Entry, fight: Fight) -> str:
    """Say that a side has finished its turn. Only the very first turn gets a hint as well."""
    side = next(
        event.name
        for event in entry.events
        if isinstance(event, e.Remarked) and _ends_a_turn(event)
    )
    hint = " **Next** passes it on." if fight.moment == "1.0" else ""
    return f"\nThat is the whole turn of {bold(side)}.{hint}"


def _recalled(entry: Entry, report: Report, voice: Voice) -> str:
    """Word an undo or a redo, with a quotation of the command that it concerns."""
    verb = "↩️ Took back" if entry.kind == "undo" else "↪️ Restored"
    if not entry.command:
        return f"{verb} the waiting command {bold(entry.label)}."
    # If several commands were taken back at once, only the last is quoted.
    recalled = report.recalled if entry is report.entries[-1] else []
    events = [event for event in recalled if not _ends_a_turn(event)]
    long = is_long(recalled)
    if not events or (long and entry.kind == "undo"):
        return f"{verb} {bold(entry.label)}.\n{narrate(entry.events, voice)}".strip()
    if report.backstage and not voice.for_gm:
        return ""
    story = summarise(events, voice, _pcs(report.view.fight)) if long else narrate(events, voice)
    first, *more = paginate((f"> {line}" for line in story.splitlines() if line), _RECALLED)
    quoted = [f"{verb} {bold(entry.label)}:", *first]
    if more:
        quoted.append("> …")
    return "\n".join([*quoted, narrate(entry.events, voice)]).strip()


def _starting_state(fight: Fight, newcomer: Fighter, voice: Voice) -> str:
    """Describe a newcomer's numbers. For the first fighter, also say how to change them."""
    now = state(fight, newcomer, voice.veils(newcomer.name))
    text = " · ".join([now.words, *now.numbers, escape(newcomer.sheet.weapon)])
    first = next(iter(fight.fighters), None) == newcomer.id
    return f"{text}. /fight edit changes any of it." if first else text


def _waiting(entry: Entry, view: View, for_gm: bool) -> str:
    place = view.waiting + (view.unseen if for_gm else 0)
    return (
        f"⏳ {bold(entry.label)} is number {place} in line, which is waiting for "
        f"{whose_answer(view.fight)}. A GM can /answer for anyone."
    )


def _first_steps(fight: Fight) -> str:
    has_rounds, steps = SYSTEMS[fight.system].has_rounds, []
    if not _pcs(fight):
        steps.append("Players: press **Join**, or use /join.")
    if "foes" not in fight.sides:
        then = ", then **Next** for round 1" if has_rounds else ""
        steps.append(f"GM: press **Add foes**, or use /fight add{then}.")
    elif has_rounds:
        steps.append("GM: press **Next** for round 1.")
    changed = [f"`{rule}:{value}`" for rule, value in fight.rules.changed.items()]
    rules = f"\nHouse rules: {', '.join(changed)}." if changed else ""
    return f"{' '.join(steps)}{rules}".strip()


def is_long(events: Sequence[Event]) -> bool:
    return len(events) >= _MANY_BLOWS and count_blows(events) >= _MANY_BLOWS
