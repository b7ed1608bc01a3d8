"""A practice table for tests, which also plays scripts with expectations in them.

A script is what `swordbreaker play` reads, plus these lines:

    refused LINE                 it must be refused privately, and change no fight, party or sheet
    expect NAME: key=value, …    NAME is a fighter, `fight` or `question`; lists join with +
    expect party NAME: key=value, …   the same for a member of the channel's party
    expect party: key=value, …   the same for the party itself
    expect no question | expect no fight
    expect said TEXT | expect unsaid TEXT   of the last reply, in any letter case
    says TEXT | never TEXT       the last reply has, or lacks, this text
"""

import json

import pytest
from sqlalchemy import text

from bot.practice.table import Table
from bot.services import worker
from bot.ui.kit.refusals import APOLOGY
from bot.ui.kit.text import plain


class ScriptedTable(Table):
    last = None

    async def play(self, script):
        for line in filter(None, map(str.strip, script.splitlines())):
            verb, _, rest = line.partition(" ")
            if verb == "expect":
                assert not self.dice.queue, line
                await self._expect(rest)
            elif verb in ("says", "never"):
                assert (rest in plain(self._said)) == (verb == "says"), (line, self._said)
            elif verb == "refused":
                before, self.last = await self._state(), await self.send(rest)
                assert not self.last.ok, line
                assert APOLOGY not in self.last.text, line
                for part, after in (await self._state()).items():
                    assert after == before[part], f"{line} changed the {part}"
                assert all(post.private for post in self.last.messages), line
            elif verb != "#":
                self.last = await self.send(line)
                assert self.last.ok, (line, self.last.text)
        return self.last

    @property
    def _said(self):
        """Return the last reply without the attachments' folder, whose name may hold any number."""
        return self.last.text.replace(str(self._files), "")

    async def _state(self):
        """Return all that a refused line must leave as it is."""
        async with self.bot.database.read() as connection:
            sheets = await connection.execute(text("SELECT * FROM sheets ORDER BY id"))
            # Any command raises a version, even one that the readable facts do not show.
            versions = await connection.execute(text("SELECT id, version FROM fights ORDER BY id"))
            stored = {"saved sheets": sheets.all(), "history": versions.all()}
        return {"fight": await self.fight(), "party": await self.party(), **stored}

    async def _expect(self, claim):
        word, _, rest = claim.partition(" ")
        if word in ("said", "unsaid"):
            said = self._said
            spellings = (said.replace("*", ""), plain(said))
            found = any(rest.casefold() in spelling.casefold() for spelling in spellings)
            assert found == (word == "said"), (claim, said)
        elif word in ("party", "party:"):
            assert self.last.party is not None, claim
            expect(rest if word == "party" else f"fight: {rest}", self.last.party)
        else:
            expect(claim, await self.fight())

    async def offered(self, line):
        return [choice["name"] for choice in (await self.suggest(line))[1]]

    @property
    def attached(self):
        with open(self.last.messages[0].files[0], "rb") as file:
            return file.read()

    @property
    def trackers(self):
        public = (m for m in self.server.messages(self.channel) if not m.is_ephemeral)
        return [m for m in public if m.embeds and " rules" in str(m.embeds[0].get("footer"))]


def expect(claim, fight):
    if claim in ("no fight", "no question"):
        assert (fight if claim == "no fight" else fight["question"]) is None, claim
        return
    name, _, pairs = claim.partition(": ")
    subjects = {it["name"]: it for it in fight["fighters"]}
    subject = (subjects | {"fight": fight, "question": fight.get("question")})[name]
    for key, _, wanted in (pair.partition("=") for pair in pairs.split(", ")):
        found = spell(subject[key])
        assert found == "+".join(sorted(wanted.split("+"))) or found == wanted, (claim, found)


def spell(value):
    if isinstance(value, list):
        return "+".join(sorted(map(spell, value)))
    return value if isinstance(value, str) else json.dumps(value)


@pytest.fixture(scope="session")
def warm_pools():
    """Worker processes that no table is using. Starting one takes a second or two."""
    pools = []
    yield pools
    for pool in pools:
        pool.stop()
        pool.join()


@pytest.fixture
def shared_workers(warm_pools, monkeypatch):
    """Pass the real worker processes on from test to test. test_worker.py tests their lives."""
    open_new = worker._open_pool

    async def keep(pool):
        if pool.active:
            warm_pools.append(pool)

    monkeypatch.setattr(
        worker, "_open_pool", lambda: warm_pools.pop() if warm_pools else open_new()
    )
    monkeypatch.setattr(worker, "_close_pool", keep)


@pytest.fixture
async def table(database_url, tmp_path, shared_workers):
    async with ScriptedTable(database_url, seed=1, files=tmp_path) as table:
        yield table
        assert not table.server.env.errors
