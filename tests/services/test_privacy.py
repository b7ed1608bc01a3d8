import gzip
import json
import time

import pytest
from sqlalchemy import select, update

from bot.refusal import Refusal
from bot.rules.field.naming import name_hash
from bot.services.caller import Caller
from bot.services.privacy import data_export, deletion, forgetting
from bot.storage.queries import retention
from bot.storage.tables import entries, metadata

DAY = 86_400
EVENING = """
    ann: /character create name:Mira
    ann: /ability save name:Sting when:hit damage:1d4
    ann: /roll dice:1d20
    gm: /fight start system:hp
    gm: /fight rules secrets:on
    ann: /join
    gm: /fight add name:Orc hp:4321
    gm: /fight gm member:ann
    gm: /undo
"""
# Mira's answer leads to a second question, so her note is in the state and in undo patches too.
WORDS = """
    gm: /fight start system:armor title:Under the "bridge"
    gm: /fight rules blow:choose
    ann: /join name:Mira armor:heavy
    gm: /fight add name:Troll armor:trollskin wounds:3
    dice 5 5
    ann: /attack target:Troll
    dice 3
    ann: /answer choice:damage+pierce note:for my sister
    expect question: kind=cost
    gm: /undo
    gm: /redo
"""
PARTY = """
    gm: /party create name:Delvers system:hp
    ann: /character create name:Mira
    ann: /party join
    bob: /character create name:Birch
    bob: /party join
    gm: /party hire name:Porter master:Mira
"""


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(forgetting, "_ENTRIES_AT_ONCE", 2)
    monkeypatch.setattr(retention, "_ROWS_A_DELETE", 2)


async def everything(table):
    async with table.bot.database.read() as connection:
        tables = (it for it in metadata.tables.values() if it.name != "synced_commands")
        return {
            it.name: rows for it in tables if (rows := (await connection.execute(select(it))).all())
        }


async def test_a_member_gets_their_own_data_and_no_secrets(table):
    await table.play(f"{EVENING}\ngm: /fight add name:Lurker hidden:true\nann: /data export")
    mine = json.loads(table.attached)
    assert mine["sheets"][0]["body"]["character"]["name"] == "Mira"
    assert mine["recent_rolls"][0]["body"] == ["1d20"]
    assert [it["name"] for it in mine["fights"][0]["fighters"]] == ["Mira"]
    assert "Sting" in str(mine["sheets"][1]["body"])
    assert b"Orc" not in table.attached
    assert b"Lurker" not in table.attached


async def test_a_member_is_forgotten_after_confirming_and_the_fight_goes_on(table):
    ann = str(table.server.member("ann").id)
    await table.play(f"{EVENING}\nann: /data delete\nann: click Cancel")
    await table.play("gm: /fight edit fighter:Mira owner:bob\ngm: /fight remove fighter:Mira")
    traces = ann, f'"{name_hash("ann")}"', "Sting"
    before = str(await everything(table))
    await table.play("ann: /data delete\nann: click Delete")
    after = str(await everything(table))
    assert all(trace in before and trace not in after for trace in traces)
    assert name_hash("bob") in after
    await table.play("gm: /undo\ngm: /undo")
    await table.play(
        "refused ann: /attack target:Orc\ngm: /attack by:Mira target:Orc\ngm: /fight end"
    )


async def test_notes_and_titles_are_exported_to_their_authors_and_deleted_with_them(table):
    await table.play(f"{WORDS}\nann: /data export")
    assert b"for my sister" in table.attached
    assert b"bridge" not in table.attached
    await table.play("gm: /data export")
    assert json.loads(table.attached)["entries"][0]["title"] == 'Under the "bridge"'
    assert b"sister" not in table.attached

    await table.play("ann: /data delete\nann: click Delete")
    assert "sister" not in str(await everything(table))
    await table.play("""
        dice 6 1
        gm: /answer choice:hit note:the troll laughs
        expect Troll: wounds=2
        gm: /fight log
        says the troll laughs
        gm: /data delete
        gm: click Delete
        admin: /undo
        expect Troll: wounds=3
    """)
    stored = str(await everything(table))
    assert not any(word in stored for word in ("bridge", "laughs", "sister"))


