"""Each public Python name is imported from its released path, and called as it was released.

The arguments are given by keyword, because their names are public too. When a test here fails,
mend the code and leave the call as it is.
"""

import pytest
from sqlalchemy import text

from bot import dice
from bot.cogs.desk import Desk
from bot.cogs.trackers import Trackers
from bot.cogs.visit import Visit
from bot.refusal import Refusal
from bot.rules import attacks, engine
from bot.rules.actions import Attack
from bot.rules.live import LiveReferee
from bot.services import intents, play
from bot.services.caller import Caller
from bot.storage.database import Database
from bot.ui.replies import reply

DICE_NAMES = {
    *("MARKDOWN", "STATS", "Amount", "Command", "DiceError", "DiceSource", "GivenDice"),
    *("Outcome", "SeededDice", "Style", "SystemDice", "cautions", "parse", "parse_amount"),
    *("parse_faces", "refuse_hidden_modifier", "render", "roll"),
}


def test_the_dice_package_exports_what_it_did():
    assert set(dice.__all__) >= DICE_NAMES


def test_dice_are_parsed_rolled_and_rendered():
    parsed = dice.parse(text="2d6kh1+str")
    command = dice.Command(text=parsed.text, rolls=parsed.rolls)
    source = dice.GivenDice(faces=dice.parse_faces(text="2, 5"), then=None)
    rolled = dice.roll(command=command, source=source, stats=dict.fromkeys(dice.STATS, 3))
    outcome = dice.Outcome(results=rolled.results, stats=rolled.stats)
    assert dice.STATS == ("str", "dex", "con", "int", "wis", "cha")
    assert list(outcome.totals) == [8]
    assert dice.render(outcome=outcome, style=dice.MARKDOWN, limit=2000).endswith("= **8**")
    style = dice.Style(bold="<b>{}</b>", struck="<s>{}</s>", escape=str)
    assert "<s>2</s>" in dice.render(outcome, style)


def test_each_source_of_dice_rolls():
    class Highest(dice.DiceSource):
        def roll(self, sides):
            return sides

    assert Highest().roll_fate() == 1
    given = dice.GivenDice(faces=[2], then=Highest())
    assert [given.roll(sides=6), given.roll(sides=6)] == [2, 6]
    assert dice.SystemDice(read=lambda count: b"\x03" * count).roll(sides=6) == 4
    assert 1 <= dice.SystemDice().roll(sides=6) <= 6
    seeded = dice.SeededDice(seed=1)
    assert [seeded.roll(sides=20) for _ in range(3)] == [3, 17, 16]


def test_an_amount_is_parsed_and_rolled():
    parsed = dice.parse_amount(text="1d8+str")
    amount = dice.Amount(text=parsed.text, command=parsed.command, uses_stats=True, lone_die=0)
    amount = amount.with_stats(stats={"str": 2})
    assert (amount.highest, amount.may_divide_by_zero) == (10, False)
    assert amount.total(source=dice.GivenDice([5])) == 7
    assert "5" in amount.describe(faces=[5], style=dice.MARKDOWN)


def test_doubtful_and_wrong_rolls_are_reported():
    command = dice.parse("1d8 fire +2")
    (caution,) = dice.cautions(command=command)
    assert "+2" in caution
    with pytest.raises(dice.DiceError, match="part of the comment"):
        dice.refuse_hidden_modifier(command=command)
    error = dice.DiceError(problem="That is no die.", text="2dx", position=2)
    assert isinstance(error, Refusal)
    assert str(error) == "That is no die.\n2dx\n  ^"


async def test_a_database_is_written_and_read(database_url):
    database = Database(url=database_url, patience=5)
    async with database.write(lock=1) as connection:
        await connection.execute(text("INSERT INTO departures (guild_id, left_at) VALUES (1, 2)"))
    async with database.read() as connection:
        assert await connection.scalar(text("SELECT left_at FROM departures")) == 2
    await database.close()


@pytest.fixture
async def caller(table):
    """Start a fight between Mira and an orc, and return its GM."""
    await table.play("""
        gm: /fight start system:hp
        ann: /join name:Mira
        gm: /fight add name:Orc hp:20
    """)
    return Caller(
        user_id=table.member.id,
        guild_id=table.server.guild.id,
        channel_id=table.channel.id,
        name="gm",
        manages_server=False,
        receipt=None,
        fight_id=None,
        parent_id=None,
        reaches_party=False,
    )


