"""Files of random tables, as people and programs write them."""

import io
import json
import random
from contextlib import suppress
from datetime import date

import openpyxl
import pytest
from msgspec.structs import replace

from bot.importers.random_tables import exports
from bot.importers.random_tables.reading import read_file, read_typed
from bot.refusal import Refusal

BOOK = """---
title: Marsh
---
# The Marsh

3 ways lead in.

- A list among prose
- is no table.

## Sky (2d4)

| Roll | Sky |
|:-:|---|
| **2 - 4** | *Mist* |
| **5+** | [Rain](rain.md) |

## People

Roll d2 for each column.

| | | |
|---|---|---|
| **d2** | **Look** | **Wish** |
| 1 | Tall | Gold |
| 2 | Thin | Rest |

## Finds

| d% | Find | d% | Find |
|---|---|---|---|
| 01-20 | Bone | 61-00 | Coin |
| 21-60 | Cup | | |

## Names

|||||
|-|-|-|-|
| 1 | Ada | 3 | Cy |
| 2 | Bo | 4 | Di |

## Talk

1. A bell rings
   under water.
1. 2 boats are lost.
   - Both were new.

## Prices

| Item | Cost |
|---|---|
| Axe (d6) | 4 |

## Holes

| d6 | Pit |
|---|---|
| 1-2 | Deep |
| 4-6 | Wet |
"""
SKY = {"Sky": ["1d6", "1–3 Rain, cold", "4–6 Sun"]}


def read(name, content):
    found = read_file(name, content if isinstance(content, bytes) else content.encode())
    return {
        table.name: [table.die, *(f"{row.numbers} {'|'.join(row.cells)}" for row in table.rows)]
        for table in found.tables
    }


def workbook(*rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.title = "Sky"
    for row in rows:
        book.active.append(row)
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize(
    "data", [BOOK.encode(), BOOK.replace("\n", "\r\n").encode("utf-16")], ids=range(2)
)
def test_many_tables_among_prose(data):
    assert read("marsh.md", data) == {
        "Sky (2d4)": ["2d4", "2–4 Mist", "5+ Rain"],
        "People": ["1d2", "1 Tall|Gold", "2 Thin|Rest"],
        "Finds": ["1d100", "1–20 Bone", "21–60 Cup", "61–100 Coin"],
        "Names": ["1d4", "1 Ada", "2 Bo", "3 Cy", "4 Di"],
        "Talk": ["1d2", "1 A bell rings under water.", "2 2 boats are lost. Both were new."],
    }
    found = read_file("marsh.md", data)
    assert [table.name for table in found.tables if table.each_column] == ["People"]
    assert found.problems == ["Holes: There is a gap: no row has 3 on 1d6."]
    assert found.notes[0].endswith("Prices.")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("Sky.csv", 'd6,Weather\n1-3,"Rain, cold"\n4-6,Sun\n'),
        ("Sky.csv", "1-3;Rain, cold\n4-6;Sun\n"),
        ("Sky.csv", 'From,To,Weather\n1,3,"Rain, cold"\n4.0,6.0,Sun\n'),
        ("x.csv", ',Sky,\n,,\n,Roll,Weather\n,1-3,"Rain, cold"\n,4-6,Sun\n'),
        ("x.txt", "Sky\n1-3\tRain, cold\n4-6\tSun\n"),
        ("x.txt", "Sky\n1-3 Rain,\ncold\n4-6 Sun\n"),
        ("x.md", "Sky\n===\nd6 | Weather\n--|--\n1-3 | Rain, cold\n4, 5, 6 | Sun\n"),
        ("x.md", "# Sky\n- **1-3** Rain, cold\n- **4-6** Sun\n"),
        ("x.md", "# Sky\n|d6|A|\n|-|-|\n|1-3|Rain, cold|\n\nMore.\n\n|d6|A|\n|-|-|\n|4-6|Sun|"),
        ("x.md", "# Sky\n+--+--+\n|1-3|Rain,|\n| |cold|\n+--+--+\n|4-6|Sun|\n+--+--+\n"),
        ("x.md", "<h2>Sky</h2>\n<tr><td>1-3<td>Rain, cold</tr>\n<tr>\n<td>4-6<td>Sun</tr>"),
        ("x.xlsx", workbook(["d6", "Weather"], ["1-3", "Rain, cold"], ["4-6", "Sun"])),
    ],
    ids=range(12),
)
def test_one_table_in_many_forms(name, content):
    assert read(name, content) == SKY


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("x.txt", "Sky\n1 Rain\n2 Sun\nLoot\n1 Cup\n2 Gem\n"),
        ("x.md", "# All\n**Sky**\n1. Rain\n2. Sun\n\n**Loot**\n1. Cup\n2. Gem\n"),
        ("x.csv", "d2,Sky\n1,Rain\n2,Sun\nd2,Loot\n1,Cup\n2,Gem\n"),
        ("x.csv", "d2,Sky,,d2,Loot\n1,Rain,,1,Cup\n2,Sun,,2,Gem\n"),
    ],
    ids=range(4),
)
def test_two_tables_stay_apart(name, content):
    assert read(name, content) == {
        "Sky": ["1d2", "1 Rain", "2 Sun"],
        "Loot": ["1d2", "1 Cup", "2 Gem"],
    }


