"""Have a released commit write a database, and record what that commit makes of it.

    python scripts/fixture.py 80f10a5 tests/storage/fixtures/format-2

The folder's `lines.txt` is played at that commit's practice table. Beside it go the database, the
exports that the lines keep, and `golden.json`, which tests/storage/test_old_databases.py reads.

The imports from `bot` stand inside the functions, because they name the modules of 80f10a5 and not
those of this checkout. For a later release, change them to that release's.
"""

# ruff: noqa: I001

import asyncio
import copy
import io
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import Any

import msgspec

Facts = dict[str, Any]

# What each walk does, in order, and which of a question's choices it takes.
WALKS = {
    "back": (("undo", "redo", "answer"), 0),
    "on": (("answer", "undo", "redo"), -1),
    "forward": (("redo", "answer", "undo"), 1),
}
# What is typed into any form that has a box of that name.
TYPED = {"name": "Newcomer", "area": "loft", "blocks": "Wolf: AC 7, HD 2+2, Att bite (1d6)"}


def run_at(commit: str, folder: Path) -> None:
    """Run this script again, with that commit's `bot` in place of ours."""
    root = Path(__file__).parent.parent
    archive = subprocess.run(
        ["git", "archive", commit], cwd=root, stdout=subprocess.PIPE, check=True
    )
    with tempfile.TemporaryDirectory() as unpacked:
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
            tar.extractall(unpacked, filter="data")
        script = str(Path(__file__).resolve())
        command = [sys.executable, script, commit, str(folder.resolve()), "unpacked"]
        environment = os.environ | {"PYTHONPATH": unpacked}
        sys.exit(subprocess.run(command, cwd=unpacked, env=environment).returncode)


async def write(commit: str, folder: Path) -> None:
    """Write the database and `golden.json`."""
    from bot import clock
    from bot.practice.table import Table
    from bot.rules.questions import KINDS
    from bot.services.abilities import SavedAbility
    from bot.services.documents import Entry, Record, SavedSheet

    played, kept = Path("played.db"), folder / "swordbreaker.db"
    async with Table(f"sqlite:///{played}", seed=1, files=Path.cwd()) as table:
        ids, controls = await play_lines(table, folder)
        kept.unlink(missing_ok=True)
        with closing(sqlite3.connect(played)) as connection:
            connection.execute("VACUUM INTO ?", [str(kept)])
        guild, now, verbs = table.server.guild.id, clock.now(), sorted(table.bot.desk.clicks)
        clicks = [await record_click(table, alike, kept, played) for alike in controls.values()]
    documents = [Record, Entry, SavedSheet, SavedAbility]
    _, shapes = msgspec.json.schema_components(documents, ref_template="{name}")
    golden = {
        "commit": commit,
        "guild": guild,
        "time": now,
        "questions": list(KINDS),
        "verbs": verbs,
        "shapes": {name: shape.get("properties", {}) for name, shape in shapes.items()},
        "channels": {
            name: await record_walks(kept, guild, channel)
            for name, channel in ids.items()
            if not name.startswith("buttons")
        },
        "clicks": list(filter(None, clicks)),
    }
    (folder / "golden.json").write_text(laid_out(golden) + "\n", encoding="utf-8")


async def play_lines(table: Any, folder: Path) -> tuple[dict[str, int], dict[str, list[Facts]]]:
    """Return each channel's id, and the controls that were posted, grouped by their kind."""
    ids, controls = {}, defaultdict(list)
    for line in (folder / "lines.txt").read_text(encoding="utf-8").splitlines():
        if not line or line.startswith("#"):
            continue
        typed, _, keep = line.removeprefix("refused ").partition(" > ")
        result = await table.send(typed.replace(" file:", f" file:{folder}/"))
        if result.ok == line.startswith("refused "):
            sys.exit(f"#{table.channel.name}: {line}\n{result.text}")
        if keep:
            shutil.copy(result.messages[0].files[0], folder / keep)
        if not line.startswith("channel "):
            ids[table.channel.name] = table.channel.id
        for posted in posted_controls(table):
            # Two controls are of one kind if their custom ids differ only in numbers and keys.
            custom_id = (posted.get("form") or posted["control"])["custom_id"]
            alike = controls[re.sub(r"[^:]*\d[^:]*", "#", custom_id)]
            if not any(posted | {"member": other["member"]} == other for other in alike):
                alike.append(copy.deepcopy(posted))
    return ids, controls


def posted_controls(table: Any) -> list[Facts]:
    """Return the channel's buttons, selects and open form, with what their handlers may read."""
    found = []
    for message in table.server.messages(table.channel):
        files = [file for file in message.attachments if not file["filename"].endswith(".png")]
        context = {
            "content": message.content[:100],
            # Only the embed of a refused form is read back.
            "embeds": message.embeds if message.content.startswith("⛔") else [],
            "files": {file["filename"]: table.server.download(file).decode() for file in files},
        }
        for row in message.components:
            for control in row["components"]:
                first = {"options": control["options"][:1]} if "options" in control else {}
                found.append({"control": control | first, **context})
    form = table.forms.get(table.member.id)
    if form and form._interaction.channel_id == table.channel.id:
        found.append({"form": form.modal})
    return [{"channel": table.channel.name, "member": table.member.name, **each} for each in found]


async def record_click(table: Any, alike: list[Facts], kept: Path, played: Path) -> Facts | None:
    """Find the newest of these controls that still works, if any does, and record what it does."""
    for posted in reversed(alike):
        restore(kept, played)
        before = await table.send(f"channel {posted['channel']}")
        after = await click(table, posted)
        if after.ok:
            known: Facts = {}
            changes(known, before.fight)
            shown = [post.private for post in after.messages if not post.edited][:1]
            outcome = {"private": shown, "dice": after.rolled, "then": changes(known, after.fight)}
            return posted | outcome
    return None


