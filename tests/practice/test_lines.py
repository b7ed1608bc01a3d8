"""Typed lines reach the bot as Discord would send them."""

import asyncio
import time

import pytest

from bot import clock
from bot.practice import forms
from bot.practice.lines import read_options, read_span, split_options
from bot.practice.posts import controls
from bot.practice.table import Table
from bot.refusal import Refusal
from bot.services.fight import export

GUARD = """
    gm: /fight start system:hp
    ann: /join name:Allison hp:12
    gm: /fight add name:Bucky hp:3 master:Allison
    gm: /fight add name:Orc
    dice 19 4
    gm: /attack by:Orc target:Allison
    expect question: kind=guard
"""


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("name:Lord of War: part:two hp: 3", {"name": "Lord of War: part:two", "hp": "3"}),
        ("Orc HP:3", {"name": "Orc", "hp": "3"}),
        ("stats:AC: 5 HP:9 hp: 9 name:Orc", {"stats": "AC: 5 HP:9 hp: 9", "name": "Orc"}),
        ("stats:AC: 5 hp:9 Name: Orc", {"stats": "AC: 5", "hp": "9", "name": "Orc"}),
    ],
)
def test_a_value_runs_up_to_the_next_option_of_that_command(typed, read):
    assert split_options(typed, ["name", "ac", "hp", "stats"]) == read


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (r"Orc\nAC: 5 Side: left side:foes", {"text": "Orc\nAC: 5 Side: left", "side": "foes"}),
        (r"text: Orc\nHD 1", {"text": "Orc\nHD 1"}),
        (r"name: Orc\nhp: 3", {"text": "name: Orc\nhp: 3"}),
        (r"side:a\nb", {"side": r"a\nb"}),
    ],
)
def test_a_paragraph_box_takes_several_lines(typed, read):
    boxes = [{"custom_id": "text", "style": 2}, {"custom_id": "side", "style": 1}]
    assert forms.read({"components": [{"component": box} for box in boxes]}, typed) == read


def test_a_number_may_have_zero_as_its_limit():
    spec = {"options": [{"name": "hours", "type": 4, "min_value": 0, "max_value": 99}]}
    assert read_options(spec, "hours:0", None, None) == {"hours": 0}
    with pytest.raises(Refusal, match="from 0 to 99"):
        read_options(spec, "hours:-1", None, None)


def test_spans_of_time():
    spans = ["90m", "25h", "1.5 Hours", "1 day 6 hrs"]
    assert [read_span(span) for span in spans] == [5400, 90_000, 5400, 108_000]
    for span in ("", "25", "-1h", "0m", "2 months", "400d"):
        with pytest.raises(Refusal, match="minutes, hours or days"):
            read_span(span)


async def test_waiting_moves_the_clock_until_the_table_closes(database_url):
    async def on_clock_moved():
        await asyncio.sleep(0.05)
        due = clock.now() + 7200
        await table.bot.get_channel(table.channel.id).send(f"<#{table.channel.id}> <t:{due}:R>")

    async with Table(database_url) as table:
        await table.send("wait 1d")
        await table.send("restart")
        table.bot.add_listener(on_clock_moved)
        assert "#table in 2 hours" in (await table.send("wait 1h")).text
        assert round((clock.now() - time.time()) / 3600) == 25
    assert round((clock.now() - time.time()) / 3600) == 0


async def test_a_member_named_in_text_arrives_as_a_mention(table):
    sent, ann = [], table.server.member("ann")

    async def on_interaction(interaction):
        sent.append(interaction.data)

    table.bot.add_listener(on_interaction)
    await table.send("/attack target:@Ann, @anne, x@ann")
    assert sent[0]["options"][0]["value"] == f"<@{ann.id}>, @anne, x@ann"
    assert list(sent[0]["resolved"]["members"]) == [str(ann.id)]


async def test_a_typed_answer_finds_its_button_whatever_the_label(table):
    await table.play(GUARD)
    for message in table.server.messages(table.channel):
        for n, control in enumerate(controls(message)):
            if "label" in control and control["custom_id"].startswith("sb:answer:"):
                control["label"] = f"Words {n}"
    result = await table.play("ann: click master\nexpect Allison: hp=8\nexpect no question")
    retired = [post for post in result.messages if post.edited and not post.panel]
    assert [(it.buttons, it.pings, it.only_controls) for it in retired] == [([], [], True)]
    assert retired[0].text not in result.text


async def test_a_line_survives_a_fight_that_cannot_be_read(table, monkeypatch):
    async def damaged(*_):
        raise Refusal("That fight is damaged.")

    await table.play("gm: /fight start system:hp")
    monkeypatch.setattr(export, "for_gm", damaged)
    await table.play("/roll 1d6\nexpect no fight\nexpect said 1D6\nexpect unsaid damaged")