def test_bullets_count_only_alone():
    assert read("x.md", "# Loot\n- 2 cups\n- 3 gems\n") == {"Loot": ["1d2", "1 2 cups", "2 3 gems"]}
    with pytest.raises(Refusal, match="No random table"):
        read("x.md", "# Loot\nBring these.\n\n- a cup\n- a gem\n")


@pytest.mark.parametrize("name", ["Sky.txt", "Sky.csv"])
def test_a_plain_list(name):
    rows = ["1d2", "1 Rain", "2 Sun"]
    assert read(name, "Rain\nSun\n") == read(name, "d2\nRain\nSun\n") == {"Sky": rows}
    assert read(name, "d2 Weather\nRain\nSun\n") == {"d2 Weather": rows}


def test_a_range_that_became_a_date_is_named():
    data = workbook(["d6", "Weather"], [date(2024, 1, 3), "Rain"], [4, "Sun"])
    assert "into the date 2024-01-03" in read_file("x.xlsx", data).problems[0]


def test_foundry():
    results = [
        {"range": [1, 2], "weight": 9, "text": "<p>A <b>cup</b> &amp; a lid</p>"},
        {"range": [1, 2], "description": "@UUID[Item.a1]{Flute}"},
        {"range": [3, 3], "text": "Sky", "documentCollection": "RollTable"},
    ]
    document = json.dumps([{"name": "Finds", "formula": "1d4", "results": results}])
    assert read("x.json", document) == {"Finds": ["1d3", "1–2 A cup & a lid; Flute", "3 [Sky]"]}
    assert "its die is 1d3" in read_file("x.json", document.encode()).notes[0]


@pytest.mark.parametrize("kind", ["json", "csv"])
def test_an_export_imports_unchanged(kind):
    tables = read_file("marsh.md", BOOK.encode()).tables
    for name, rows in {
        "=Odd d20": '1-19 =SUM(A1), "so" **b** <i>; 20 \'@everyone 16.0',
        "Digits": "11-36 007; 41-66 1-2",
        "Low": "0-8 a; 9 b",
        "Sides": "1 or less a; 2-66 b",
    }.items():
        tables += read_typed(name, rows).tables
    tables = [replace(table, shared=bool(place % 2)) for place, table in enumerate(tables)]
    data = exports.write(tables, kind)
    assert read_file(f"tables.{kind}", data).tables == tables
    assert kind == "json" or not any(mark in data for mark in (b",=", b',"=', b"\n="))


def test_any_text_is_read_or_refused():
    chance = random.Random(1)
    words = [
        *'|||,,;\t\n\n\n\n-+#*>[]()" ',
        "1",
        "2",
        "00",
        "1-2",
        "3+",
        "d6",
        "2d0",
        "x",
        "---",
        "1. ",
    ]
    outcomes = set()
    for _ in range(1500):
        text = "".join(chance.choices(words, k=chance.randrange(40)))
        with suppress(Refusal):
            outcomes.add(
                bool(read_file(chance.choice(["a.md", "a.csv", "a"]), text.encode()).tables)
            )
        with suppress(Refusal):
            read_typed("T", text)
    assert outcomes == {True, False}
