"""Builds the messages that answer a command: its story, its buttons, and whom it pings."""

from collections.abc import Sequence

from bot.rules import events as e
from bot.rules.events import Event
from bot.rules.fight import Fight
from bot.rules.tactics import auto
from bot.services.session.sessions import Report
from bot.ui.fight.event_buttons import buttons_for
from bot.ui.fight.prompts import prompt
from bot.ui.fight.story import is_long, story_of
from bot.ui.fight.summary import summary
from bot.ui.kit.message import Button, Control, File, Message, Panel, Row, rows_of
from bot.ui.kit.text import (
    CONTENT,
    DESCRIPTION,
    bold,
    clip,
    escape,
    length,
    mentioned,
    mentions,
    paginate,
    plain,
)
from bot.ui.narration import Voice

ALL_DICE = Control("dice")

MOST_MESSAGES, MOST_BUTTONS = 10, 20

_DICE_PAGE = 3000
_ATTACHED = "-# … The whole of it is in the attached file."


def messages(
    report: Report, *, for_gm: bool = False, by: int = 0, buttons: Sequence[Button] = ()
) -> list[Message]:
    """Word a report as messages. There is usually only one.

    `by` is the member who gave the command or the answer. `buttons` are shown together with those
    that the report's events offer, up to 20 in all.
    """
    view, fight = report.view, report.view.fight
    if fight.ended and report.entries[-1].kind != "undo":
        return [summary(view, buttons)]
    voice, ending = Voice(fight, for_gm=for_gm), _ending(report, by)
    offered = [*buttons_for(_events(report, for_gm), view, voice), *buttons]
    rows = rows_of(list({button.address: button for button in offered}.values())[:MOST_BUTTONS])
    short = any(is_long(entry.events) for entry in report.entries)
    story = story_of(report, voice, short=short)
    # Only a mention that pings is sure to show as a name.
    named = mentioned(story)
    if short:
        return _shortened(report, voice, story, rows, ending)
    if length(story) + length(ending.content) + 2 > CONTENT:
        return _shortened(report, voice, story_of(report, voice, short=True), rows, ending)
    if rows and asks(report):
        # A question's message loses all its buttons when it is answered, so these stand apart.
        return [fitted(story, Message(rows=rows, pings=named)), ending]
    ending.rows += rows
    ending.pings = [*ending.pings, *named]
    return [fitted(story, ending)]


def _shortened(
    report: Report, voice: Voice, story: str, rows: list[Row], ending: Message
) -> list[Message]:
    """Spread a summarised story over messages, with a button or a file for the full story."""
    view, lines = report.view, _lines(story)
    # A question gets a message of its own, because that message will lose its buttons.
    if not asks(report) and ending.content:
        lines += ["", ending.content]
    texts = ["\n".join(page).strip() for page in paginate(lines, CONTENT - 50)]
    pages = [Message(text, pings=mentioned(text)) for text in texts]
    shown, left_out = pages[:MOST_MESSAGES], pages[MOST_MESSAGES:]
    last = shown[-1]
    if left_out:
        last.content += f"\n{_ATTACHED}"
        last.files, last.rows = [_in_full(report, voice)], rows
    else:
        first = view.version - len(report.entries) + 1
        last.rows = [[ALL_DICE.button("All the dice", view.id, first, view.version, 1)], *rows]
    if asks(report) or (left_out and ending.content):
        return [*shown, ending]
    last.content = last.content or "Done."
    return shown


def reply(report: Report, *, for_gm: bool = False) -> Message:
    """Word a report as a single message, with a file for any text that does not fit."""
    *before, last = messages(report, for_gm=for_gm)
    if not before:
        return last
    story = "\n".join(message.content for message in before)
    if length(last.content) > CONTENT // 2:
        story, last.content = f"{story}\n{last.content}", ""
    last = fitted(story, last)
    last.files = [_in_full(report, Voice(report.view.fight, for_gm=for_gm))]
    return last


