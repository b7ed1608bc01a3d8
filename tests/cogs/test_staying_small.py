"""The small things that lead a newcomer past the many commands."""

import re

from bot.ui.kit.text import plain

SOLO = """
    gm: /fight start system:hp pace:solo
    gm: /join name:Mira hp:30
    gm: /fight add name:Bandit hp:20
    dice 6 1
    gm: click Next
"""


def newest(table):
    return table.server.all_messages(table.channel)[-1]


def as_sent(message):
    return "\n".join([message.content, *(embed["description"] for embed in message.embeds)])


async def test_every_command_in_the_help_is_a_mention_also_after_a_restart(table):
    await table.play("restart\ngm: /help")
    for page in ("For a player", "For the GM", "A first fight"):
        await table.play(f"gm: click {page}")
        text = as_sent(newest(table))
        assert len(re.findall(r"</[a-z ]+:\d+>", text)) >= 4
        assert "/" not in re.sub(r"</[a-z ]+:\d+>", "", text)
        assert len(text.splitlines()) <= 16


async def test_a_refusal_mentions_its_advice_but_not_what_a_member_typed(table):
    await table.play("refused gm: /explore")
    assert re.search(r"</party create:\d+>", as_sent(newest(table)))
    await table.play("gm: /fight start system:hp\nrefused gm: /hit target:/undo damage:1")
    assert "</undo" not in as_sent(newest(table))


async def test_take_back_undoes_the_move_and_the_answer_and_redo_restores_each(table):
    await table.play(f"""{SOLO}
        dice 15 4 15 3 6 1
        gm: /attack target:Bandit
        expect Mira: hp=27
        refused bob: click Take back
        restart
        gm: click Take back
        expect Mira: hp=30
        expect Bandit: hp=20
        expect fight: round=1, turn=party
        gm: /redo
        expect Bandit: hp=16
        expect Mira: hp=30
        gm: /redo
        expect Mira: hp=27
        gm: click Undo
        expect Mira: hp=30
        expect Bandit: hp=16
    """)


async def test_the_tracker_comes_back_below_an_undo(table):
    await table.play(f"{SOLO}\ngm: /hit target:Bandit damage:1\ngm: /undo")
    assert newest(table).id == table.trackers[-1].id


async def test_a_used_picker_says_what_was_chosen(table):
    await table.play(f"{SOLO}\ngm: /fight add name:Wolf\ngm: click Attack")
    (picker,) = [each for each in table.server.all_messages(table.channel) if each.is_ephemeral]
    await table.play("gm: click Wolf")
    assert (picker.content, picker.components) == ("You chose **Wolf**.", [])


async def test_a_pc_keeps_one_line_among_sixty_foes(table):
    await table.play("""
        gm: /fight start system:hp
        ann: /join name:Blackthorn hp:400
        gm: /encounter foes:20 Goblins, 20 Kobolds and 20 Orcs
        gm: /attack by:foes target:Blackthorn
        gm: /fight show
    """)
    (line,) = re.findall(r".*Blackthorn.*", plain(table.trackers[-1].embeds[0]["description"]))
    assert line.endswith("⚔️×60")
    await table.play("gm: /condition target:Blackthorn name:blessed attack:1 rounds:6")
    (line,) = re.findall(r".*Blackthorn.*", plain(table.trackers[-1].embeds[0]["description"]))
    assert "blessed" in line
    assert len(line) <= 38
