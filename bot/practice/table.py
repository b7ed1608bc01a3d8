"""The practice table: typed lines in, the real bot's messages out."""

import asyncio
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any, Self

from msgspec import Struct
from simcord import Env, InteractionResult, ResponseMessage, SetupError

from bot.dice import parse_faces
from bot.hosting.client import Swordbreaker
from bot.hosting.settings import Settings
from bot.practice import lines
from bot.practice.loaded_dice import LoadedDice
from bot.practice.posts import Post, Reader, controls
from bot.practice.server import Server
from bot.refusal import Refusal
from bot.rules.sheets.names import checked, fold, listed
from bot.services import export
from bot.storage.database import StorageFailure
from bot.ui.refusals import MARK, refusal

HELP = """\
`ann: /attack target:Orc` ann types a command. Leave `ann:` out to stay the same member.
`ann: click Next` presses a button, `choose LABEL` picks from a select, and \
`submit name:Mira` fills in a form.
`dice 15 5` queues the next faces. `channel NAME` and `thread NAME` go elsewhere.
`restart` restarts the bot. Only `admin` has Manage Server. `/help` explains the game."""


class Result(Struct):
    ok: bool
    text: str
    rolled: list[int]
    fight: dict[str, Any] | None
    messages: list[Post]
    note: str
    """What the table itself, not the bot, has to say."""


class Table:
    def __init__(
        self, database_url: str, seed: int | None = None, files: Path | None = None
    ) -> None:
        self._settings = Settings(database_url=database_url)
        self._files = files
        self._stack = AsyncExitStack()
        self._forms: dict[int, InteractionResult] = {}
        self._busy = asyncio.Lock()
        self.dice = LoadedDice(seed)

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
        self._stack.push_async_callback(lambda: self.bot.database.close())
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

    async def send(self, line: str) -> Result:
        async with self._busy:
            self.dice.begin_line()
            channel = self.channel
            before = {it.id: (it.content, it.embeds) for it in self.server.messages(channel)}
            try:
                ok, note = True, await self._do(line)
            except (Refusal, SetupError) as reason:
                ok, note = False, refusal(reason).content
            posts = [
                self._reader.read(it, edited=it.id in before)
                for it in self.server.messages(channel)
                if before.get(it.id) != (it.content, it.embeds)
            ]
            posts.sort(key=lambda post: post.edited)
            if not ok or any(post.private and post.text.startswith(MARK) for post in posts):
                ok = False
                self.dice.take_back_line()
            text = "\n\n".join(filter(None, [*(post.whole for post in posts), note]))
            return Result(ok, text, self.dice.rolled, await self.fight(), posts, note)

    async def fight(self) -> dict[str, Any] | None:
        return await export.for_gm(self.bot.database, self.channel.id)

    async def suggest(self, line: str) -> tuple[str, list[dict[str, Any]]]:
        """What is typed of the last option on a line, and the bot's autocomplete for it."""
        speaker, text = lines.split_speaker(line)
        async with self._busy:
            member = self.server.member(speaker) if speaker else self.member
            name, rest = lines.split_command(text, self.server.commands())
            options = {it["name"]: it for it in self.server.commands()[name].get("options", ())}
            typed = lines.split_options(rest, options)
            last = next(reversed(typed), "")
            filled = {key: it for key, it in typed.items() if options[key].get("autocomplete")}
            if last not in filled or f"{last}:" not in rest:
                return "", []
            value = filled.pop(last)
            return value, await member.autocomplete(self.channel, name, last, value, **filled)

    def _new_bot(self) -> Swordbreaker:
        return Swordbreaker(self._settings, self.dice, force_sync=True, tracker_pause=0)

    async def _do(self, line: str) -> str:
        speaker, text = lines.split_speaker(line.strip())
        if text.startswith("#") or line.lstrip().startswith("#"):
            return ""
        if speaker:
            self.member = self.server.member(speaker)
        if text.startswith("/"):
            commands = self.server.commands()
            name, rest = lines.split_command(text, commands)
            options = lines.read_options(commands[name], rest, self.server.member)
            return self._opened(await self.member.slash(self.channel, name, **options))
        word, _, rest = text.partition(" ")
        match word.lower():
            case "click" | "choose":
                return self._opened(await self._press(rest.strip()))
            case "submit":
                return await self._submit(rest)
            case "dice":
                self.dice.queue.extend(parse_faces(rest))
                return f"Queued dice: {' '.join(map(str, self.dice.queue)) or 'none'}."
            case "channel":
                self.channel = self.server.channel(checked(rest.lstrip("# ")))
            case "thread":
                self.channel = self.server.thread(self.channel, checked(rest))
            case "restart":
                await self.bot.database.close()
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

    async def _press(self, label: str) -> InteractionResult:
        """The newest button, or option of a select, with that label."""
        seen = [it for it in self.server.messages(self.channel) if it.visible_to(self.member.id)]
        for message in reversed(seen):
            shown = ResponseMessage(self.server.env, message)
            for control in controls(message):
                address = control["custom_id"]
                if fold(control.get("label", "\0")) == fold(label):
                    return await self.member.click(shown, custom_id=address)
                for option in control.get("options", ()):
                    if fold(option["label"]) == fold(label):
                        return await self.member.select(shown, [option["value"]], custom_id=address)
        labels = {it["label"]: 0 for m in reversed(seen) for it in controls(m) if "label" in it}
        there = f"There is {listed(list(labels))}." if labels else "There are no buttons."
        raise Refusal(f"{self.member.name} sees nothing labelled “{label[:80]}”. {there}")

    def _opened(self, result: InteractionResult) -> str:
        if not result.modal:
            return ""
        self._forms[self.member.id] = result
        boxes = [
            f"`{box['custom_id']}:` {box.get('value') or box['placeholder']}"
            for box in _boxes(result)
        ]
        how = "Fill in any of these, as in `submit name:Mira weapon:bow`."
        return "\n".join([f"**{result.modal['title']}.** {how}", *boxes])

    async def _submit(self, text: str) -> str:
        form = self._forms.get(self.member.id)
        if form is None:
            raise Refusal(f"{self.member.name} has no form open. Try click Join.")
        values = {box["custom_id"]: box.get("value") or "" for box in _boxes(form)}
        await self.member.submit_modal(form, values | lines.split_options(text, list(values)))
        del self._forms[self.member.id]
        return ""


def _boxes(form: InteractionResult) -> list[dict[str, Any]]:
    return [label["component"] for label in (form.modal or {})["components"]]