def dice_page(report: Report, first: int, page: int, *, for_gm: bool) -> Message:
    """Make a page of the reply to **All the dice**.

    `first` is the number of the report's first entry in the history.
    """
    story = story_of(report, Voice(report.view.fight, for_gm=for_gm), short=False)
    pages = paginate(_lines(story), _DICE_PAGE)
    page, last = min(page, len(pages)), first + len(report.entries) - 1
    footer = f"page {page} of {len(pages)}" if len(pages) > 1 else ""
    turns = ALL_DICE.page_buttons(page, len(pages), report.view.id, first, last)
    panel = Panel("All the dice", "\n".join(pages[page - 1]).strip(), footer)
    return Message(panel=panel, rows=rows_of(turns), private=True)


def renumbered(report: Report) -> Message | None:
    """Tell the GM which fighters were renumbered as they came out of hiding, if any were."""
    events = (event for entry in report.entries for event in entry.events)
    reveals = (event for event in events if isinstance(event, e.Revealed))
    pairs = [pair for event in reveals for pair in zip(event.formerly, event.names, strict=False)]
    changes = [f"{escape(old)} is now {bold(new)}" for old, new in pairs if old != new]
    if not changes:
        return None
    text = (
        f"So that no gap shows, {', '.join(changes[:10])}. /fight show lists who is still hidden."
    )
    return Message(text, private=True)


def new_turn(report: Report) -> bool:
    return any(isinstance(event, e.TurnBegan) for entry in report.entries for event in entry.events)


def asks(report: Report) -> bool:
    """Say whether the last message of the reply asks the open question."""
    entry = report.entries[-1]
    asked_now = bool(entry.command) if entry.kind in ("undo", "redo") else entry.kind != "wait"
    return asked_now and report.view.fight.question is not None


def _events(report: Report, for_gm: bool) -> list[Event]:
    """List the events that the reader may know of, including those that a redo restored."""
    visible = (entry for entry in report.entries if for_gm or not entry.backstage)
    events = [event for entry in visible for event in entry.events]
    if report.entries[0].kind == "redo" and (for_gm or not report.backstage):
        events += report.recalled
    return events


def _ending(report: Report, by: int) -> Message:
    """Make the end of a reply, which says who must do what next."""
    view, fight = report.view, report.view.fight
    # Someone who plays solo needs no ping about their own command.
    alone = by if (fight.rules.npcs, fight.rules.pass_) == ("auto", "auto") else 0
    decided = any(isinstance(event, e.Decided) for event in _events(report, for_gm=True))
    message = Message()
    if asks(report):
        message = prompt(fight, view.id)
    elif decided and len(fight.sides_up) < 2:
        return message
    if new_turn(report) and (
        called := [user for user in _members_to_ping(fight) if user not in (0, alone)]
    ):
        message.content = f"{mentions(called)}, it is your turn.\n{message.content}".strip()
        message.pings = [*message.pings, *called]
    message.pings = [member for member in message.pings if member != alone]
    return message


def _members_to_ping(fight: Fight) -> list[int]:
    """List the members whose turn it is. If nobody can act, list those who can pass the turn."""
    if auto.plays_itself(fight):
        return []
    fighters = fight.waited_for or fight.takers(fight.turn)
    return [member for fighter in fighters for member in fight.players(fighter) or fight.gms]


def _in_full(report: Report, voice: Voice) -> File:
    return File("what-happened.txt", plain(story_of(report, voice, short=False)).encode())


def _lines(story: str) -> list[str]:
    """Split a story into lines. A line that is too long for a message is broken between words."""
    return [
        " ".join(words)
        for line in story.split("\n")
        for words in paginate(line.split(" "), CONTENT - 100)
    ]


def fitted(story: str, ending: Message) -> Message:
    """Put a story in front of a message's own text.

    A story that is too long for that goes into a panel, or is shortened and attached as a file.
    """
    whole = "\n\n".join(filter(None, (story, ending.content)))
    if length(whole) <= CONTENT:
        ending.content = whole or "Done."
    elif length(story) <= DESCRIPTION and not ending.content:
        ending.panel = Panel("", story)
    else:
        first = paginate(story.splitlines(), CONTENT - length(ending.content) - 60)[0]
        ending.content = clip("\n".join([*first, _ATTACHED, "", ending.content]).strip(), CONTENT)
        ending.files.append(File("what-happened.txt", plain(story).encode()))
    return ending
