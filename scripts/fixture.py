"""Have a released commit write a database, and record what that commit makes of it.

    python scripts/fixture.py c923fe7 tests/storage/fixtures/format-1

The folder's `lines.txt` is played at that commit's practice table. Beside it go the database, the
exports that the lines keep, and `golden.json`, which tests/storage/test_old_databases.py reads.
"""

import asyncio
import io
import json
import os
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
    from bot.services.documents import Entry, Record, SavedSheet

    from bot.rules.questions import STANDING_ANSWERS

    played, kept = Path("played.db"), folder / "swordbreaker.db"
    guild, ids, pasts = await play_lines(folder, played)
    kept.unlink(missing_ok=True)
    with closing(sqlite3.connect(played)) as connection:
        connection.execute("VACUUM INTO ?", [str(kept)])
    channels = {}
    for name, past in pasts.items():
        walks = {walk: await Walk(kept, guild, ids[name], past).take(walk) for walk in WALKS}
        if walks["forward"][0]["do"] != "redo":
            del walks["forward"]
        if walks["on"] == walks["back"]:
            del walks["on"]
        channels[name] = {"id": ids[name], "stands": changes({}, past[-1]), "walks": walks}
    _, shapes = msgspec.json.schema_components([Record, Entry, SavedSheet], ref_template="{name}")
    golden = {
        "commit": commit,
        "guild": guild,
        "questions": list(STANDING_ANSWERS),
        "shapes": {name: shape.get("properties", {}) for name, shape in shapes.items()},
        "channels": channels,
    }
    (folder / "golden.json").write_text(laid_out(golden) + "\n", encoding="utf-8")


async def play_lines(
    folder: Path, file: Path
) -> tuple[int, dict[str, int], dict[str, list[Facts | None]]]:
    """Returns the server's id, and each channel's id and facts after every line."""
    from bot.practice.table import Table

    ids, pasts = {}, defaultdict(list)
    async with Table(f"sqlite:///{file}", seed=1, files=Path.cwd()) as table:
        for line in (folder / "lines.txt").read_text(encoding="utf-8").splitlines():
            if not line or line.startswith("#"):
                continue
            typed, _, keep = line.partition(" > ")
            result = await table.send(typed)
            if not result.ok:
                sys.exit(f"#{table.channel.name}: {line}\n{result.text}")
            if keep:
                shutil.copy(result.messages[0].files[0], folder / keep)
            elif not line.startswith("channel "):
                name = str(table.channel.name)
                ids[name] = table.channel.id
                pasts[name].append(result.fight)
        return table.server.guild.id, ids, pasts


class Walk:
    """Steps through one channel's fight, in a copy of the database."""

    def __init__(self, file: Path, guild: int, channel: int, past: list[Facts | None]) -> None:
        from bot.practice.loaded_dice import LoadedDice
        from bot.services.caller import Caller
        from bot.storage.database import Database

        self.database = Database(f"sqlite:///{shutil.copy(file, tempfile.mkdtemp(dir='.'))}")
        self.caller = Caller(1, guild, channel, manages_server=True)
        self.dice = LoadedDice(channel)
        self.past = past
        self.trail = [past[-1]]
        self.known: Facts = {}
        self.steps: list[Facts] = []
        changes(self.known, past[-1])

    async def take(self, walk: str) -> list[Facts]:
        stages, pick = WALKS[walk]
        try:
            for stage in stages:
                await (self.answer_all(pick) if stage == "answer" else self.repeat(stage))
        except KeyError:
            self.retrace()
        await self.database.close()
        return self.steps

    async def repeat(self, command: str) -> None:
        from bot.refusal import Refusal
        from bot.services import history

        while True:
            try:
                await getattr(history, command)(self.database, self.caller)
            except Refusal as refusal:
                assert f"nothing to {command}" in str(refusal), refusal
                self.steps.append({"do": f"no {command}"})
                return
            await self.note({"do": command})

    async def answer_all(self, pick: int) -> None:
        from bot.services import history, play

        if self.trail[-1] is None:
            await history.undo(self.database, self.caller)
            await self.note({"do": "undo"})
        while (facts := self.trail[-1]) and facts["question"]:
            # What a stun does is the business of the version that deals it.
            choice = [it for it in facts["question"]["choices"] if it != "stun"][pick]
            self.dice.begin_line()
            await play.answer(self.database, self.dice, self.caller, choice)
            await self.note({"do": "answer", "choice": choice, "dice": self.dice.rolled})

    def retrace(self) -> None:
        """/undo has crashed. The right results are the states that the lines went through."""
        for facts in reversed(self.past[: self.past.index(self.trail[-1])]):
            self.record({"do": "undo", "crashed": True}, facts)
        self.steps.append({"do": "no undo"})
        for facts in self.past[1:]:
            self.record({"do": "redo"}, facts)
        self.steps.append({"do": "no redo"})

    async def note(self, step: Facts) -> None:
        from bot.services import export

        self.record(step, await export.for_gm(self.database, self.caller.channel_id))

    def record(self, step: Facts, facts: Facts | None) -> None:
        self.trail.append(facts)
        self.steps.append(step | {"then": changes(self.known, facts)})


def changes(known: Facts, facts: Facts | None) -> Facts | None:
    """What is news, under `fight` and each fighter's name. None for a fight that is over."""
    if facts is None:
        return None
    fighters = {fighter["name"]: fighter for fighter in facts["fighters"]}
    fight = {key: value for key, value in facts.items() if key not in ("format", "state")}
    news = {}
    for name, now in ({"fight": fight | {"fighters": list(fighters)}} | fighters).items():
        was = known.get(name, {})
        if changed := {key: it for key, it in now.items() if key not in was or was[key] != it}:
            news[name] = changed
        known[name] = now
    return news


def laid_out(value: Any, key: str = "", depth: int = 0) -> str:
    """JSON with a line for each step and each shape."""
    inner = "\n" + " " * (depth + 1)
    if isinstance(value, list) and key in WALKS:
        return f"[{','.join(inner + laid_out(step, depth=depth + 1) for step in value)}]"
    if depth == 0 or key in ("shapes", "channels", "walks") or (depth == 2 and "walks" in value):
        lines = (f'{inner}"{name}":{laid_out(it, name, depth + 1)}' for name, it in value.items())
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
