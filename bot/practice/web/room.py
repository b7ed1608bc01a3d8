"""Let several browser tabs share one practice table. Each tab is one member in one channel."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass

from msgspec import Struct
from simcord import ChannelHandle, MemberActor

from bot.practice import lines
from bot.practice.posts import controls
from bot.practice.table import Result, Table
from bot.refusal import Refusal
from bot.ui.kit.refusals import MARK, refusal
from bot.ui.kit.text import escape

MOST_LINES = 1000

_TAKES_A_BLOCK = re.compile(r"(?:submit|say)\b|/.*\bstats:", re.S)
_OPENS_A_LINE = re.compile(rf"/|# |(?:{'|'.join(lines.WORDS)})(?: |$)")


@dataclass
class Tab:
    member: MemberActor
    channel: ChannelHandle


class Note(Struct):
    """The practice table says this to one member. The id gives its place among the messages."""

    id: int
    channel_id: int
    member_id: int
    text: str


class Room:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.notes: list[Note] = []
        self.causes: dict[int, tuple[str, str]] = {}
        """This maps a reply's id to the member who caused it and to what they typed or clicked."""
        self._home = table.channel
        self._lock = asyncio.Lock()

    def new_tab(self) -> Tab:
        return Tab(self.table.server.member("gm"), self._home)

    @asynccontextmanager
    async def turn_of(self, tab: Tab) -> AsyncIterator[None]:
        """Act as this tab's member, in its channel. Call the methods below only inside this block.

        The table has only one current member and channel, so the tabs must take turns.
        """
        async with self._lock:
            self.table.member, self.table.channel = tab.member, tab.channel
            try:
                yield
            except Refusal as reason:
                self._note(refusal(reason).content)
            finally:
                tab.member, tab.channel = self.table.member, self.table.channel

    async def switch_to(self, member: str, channel_id: str) -> None:
        table = self.table
        known = {str(number): channel for number, channel in table.server.channels.items()}
        table.channel = known.get(channel_id, table.channel)
        table.member = table.server.member(lines.member_name(member))
        await self._recall_tracker()

    async def play(self, text: str, uploads: lines.Uploads | None) -> list[tuple[str, Result]]:
        typed = _split_lines(text)
        if len(typed) > MOST_LINES:
            raise Refusal(f"That is {len(typed):,} lines. Send at most {MOST_LINES:,} at once.")
        played, refused = [], []
        for line in typed:
            said = lines.split_speaker(line)[1]
            result = await self._follow(said, self.table.send(line, uploads))
            await self._recall_tracker()
            played.append((line, result))
            if not result.ok:
                refused.append((self._current_tab(), result.text.removeprefix(MARK).strip()))
        # A refusal is private, and the tab may since have become another member or gone elsewhere.
        unseen = [
            f"{escape(at.member.name)}: {why}" for at, why in refused if at != self._current_tab()
        ]
        if unseen:
            self._note("\n".join([f"{MARK} Some of those lines were refused.", *unseen[:5]]))
        return played

    async def press(self, message_id: str, custom_id: str, values: list[str] | None) -> None:
        table = self.table
        for message in table.server.messages(table.channel):
            for control in controls(message) if str(message.id) == message_id else ():
                if control.get("custom_id") == custom_id:
                    options = control.get("options", ())
                    chosen = [it["label"] for it in options if it["value"] in (values or ())]
                    verb = f"choose {', '.join(chosen)}" if options else "click"
                    cause = f"{verb} {control.get('label', '')}".strip()
                    await self._follow(cause, table.press(message, custom_id, values))
                    return
        raise Refusal("That button is gone, so nothing changed.")

    async def right_click(self, message_id: str, command: str) -> None:
        table = self.table
        for message in table.server.all_messages(table.channel):
            if str(message.id) == message_id:
                await self._follow(command, table.right_click(message, command))
                return
        raise Refusal("That message is gone, so nothing changed.")

    async def submit(self, values: Mapping[str, str], uploads: lines.Uploads) -> None:
        await self._follow("submit", self.table.submit(values, uploads))

    def close_form(self) -> None:
        self.table.forms.pop(self.table.member.id, None)

    async def _follow(self, cause: str, action: Awaitable[Result]) -> Result:
        table, server = self.table, self.table.server
        since, forms = server.env.backend.snowflake(), dict(table.forms)
        result = await action
        fresh = (it for it in server.messages(table.channel) if it.id > since)
        if reply := next((it for it in fresh if it.interaction_metadata), None):
            self.causes[reply.id] = table.member.name, cause
        # The page itself shows an opened form, a posted message and a change of channel.
        opened = table.forms.get(table.member.id) not in (None, forms.get(table.member.id))
        shown = result.ok and cause.lower().startswith(("channel", "thread", "say"))
        if result.note and not opened and not shown:
            self._note(result.note)
        return result

    async def _recall_tracker(self) -> None:
        """Post the tracker again if the channel has a fight but no messages.

        That happens in a new run, because the database keeps its fights and simcord does not keep
        its messages.
        """
        table = self.table
        if not table.server.messages(table.channel) and await table.fight():
            await table.send("/fight show")

    def _current_tab(self) -> Tab:
        return Tab(self.table.member, self.table.channel)

    def _note(self, text: str) -> None:
        table = self.table
        number = table.server.env.backend.snowflake()
        self.notes.append(Note(number, table.channel.id, table.member.id, text))


def _split_lines(text: str) -> list[str]:
    """Split pasted text into lines. A block after `stats:`, `submit` or `say` stays in its line."""
    found: list[str] = []
    for line in map(str.strip, text.strip().splitlines()):
        last = lines.split_speaker(found[-1])[1] if found else ""
        if _TAKES_A_BLOCK.match(last) and not _OPENS_A_LINE.match(lines.split_speaker(line)[1]):
            found[-1] += f" {line}".rstrip() if last.startswith("/") else f"\\n{line}"
        elif line:
            found.append(line)
    return [re.sub(r"(?:\\n)+$", "", line) for line in found]