async def test_a_fights_only_gm_is_warned(table):
    await table.play(f"{EVENING}\nann: /data delete\nnever only GM\ngm: /data delete")
    await table.play("says only GM\ngm: /fight gm member:ann\ngm: /data delete\nnever only GM")


async def test_a_fight_in_a_direct_message_is_deleted_with_its_member(table):
    ann, bob = (table.server.member(name).user for name in ("ann", "bob"))
    for person in (ann, bob):
        await person.slash("fight start", system="hp")
        await person.slash("fight end")
    await ann.slash("fight start", system="hp")
    await table.play("ann: /data delete\nsays direct messages\nnever only GM\nann: click Delete")
    left = await everything(table)
    assert [len(left[name]) for name in ("fights", "channels")] == [1, 1]
    assert str(bob.id) in left["fights"][0].state
    assert "⛔" not in (await ann.slash("fight start", system="hp")).response.content


async def test_a_party_is_exported_and_goes_on_without_a_member_or_its_gm(table):
    await table.play(f"{PARTY}\nann: /data export")
    (party,) = json.loads(table.attached)["fights"]
    assert (party["party"], [it["name"] for it in party["fighters"]]) == (True, ["Mira"])
    await table.play("gm: /data export")
    assert b"Delvers" in table.attached
    await table.play("""
        ann: /data delete
        ann: click Delete
        gm: /data delete
        says only GM of Delvers
        gm: click Delete
        bob: /party gm member:bob
        channel other
        bob: /party use name:Party 1
        bob: /party show
        says Porter
        never Mira
    """)
    ann, gm = (str(table.server.member(name).id) for name in ("ann", "gm"))
    stored = str(await everything(table))
    assert not any(trace in stored for trace in (ann, gm, "Delvers", name_hash("ann")))


async def test_a_party_goes_with_its_server_and_a_disbanded_one_with_its_hirelings(table):
    await table.play(f"{PARTY}\nadmin: /data export scope:server")
    assert len(json.loads(table.attached)["party_channels"]) == 1
    assert b"Porter" in table.attached
    later = int(time.time()) + 91 * DAY
    await deletion.prune(table.bot.database, later, 90)
    await table.play("gm: /party show\nsays Porter\ngm: /party disband")
    await deletion.prune(table.bot.database, later, 90)
    left = await everything(table)
    assert (list(left), len(left["sheets"])) == (["sheets"], 2)
    await table.play("gm: /party create name:Again system:hp\ngm: /party hire name:Porter")
    await table.play("ann: /party join\nadmin: /data delete scope:server\nadmin: click Delete")
    assert not await everything(table)


async def test_a_long_export_is_whole_compressed_if_need_be_or_else_refused(table):
    await table.play(EVENING)
    database, admin = table.bot.database, Caller(1, table.server.guild.id, 1, manages_server=True)
    async with database.write(1) as connection:
        row = dict((await connection.execute(select(entries))).mappings().first())
        more = [row | {"number": number, "receipt": None} for number in range(7, 3001)]
        await connection.execute(entries.insert(), more)
        await connection.execute(update(entries).filter_by(number=9).values(body="{damaged"))
    name, plain = await data_export.of_server(database, admin, 10**7)
    history = json.loads(plain)["entries"]
    assert (name, [it["number"] for it in history]) == ("data.json", list(range(1, 3001)))
    assert (history[0]["body"]["kind"], history[8]["body"]) == ("command", "{damaged")
    name, packed = await data_export.of_server(database, admin, 30_000)
    assert (name, gzip.decompress(packed)) == ("data.json.gz", plain)
    with pytest.raises(Refusal, match="more than Discord lets"):
        await data_export.of_server(database, admin, 2000)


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
        await deletion.sweep_servers(table.bot.database, day * DAY, present, ours)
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
        await deletion.prune(table.bot.database, now + days * DAY, keep)
        assert len((await everything(table))["fights"]) == left
    await table.play("channel table\ngm: /fight start system:hp\nsays secrets:on")
