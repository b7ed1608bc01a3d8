"""The reply to a command that changed a fight."""

from bot.rules import events as e
from bot.rules.fight import Fight, Fighter
from bot.rules.systems import SYSTEMS
from bot.services.documents import Entry
from bot.services.sitting import Report, View
from bot.ui.message import Button, File, Message, Panel, address
from bot.ui.narration import Voice, narrate
from bot.ui.prompts import answerers, prompt
from bot.ui.states import state
from bot.ui.summary import summary
from bot.ui.text import (
    CONTENT,
    DESCRIPTION,
    bold,
    clip,
    escape,
    length,
    mentions,
    paginate,
    plain,
)

_RECALLED = 700


def reply(report: Report, *, for_gm: bool = False) -> Message:
    view, fight = report.view, report.view.fight
    if fight.ended and report.entries[-1].kind != "undo":
        return summary(view)
    voice = Voice(fight, for_gm=for_gm)
    told = [_told(entry, report, voice, n > 0) for n, entry in enumerate(report.entries)]
    events = [event for entry in report.entries for event in entry.events]
    message = Message()
    if fight.question and _asks_anew(report):
        message = prompt(fight, view.id)
    elif any(isinstance(event, e.Decided) for event in events) and len(fight.sides_up) < 2:
        message.rows = [[Button("End the fight", address("end", view.id), "danger")]]
    if new_turn(report):
        players = [player for f in fight.takers(fight.turn) for player in fight.players(f)]
        if called := mentions(players):
            message.content = f"{called}, it is your turn.\n{message.content}".strip()
            message.pings = [*message.pings, *players]
    if report.notes:
        told[0] += f"\n-# {escape(' · '.join(report.notes))}"
    return fitted("\n\n".join(filter(None, told)), message)


def new_turn(report: Report) -> bool:
    return any(isinstance(event, e.TurnBegan) for it in report.entries for event in it.events)


def _asks_anew(report: Report) -> bool:
    entry = report.entries[-1]
    if entry.kind in ("undo", "redo"):
        return bool(entry.command)
    return entry.kind != "wait"


def _told(entry: Entry, report: Report, voice: Voice, waited: bool) -> str:
    if entry.kind == "wait":
        return _waiting(entry, report.view)
    if entry.backstage and not voice.for_gm:
        return ""
    voice = voice.at(entry.known or report.known)
    if entry.kind in ("undo", "redo"):
        verb = "↩️ Took back" if entry.kind == "undo" else "↪️ Restored"
        if not entry.command:
            return f"{verb} the waiting command {bold(entry.label)}."
        if not report.recalled:
            return f"{verb} {bold(entry.label)}.\n{narrate(entry.events, voice)}".strip()
        lines = filter(None, narrate(report.recalled, voice).splitlines())
        first, *more = paginate((f"> {line}" for line in lines), _RECALLED)
        quoted = [f"{verb} {bold(entry.label)}:", *first, *["> …"] * bool(more)]
        return "\n".join([*quoted, narrate(entry.events, voice)]).strip()
    story = narrate(entry.events, voice)
    if waited and entry.kind == "command" and entry.user:
        return f"-# From the line: {escape(entry.label)}\n{story}"
    fight = report.view.fight
    for event in entry.events:
        if isinstance(event, e.Began):
            return f"{story}\n{_first_steps(fight)}"
        if isinstance(event, e.Joined):
            everyone = [*fight.fighters.values(), *fight.hidden.values()]
            if newcomer := next((it for it in everyone if it.name == event.names[0]), None):
                return f"{story}\n-# {_outfit(fight, newcomer, voice)}"
    return story


def _outfit(fight: Fight, newcomer: Fighter, voice: Voice) -> str:
    """What the defaults came to."""
    now = state(fight, newcomer, voice.veils(newcomer.name))
    parts = [now.words, *now.numbers, escape(newcomer.sheet.weapon)]
    return f"{' · '.join(parts)}. /fight edit changes any of it."


def _waiting(entry: Entry, view: View) -> str:
    question = view.fight.question
    assert question
    return (
        f"⏳ {bold(entry.label)} is number {view.waiting} in line. It runs once "
        f"{mentions(answerers(view.fight, question))} has answered for {bold(question.fighter)}. "
        "A GM can /answer for anyone."
    )


def _first_steps(fight: Fight) -> str:
    steps = "Players: press **Join**, or use /join. GM: bring in foes with /fight add"
    steps += ", then press **Next** for round 1." if SYSTEMS[fight.system].has_rounds else "."
    kept = [f"`{rule}:{value}`" for rule, value in fight.rules.changed.items()]
    return f"{steps}\nHouse rules: {', '.join(kept)}." if kept else steps


def fitted(story: str, ending: Message) -> Message:
    """Put a story before a message's own text. One too long for that is shortened and attached."""
    whole = "\n\n".join(filter(None, (story, ending.content)))
    if length(whole) <= CONTENT:
        ending.content = whole or "Done."
    elif length(story) <= DESCRIPTION and not ending.content:
        ending.panel = Panel("", story)
    else:
        note = "-# … The whole of it is in the attached file."
        room = (CONTENT - length(ending.content) - length(note) - 10) // 2
        lines = story.splitlines()
        head, tail = paginate(lines, room)[0], paginate(reversed(lines[1:]), room)[0]
        shown = "\n".join([*head, note, *reversed(tail), "", ending.content])
        ending.content = clip(shown.strip(), CONTENT)
        ending.files.append(File("what-happened.txt", plain(story).encode()))
    return ending