def restore(source: Path, target: Path) -> None:
    """Copy one database over another, which a bot may have open."""
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


async def click(table: Any, posted: Facts) -> Any:
    """Put a recorded control in the table's channel, and use it. The tests call this too."""
    if form := posted.get("form"):
        # simcord submits only a form that it has seen opened, so one is opened and exchanged.
        await table.send(f"{posted['member']}: /bestiary paste")
        table.forms[table.member.id]._interaction.modal = form
        return await table.submit(TYPED)
    await table.send(f"{posted['member']}:")
    backend, channel, control = table.server.env.backend, table.channel.id, posted["control"]
    message = backend.create_message(
        channel,
        backend.bot_user.id,
        posted["content"],
        embeds=posted["embeds"],
        components=[{"type": 1, "components": [control]}],
        attachments=[
            backend.cdn.store_attachment(backend.snowflake(), channel, name, text.encode(), None)
            for name, text in posted["files"].items()
        ],
    )
    values = [option["value"] for option in control.get("options", ())]
    return await table.press(message, control["custom_id"], values or None)


async def record_walks(file: Path, guild: int, channel: int) -> Facts:
    """Return how a channel stands, and the steps of each walk that differs from the others."""
    walks = {name: await Walk(file, guild, channel).take(name) for name in WALKS}
    start = walks["back"][0]
    walks = {name: steps[1:] for name, steps in walks.items()}
    if walks["forward"][0]["do"] != "redo":
        del walks["forward"]
    if walks["on"] == walks["back"]:
        del walks["on"]
    return {"id": channel, "stands": start["then"], "party": start["party"], "walks": walks}


class Walk:
    """Steps through one channel's fight and party, in a copy of the database."""

    def __init__(self, file: Path, guild: int, channel: int) -> None:
        from bot.practice.loaded_dice import LoadedDice
        from bot.services.caller import Caller
        from bot.storage.database import Database

        self.database = Database(f"sqlite:///{shutil.copy(file, tempfile.mkdtemp(dir='.'))}")
        self.caller = Caller(1, guild, channel, manages_server=True, reaches_party=True)
        self.dice = LoadedDice(channel)
        self.current: Facts | None = None
        self.known_fight: Facts = {}
        self.known_party: Facts = {}
        self.steps: list[Facts] = []

    async def take(self, walk: str) -> list[Facts]:
        """Return the walk's steps. The first is the state before anything is done."""
        stages, pick = WALKS[walk]
        await self.note({})
        for stage in stages:
            await (self.answer_all(pick) if stage == "answer" else self.repeat(stage))
        await self.database.close()
        return self.steps

    async def repeat(self, command: str) -> None:
        """Undo or redo until that is refused."""
        from bot.refusal import Refusal
        from bot.services import history

        while True:
            try:
                await getattr(history, command)(self.database, self.caller)
            except Refusal as refusal:
                self.steps.append({"do": f"no {command}"})
                if f"nothing to {command}" not in str(refusal):
                    self.steps[-1]["because"] = str(refusal)
                return
            await self.note({"do": command})

    async def answer_all(self, pick: int) -> None:
        """Answer each question with its choice number `pick`. An ended fight is reopened first."""
        from bot.services import history, play

        if self.current is None:
            await history.undo(self.database, self.caller)
            await self.note({"do": "undo"})
        while self.current and self.current["question"]:
            choice = self.current["question"]["choices"][pick]
            self.dice.begin_line()
            await play.answer(self.database, self.dice, self.caller, choice)
            await self.note({"do": "answer", "choice": choice, "dice": self.dice.rolled})

    async def note(self, step: Facts) -> None:
        """Add the step, with what it has changed in the fight and in the party."""
        from bot.services import export

        fight = await export.for_gm(self.database, self.caller.channel_id)
        party = await export.party_for_gm(self.database, self.caller.channel_id, None)
        self.current = fight or party
        news = {"then": changes(self.known_fight, fight), "party": changes(self.known_party, party)}
        self.steps.append(step | news)


def changes(known: Facts, facts: Facts | None) -> Facts | None:
    """Return what differs from `known`, under `fight` and each fighter's name, and update it.

    The result is None if there is no such fight or party.
    """
    if facts is None:
        return None
    fighters = {fighter["name"]: fighter for fighter in facts["fighters"]}
    fight = {key: value for key, value in facts.items() if key not in ("format", "state")}
    news = {}
    for name, now in ({"fight": fight | {"fighters": list(fighters)}} | fighters).items():
        was = known.get(name, {})
        if changed := {key: now[key] for key in now if key not in was or was[key] != now[key]}:
            news[name] = changed
        known[name] = now
    return news


def laid_out(value: Any, key: str = "", depth: int = 0) -> str:
    """Write JSON with a line for each step, each click and each shape."""
    inner = "\n" + " " * (depth + 1)
    if isinstance(value, list) and key in (*WALKS, "clicks"):
        return f"[{','.join(inner + laid_out(step, depth=depth + 1) for step in value)}]"
    if depth == 0 or key in ("shapes", "channels", "walks") or (depth == 2 and "walks" in value):
        lines = (f'{inner}"{name}":{laid_out(value[name], name, depth + 1)}' for name in value)
        return f"{{{','.join(lines)}}}"
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


if __name__ == "__main__":
    match sys.argv[1:]:
        case [commit, folder]:
            run_at(commit, Path(folder))
        case [commit, folder, "unpacked"]:
            import bot

            assert Path(bot.__file__).resolve().is_relative_to(Path.cwd()), "the wrong `bot`"
            asyncio.run(write(commit, Path(folder)))
        case _:
            sys.exit(__doc__)
