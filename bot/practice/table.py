"""The practice table takes typed lines, and returns the real bot's messages."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any, Self

from msgspec import Struct
from simcord import Env, InteractionResult, ResponseMessage, SetupError
from simcord.backend.models import Message

from bot import clock
from bot.dice import parse_faces
from bot.hosting.client import Swordbreaker
from bot.hosting.settings import Settings
from bot.practice import forms, lines
from bot.practice.loaded_dice import LoadedDice
from bot.practice.posts import Post, Reader, controls
from bot.practice.server import Server
from bot.refusal import Refusal
from bot.rules.sheets.names import checked, find, fold, listed
from bot.services.fight import export
from bot.storage.database import StorageFailure
from bot.ui.fight.prompts import ANSWER
from bot.ui.kit.refusals import MARK, refusal

HELP = """\
`ann: /attack target:Orc` ann types a command. Leave `ann:` out to stay the same member.
`ann: click Next` presses a button, `choose LABEL` picks from a select, and \
`submit name:Mira` fills in a form.
`say Orc: AC 6, HD 1` posts an ordinary message, and `right-click Add to bestiary` reads it.
`dice 15 5` queues the next faces. `channel NAME` and `thread NAME` go elsewhere.
`wait 25h` moves the clock on, and `restart` restarts the bot.
Only `admin` has Manage Server. `/help` explains the game."""


class Result(Struct):
    ok: bool
    text: str
    rolled: list[int]
    fight: dict[str, Any] | None
    messages: list[Post]
    note: str
    """This is what the practice table says. It is not a message from the bot."""
    party: dict[str, Any] | None = None


class Table:
    def __init__(
        self, database_url: str, seed: int | None = None, files: Path | None = None
    ) -> None:
        self._settings = Settings(database_url=database_url)
        self._files = files
        self._stack = AsyncExitStack()
        self.forms: dict[int, InteractionResult] = {}
        self._busy = asyncio.Lock()
        self.dice = LoadedDice(seed)
        self.refused: set[tuple[int, str]] = set()
        """The channel and the text of each line that was refused since the last public reply."""

    async def __aenter__(self) -> Self:
        self.bot = self._new_bot()
        try:
            await self.bot.prepare()
        except BaseException as error:
            await self.bot.database.close()
            if isinstance(error, StorageFailure):
                raise Refusal(
                    f"{self.bot.database.address} is {error.trouble}: {error.detail}. Give "
                    "--database another file."
                ) from None
            raise
        self._stack.push_async_callback(self._stop_bot)
        self._stack.callback(clock.reset)
        env = Env(self.bot, settle_timeout=60)
        await env.start()
        self._stack.push_async_callback(env.shutdown)
        self.server = Server(env)
        self._reader = Reader(self.server, self._files)
        self.member, self.channel = self.server.member("gm"), self.server.channel("table")
        await self.server.env.settle()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    async def send(self, line: str, uploads: lines.Uploads | None = None) -> Result:
        result = await self._watch(lambda: self._do(line, uploads))
        if not result.ok:
            self.refused.add((self.channel.id, line))
        return result

    async def press(
        self, message: Message, control: str, values: list[str] | None = None
    ) -> Result:
        """Click a button of this message, or choose `values` in its select."""
        return await self._watch(lambda: self._press(message, control, values))

    async def right_click(self, message: Message, command: str) -> Result:
        return await self._watch(lambda: self._right_click(message, command))

    async def submit(
        self, typed: Mapping[str, str], uploads: lines.Uploads | None = None
    ) -> Result:
        return await self._watch(lambda: self._submit(typed, uploads))

    async def fight(self) -> dict[str, Any] | None:
        try:
            return await export.for_gm(self.bot.database, self.channel.id)
        except Refusal:
            # The stored fight is damaged. The bot says so itself, to whoever uses it.
            return None

    async def party(self) -> dict[str, Any] | None:
        try:
            parent_id = self.server.env.backend.get_channel(self.channel.id).parent_id
            return await export.party_for_gm(self.bot.database, self.channel.id, parent_id)
        except Refusal:
            return None

    async def suggest(self, line: str) -> tuple[str, list[dict[str, Any]]]:
        """Return the text typed so far in the line's last option, and the bot's suggestions."""
        speaker, text = lines.split_speaker(line)
        if not text.startswith("/"):
            return "", []
        async with self._busy:
            name, rest = lines.split_command(text, self.server.commands())
            member = self.server.member(speaker) if speaker else self.member
            options = {it["name"]: it for it in self.server.commands()[name].get("options", ())}
            typed = lines.split_options(rest, options)
            last = next(reversed(typed), "")
            filled = {key: it for key, it in typed.items() if options[key].get("autocomplete")}
            if last not in filled or f"{last}:" not in rest:
                return "", []
            value = filled.pop(last)
            return value, await member.autocomplete(self.channel, name, last, value, **filled)

    async def _watch(self, action: Callable[[], Awaitable[str]]) -> Result:
        """Run the action, and collect the messages that it posted or edited."""
        async with self._busy:
            self.dice.begin_line()
            channel = self.channel
            before = {it.id: _looks(it) for it in self.server.messages(channel)}
            try:
                ok, note = True, await action()
            except (Refusal, SetupError) as reason:
                ok, note = False, refusal(reason).content
            posts = []
            for message in self.server.messages(channel):
                was, looks = before.get(message.id), _looks(message)
                if was != looks:
                    posts.append(self._reader.read(message, edited=was is not None))
                    posts[-1].only_controls = was is not None and was[:-1] == looks[:-1]
            posts.sort(key=lambda post: post.edited)
            said = [post for post in posts if not post.only_controls]
            if not ok or any(post.private and post.text.startswith(MARK) for post in said):
                ok = False
                self.dice.take_back_line()
            elif not all(post.private for post in posts):
                self.refused.clear()
            text = "\n\n".join(filter(None, [*(post.whole for post in posts), note]))
            return Result(
                ok, text, self.dice.rolled, await self.fight(), posts, note, await self.party()
            )

    def _new_bot(self) -> Swordbreaker:
        return Swordbreaker(
            self._settings, self.dice, force_sync=True, tracker_pause=0, double_click=0
        )

    async def _stop_bot(self) -> None:
        await self.bot.dispatcher.workers.close()
        await self.bot.database.close()

    async def _do(self, line: str, uploads: lines.Uploads | None) -> str:
        speaker, text = lines.split_speaker(line.strip())
        if text.startswith("#") or line.lstrip().startswith("#"):
            return ""
        if speaker:
            self.member = self.server.member(speaker)
        if text.startswith("/"):
            commands = self.server.commands()
            name, rest = lines.split_command(text, commands)
            options = lines.read_options(commands[name], rest, self.server, uploads)
            return self._opened(await self.member.slash(self.channel, name, **options))
        word, _, rest = text.partition(" ")
        match word.lower():
            case "click" | "choose":
                return await self._press(*await self._labelled(rest.strip()))
            case "submit":
                return await self._submit(forms.read(self._form().modal or {}, rest), uploads)
            case "say":
                content, files = lines.read_post(self.server.with_mentions(rest), uploads)
                await self.member.send(self.channel, content, attachments=files)
                return f"{self.member.name} has posted a message."
            case "right-click":
                return await self._right_click(self._newest_message(), rest.strip())
            case "dice":
                self.dice.queue.extend(parse_faces(rest))
                return f"Queued dice: {' '.join(map(str, self.dice.queue)) or 'none'}."
            case "wait":
                clock.shift(lines.read_span(rest))
                await self.server.dispatch("clock_moved")
                return f"The clock has moved on by {rest.strip()}."
            case "channel":
                self.channel = self.server.channel(checked(rest.lstrip("# ")))
            case "thread":
                self.channel = self.server.thread(self.channel, checked(rest))
            case "restart":
                await self._stop_bot()
                self.bot = self._new_bot()
                await self.server.env.restart_bot(self.bot)
                return "The bot has restarted."
            case "help":
                return HELP
            case "":
                return ""
            case _:
                raise Refusal(
                    "A command begins with /, as in gm: /help. Type help for other lines."
                )
        await self.server.env.settle()
        return f"Now in #{self.channel.name}."

    async def _labelled(self, label: str) -> tuple[Message, str, list[str] | None]:
        """Find the newest button or select option with this label.

        An answer to the open question is also found by the word that `/answer` takes for it. Return
        the message, the control's id, and the values to choose if it is a select.
        """
        seen = [it for it in self.server.messages(self.channel) if it.visible_to(self.member.id)]
        question = (await self.fight() or {}).get("question")
        question = question or (await self.party() or {}).get("question")
        choices = [fold(choice) for choice in question["choices"]] if question else []
        place = str(choices.index(fold(label))) if fold(label) in choices else None
        for message in reversed(seen):
            answers = []
            for control in controls(message):
                custom_id = control.get("custom_id", "")
                if fold(control.get("label", "\0")) == fold(label):
                    return message, custom_id, None
                for option in control.get("options", ()):
                    if fold(option["label"]) == fold(label):
                        return message, custom_id, [option["value"]]
                if custom_id.startswith(ANSWER.address("")):
                    answers.append(custom_id)
            for custom_id in answers:
                if custom_id.split(":")[4:] == [place]:
                    return message, custom_id, None
            if answers:
                # Answer buttons in older messages belong to another question.
                place = None
        labels = {it["label"]: 0 for m in reversed(seen) for it in controls(m) if "label" in it}
        there = f"There is {listed(list(labels))}." if labels else "There are no buttons."
        raise Refusal(f"{self.member.name} sees nothing labelled “{label[:80]}”. {there}")

    async def _press(self, message: Message, control: str, values: list[str] | None) -> str:
        shown = ResponseMessage(self.server.env, message)
        if values is None:
            return self._opened(await self.member.click(shown, custom_id=control))
        return self._opened(await self.member.select(shown, values, custom_id=control))

    def _newest_message(self) -> Message:
        """Return the newest message of a member, or if there is none, the bot's newest one."""
        posted = self.server.all_messages(self.channel)
        seen = [message for message in posted if message.visible_to(self.member.id)]
        if not seen:
            raise Refusal("There is no message here. Post one first, as in say Orc: AC 6, HD 1.")
        return max(seen, key=lambda message: (not self.server.is_from_bot(message), message.id))

    async def _right_click(self, message: Message, command: str) -> str:
        names = self.server.message_commands()
        name = find(command or names[0], names, "message command")
        shown = ResponseMessage(self.server.env, message)
        return self._opened(await self.member.context_menu(self.channel, name, shown))

    def _opened(self, result: InteractionResult) -> str:
        if not result.modal:
            return ""
        self.forms[self.member.id] = result
        return forms.describe(result.modal)

    def _form(self) -> InteractionResult:
        if self.member.id not in self.forms:
            raise Refusal(f"{self.member.name} has no form open. Try click Join.")
        return self.forms[self.member.id]

    async def _submit(self, typed: Mapping[str, str], uploads: lines.Uploads | None) -> str:
        form = self._form()
        self.server.forget_deleted_source(form)
        await self.member.submit_modal(form, forms.fill(form.modal or {}, typed, uploads))
        del self.forms[self.member.id]
        return ""


def _looks(message: Message) -> tuple[object, ...]:
    return message.content, message.embeds, message.attachments, message.components
