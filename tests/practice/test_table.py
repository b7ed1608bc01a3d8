import json
import subprocess
import sys
import time

import discord
import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from bot.practice.drawing import markdown
from bot.practice.guide import next_step
from bot.practice.terminal import Suggestions


def play(lines, *options):
    command = [sys.executable, "-m", "bot", "play", *options]
    return subprocess.run(command, input=lines, capture_output=True, encoding="utf-8", timeout=60)


def test_a_database_file_keeps_the_fight_and_its_people_from_run_to_run(tmp_path):
    options = "--database", str(tmp_path / "table.db")
    first = play("gm: /fight start system:hp\nann: /join name:Zoë\n", *options)
    assert "Zoë joins party" in first.stdout
    second = play(
        "\n# a comment\nbob: /hold by:Zoe\nann: /hold\ndice 3\n/roll 1d6\n", "--json", *options
    )
    replies = [json.loads(line) for line in second.stdout.splitlines()]
    assert [reply["ok"] for reply in replies] == [True, True, False, True, True, True]
    assert replies[-1]["rolled"] == [3]
    assert replies[-1]["fight"]["fighters"][0]["holding"]
    assert (second.returncode, second.stderr) == (0, "")


def test_an_unusable_database_is_one_clear_line(tmp_path):
    done = play("", "--database", str(tmp_path / "missing/table.db"))
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "--database" in done.stderr


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("/atack", "/attack"),
        ("/fight", "/fight start"),
        ("/fight start", "system"),
        ("/fight start system:chess", "stagger, hp or armor"),
        ("/join hp:many", "whole number"),
        ("/join colour:red", "not an option"),
        ("/character import file:nowhere.csv", "cannot be attached"),
        ("click Nothing", "nothing labelled"),
        ("submit name:Ash", "no form"),
        ("dice six", "not a face"),
        ("hello", "begins with /"),
    ],
)
async def test_a_line_that_discord_would_not_send_is_explained(table, line, advice):
    await table.play(f"refused {line}\nsays {advice}")


async def test_a_queued_face_that_its_die_lacks_is_an_error_once(table):
    await table.play("dice 7\nrefused /roll dice:1d6\nsays no face 7\n/roll dice:1d6")


@pytest.mark.parametrize("system", ["stagger", "hp", "armor"])
async def test_the_guide_leads_through_a_whole_fight(table, system):
    assert (await next_step(table))[0] == "gm: /fight start system:stagger"
    await table.play(f"bob: /fight start system:{system}")
    for _ in range(150):
        result = await table.play((await next_step(table))[0])
        if result.fight is None:
            break
    await table.play("says Victory")


async def test_the_guide_names_no_hidden_foe(table):
    await table.play(
        "gm: /fight start system:armor\n/fight add name:Lurker hidden:true\nann: /join"
    )
    assert (await next_step(table))[0].startswith("gm: /fight add name:Bandit")
    await table.play("gm: /fight add name:Rat")
    assert (await next_step(table))[0] == "ann: /attack target:Rat"


async def test_a_form_can_be_submitted_after_the_tracker_has_moved(table):
    await table.play("""
        gm: /fight start system:hp
        ann: click Join
        /fight show
        submit name:Mira
        expect Mira: side=party
    """)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ann: /att", "/attack"),
        ("/attack ta", "target:"),
        ("/attack target:o", "Orc"),
        ("/fight rules rally:", "off"),
        ("click U", "click Undo"),
    ],
)
async def test_completion(table, typed, offered):
    await table.play("gm: /fight start system:hp\n/fight add name:Orc\nann: /join")
    completions = Suggestions(table).get_completions_async(Document(typed), CompleteEvent())
    assert offered in [completion.text async for completion in completions]


def test_a_terminal_shows_users_text_as_typed():
    assert markdown(r"**\*\*x\*\* \[red\]** ~~2~~").plain == "**x** [red] 2"


async def test_a_command_at_the_table_does_not_look_late(table):
    await table.play("/roll dice:1d6")
    made = discord.utils.snowflake_time(table.server.messages(table.channel)[-1].id)
    assert abs(made.timestamp() - time.time()) < 60
