"""The log is the same however it is cut into stretches, and never reads more than one."""

import json

import pytest
from sqlalchemy import select, update

from bot.services.session import log
from bot.storage.queries import fights
from bot.storage.tables import entries
from bot.ui.fight import log as pages
from bot.ui.kit.text import plain

STORY = """
    gm: /fight start system:armor title:The ford
    ann: /join name:Mira
    gm: /fight add name:Orc wounds:9
    gm: /fight add name:Lurker hidden:true
    ann: /attack target:Orc rolls:6 6
    gm: /condition target:Orc name:muddy
    gm: /undo
    gm: /condition target:Orc name:wet
    ann: /answer choice:advantage note:the high ground
    gm: /condition target:Orc name:cold
    gm: /condition target:Orc name:cross
    gm: /undo
    gm: /undo
    gm: /undo
    gm: /undo
    gm: /redo
    gm: /redo
    gm: /condition target:Mira name:smug
"""


def shown(table):
    return table.last.messages[0].panel.partition("\n")[2]


async def walk(table, button):
    seen = [shown(table)]
    while f"[{button}]" in table.last.text:
        await table.play(f"ann: click {button}")
        seen.append(shown(table))
    return seen


def lines(texts):
    return [line.strip() for text in texts for line in text.splitlines() if line.strip()]


@pytest.mark.parametrize(("limit", "size"), [("STRETCH", 5), ("_CHARACTERS", 900)])
async def test_a_long_log_tells_the_same_in_stretches(table, monkeypatch, limit, size):
    await table.play(f"{STORY}\nann: /fight log\nsays page 1 of 1\nnever Lurker")
    file, whole = table.attached, lines([shown(table)])
    assert [plain(line) for line in whole if "Undone" in line] == ["↩️ Undone: /condition (Orc)"] * 2
    monkeypatch.setattr(log, limit, size)
    monkeypatch.setattr(pages, "_PAGE", 150)
    await table.play("ann: /fight log\nsays a long log")
    assert not table.last.messages[0].files
    assert lines(reversed(await walk(table, "Earlier"))) == whole
    await table.play("ann: click End\nsays smug\nann: click Start")
    assert [it for it in lines(await walk(table, "Later")) if "Nothing more" not in it] == whole
    await table.play("ann: click The whole log as a file")
    assert table.attached == file


async def test_a_page_fetches_one_stretch(table, monkeypatch):
    fetched, fetch = [], fights.entry_bodies

    async def counting(connection, fight, first, last):
        fetched.extend(range(first, last + 1))
        return await fetch(connection, fight, first, last)

    await table.play(STORY)
    monkeypatch.setattr(log, "STRETCH", 3)
    monkeypatch.setattr(fights, "entry_bodies", counting)
    await table.play("ann: /fight log\nann: click Start")
    assert fetched == [17, 18, 19, 1, 2, 3]


async def test_a_posted_page_number_counts_from_the_start(table, monkeypatch):
    monkeypatch.setattr(pages, "_PAGE", 150)
    await table.play(f"{STORY}\nann: /fight log\nann: click Page 1")
    monkeypatch.setattr(log, "STRETCH", 2)
    await table.play("ann: click Page 2\nsays Orc joins")


async def test_a_file_that_is_too_large_keeps_the_end_and_says_so(table, monkeypatch):
    monkeypatch.setattr(pages, "LARGEST_FILE", 100)
    await table.play(f"{STORY}\nann: /fight log")
    text = table.attached.decode()
    assert text.startswith("# The ford\n\n*The start of this log is left out")
    assert "smug" in text
    assert "Mira** joins" not in text


@pytest.mark.parametrize(
    "trick",
    [
        """gm: /fight add name:Orc count:2 ac:73
        ann: /attack target:Orc 1 by:Mira rolls:2
        gm: /fight remove fighter:Orc
        ann: /fight edit fighter:Rat name:Orc""",
        """ann: /fight edit fighter:Mira name:Away
        gm: /fight add name:Mira ac:73
        ann: /attack target:Mira by:Away rolls:2
        gm: /undo
        gm: /undo
        gm: /undo""",
    ],
    ids=["a group takes the name", "an undone namesake"],
)
async def test_entries_that_do_not_say_who_was_known_are_veiled_in_doubt(table, trick):
    await table.play(f"""
        gm: /fight start system:hp secrets:on
        ann: /join name:Mira ac:14
        gm: /fight add name:Rat count:2 master:Mira
        {trick}
        gm: /fight add name:Imp
        gm: /attack by:Imp target:Mira rolls:2
    """)
    async with table.bot.database.write(table.channel.id) as connection:
        for number, body in (await connection.execute(select(entries.c["number", "body"]))).all():
            old = json.dumps(json.loads(body) | {"known": None}, separators=(",", ":"))
            await connection.execute(update(entries).filter_by(number=number).values(body=old))
    await table.play("ann: /fight log\nsays vs AC 14\nnever 73\ngm: /fight log\nsays vs AC 73")