def attack_the_orc(seat):
    return intents.attack(
        seat=seat, target="orc", by="mira", weapon=None, bonus=1, position=False, sunder=None
    )


async def hit_the_orc(table, caller):
    """Take 4 hit points from the orc, and return the report."""
    database, no_dice = table.bot.database, dice.GivenDice([])
    return await play.act(
        database=database, dice=no_dice, caller=caller, intent=attack_the_orc, rolls="18 4"
    )


def hit_points(fight):
    return {fighter.name: fighter.hp for fighter in fight.fighters.values()}


async def test_an_attack_is_played_and_worded(table, caller):
    report = await hit_the_orc(table, caller)
    await table.play("expect Orc: hp=16")
    message = reply(report=report, for_gm=False)
    assert "Mira" in message.content
    assert "Orc" in message.content
    with pytest.raises(Refusal, match="Nobody"):
        await play.act(
            table.bot.database, table.dice, caller, lambda seat: intents.attack(seat, "Nobody")
        )


async def test_the_rules_run_an_attack(table, caller):
    fight = (await hit_the_orc(table, caller)).view.fight
    action = Attack(
        by=["Mira"],
        target="Orc",
        weapon=None,
        bonus=0,
        position=False,
        sunder=None,
        more=[],
        grouped=[],
    )
    after, events = engine.act(
        fight=fight, action=action, dice=dice.GivenDice([5]), faces=[18], serial=0, roller=None
    )
    assert (hit_points(fight)["Orc"], hit_points(after)["Orc"]) == (16, 11)
    assert events
    attacks.attack(ref=LiveReferee(fight, dice.GivenDice([18, 2]), (), None), action=action)
    assert hit_points(fight)["Orc"] == 14


async def interact(table, listener):
    """Give `listener` a real interaction, from a button that the bot itself does not handle."""
    table.bot.add_listener(listener, "on_interaction")
    backend, button = table.server.env.backend, {"type": 2, "style": 1, "custom_id": "ours"}
    row = {"type": 1, "components": [button | {"label": "Ours"}]}
    message = backend.create_message(table.channel.id, backend.bot_user.id, components=[row])
    return await table.press(message, "ours")


async def test_the_desk_serves_an_interaction(table, caller):
    desk, sent = Desk(database=table.bot.database, dice=table.dice, tracker_pause=0), []

    async def work(visit):
        assert isinstance(visit, Visit)
        sent.append(await visit.send(message=reply(await hit_the_orc(table, visit.caller))))
        raise Refusal("That is enough.")

    async def listener(interaction):
        await desk.serve(interaction=interaction, work=work, private=False)

    attack, refusal = (await interact(table, listener)).messages
    assert ("Orc" in attack.text, attack.private) == (True, False)
    assert ("That is enough." in refusal.text, refusal.private) == (True, True)
    assert sent[0] in [message.id for message in table.server.messages(table.channel)]


def tracker_text(table):
    (tracker,) = table.trackers
    return str(tracker.embeds)


async def test_trackers_follow_a_visit(table, caller):
    trackers = Trackers(database=table.bot.database, pause=0)

    async def listener(interaction):
        visit = Visit(interaction=interaction, private=False)
        with trackers.in_hand(visit=visit):
            report = await hit_the_orc(table, visit.caller)
            message_id = await visit.send(message=reply(report))
            await trackers.adopt(visit=visit, view=report.view, message_id=message_id)
            trackers.outdate(visit=visit, view=report.view, afresh=True)
        trackers.count_chatter(channel_id=caller.channel_id, replies=1)
        await trackers.catch_up(channel_id=caller.channel_id)

    await interact(table, listener)
    assert "16/20" in tracker_text(table)


async def test_trackers_are_refreshed_and_recovered(table, caller):
    trackers, shown = Trackers(table.bot.database, 0), []

    async def listener(interaction):
        client, view = interaction.client, (await hit_the_orc(table, caller)).view
        await trackers.refresh(client=client, channel_id=caller.channel_id, view=view, afresh=False)
        await trackers.record_shown()
        shown.append(tracker_text(table))
        await hit_the_orc(table, caller)
        await trackers.recover(client=client, ours=lambda guild_id: True)
        await interaction.response.defer()

    await interact(table, listener)
    assert "16/20" in shown[0]
    assert "12/20" in tracker_text(table)
