import json
import time

from sqlalchemy import select

from bot.services import privacy
from bot.storage.tables import metadata

DAY = 86_400
EVENING = """
    ann: /character create name:Mira
    ann: /roll dice:1d20
    gm: /fight start system:hp
    gm: /fight rules secrets:on
    ann: /join
    gm: /fight add name:Orc hp:4321
    gm: /fight gm member:ann
    gm: /undo
"""


async def everything(table):
    async with table.bot.database.read() as connection:
        tables = (it for it in metadata.tables.values() if it.name != "synced_commands")
        return {
            it.name: rows for it in tables if (rows := (await connection.execute(select(it))).all())
        }


async def test_a_member_gets_their_own_data_and_no_secrets(table):
    await table.play(f"{EVENING}\nann: /data export")
    mine = json.loads(table.attached)
    assert mine["sheets"][0]["body"]["character"]["name"] == "Mira"
    assert mine["recent_rolls"][0]["body"] == ["1d20"]
    assert [it["name"] for it in mine["fights"][0]["fighters"]] == ["Mira"]
    assert b"Orc" not in table.attached


async def test_a_member_is_forgotten_after_confirming_and_the_fight_goes_on(table):
    ann = str(table.server.member("ann").id)
    await table.play(f"{EVENING}\nann: /data delete\nann: click Cancel")
    assert ann in str(await everything(table))
    await table.play("ann: /data delete\nann: click Delete")
    assert ann not in str(await everything(table))
    await table.play(
        "refused ann: /attack target:Orc\ngm: /attack by:Mira target:Orc\ngm: /fight end"
    )


async def test_a_servers_data_takes_manage_server(table):
    await table.play(f"""{EVENING}
        refused gm: /data export scope:server
        refused gm: /data delete scope:server
        admin: /data export scope:server
    """)
    assert b"4321" in table.attached
    await table.play("gm: /fight end\nadmin: /data delete scope:server\nadmin: click Delete")
    assert list(await everything(table)) == ["recent_rolls"]


async def test_a_server_is_deleted_thirty_days_after_the_bot_leaves_unless_it_is_back(table):
    await table.play(EVENING)

    async def sweep(day, present=(), ours=lambda _: True):
        await privacy.sweep_servers(table.bot.database, day * DAY, present, ours)
        return "fights" in await everything(table)

    assert await sweep(0)
    assert await sweep(10, present=[table.server.guild.id])
    assert await sweep(20)
    assert await sweep(49)
    assert await sweep(50, ours=lambda _: False)
    assert not await sweep(50)
    assert list(await everything(table)) == ["recent_rolls"]


async def test_only_ended_fights_are_pruned_and_house_rules_outlive_them(table):
    await table.play(f"{EVENING}\ngm: /fight end\nchannel other\ngm: /fight start system:hp")
    now = int(time.time())
    for days, keep, left in [(89, 90, 2), (999, None, 2), (91, 90, 1)]:
        await privacy.prune(table.bot.database, now + days * DAY, keep)
        assert len((await everything(table))["fights"]) == left
    await table.play("channel table\ngm: /fight start system:hp\nsays secrets:on")
