"""The `/table` commands at the practice table."""

import json
import shutil
from pathlib import Path

import pytest

from bot.importers.random_tables.reading import read_typed
from bot.importers.random_tables.shipped import shipped_tables
from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.fight import result_foes
from bot.services.tables.library import TableLibrary
from bot.storage.admin.move import move
from bot.storage.database import Database
from tests.table import ScriptedTable

FIXTURES = Path(__file__).parents[1] / "storage" / "fixtures"


async def test_rolling(table):
    await table.play("""
        gm: /table save name:Sky (d66) rows:11-36 rain; 41-66 sun
        gm: /table save name:Day rows:1-5 [Sky] and 2d4 crows; 6 [Gone]
        says no table called [Gone]
        gm: /table roll name:Day bonus:-9 rolls:6 4 1 2 3
        says sun and 5 (2d4) crows
        dice 6 1 3 6 1 1
        gm: /table roll name:day times:2
        says 6 → [Gone]
        says 1 → rain and 2 (2d4) crows
        refused gm: /table roll name:Day rolls:7
        gm: /table save name:Loop rows:again [Loop]; [Loop] again
        refused gm: /table roll name:Loop
        says Loop calls itself
        refused gm: /table roll name:Day times:100
        says over 100 rolls
        gm: /table save name:Heap rows:9000d6 and 9000d6
        refused gm: /table roll name:Heap
        says over 10,000 dice
        gm: /table roll name:Die of Fate secret:true rolls:6
    """)
    assert table.last.messages[0].private
    await table.play("gm: click Reveal\nsays better than you hoped")
    assert any("better" in post.text and not post.private for post in table.last.messages)


async def test_a_revealed_result_still_leads_to_a_fight(table):
    await table.play("""
        gm: /table save
        gm: submit name:Lair rows:| d2 | Foe | No. |\\n|-|-|-|\\n| 1-2 | Goblin | 1d6 |
        gm: /table roll name:Lair secret:true rolls:1 3
        gm: click Reveal
        gm: click Fight
        expect Goblin 3: side=foes
    """)


async def test_sharing_lets_others_roll_but_not_read(table):
    await table.play("""
        gm: /table save name:Inner rows:a secret door
        gm: /table save name:Outer rows:[Inner]
        ann: /table save name:Inner rows:ann's own
        refused ann: /table roll name:Outer
        never Outer.
        gm: /table save name:Outer shared:true
        gm: /table save name:Outer rows:behind [Inner]
        ann: /table roll name:Outer
        says behind a secret door
        refused ann: /table show name:Outer
        refused ann: /table export name:Outer
        refused ann: /table delete name:Outer
        gm: /table save name:Outer shared:false
        refused ann: /table roll name:Outer
    """)
    assert not any("Outer" in label for label in await table.offered("ann: /table roll name:"))


async def test_a_row_stays_text_and_long_results_fit(table):
    await table.play("gm: /table save name:T rows:@everyone [a](https://b.c) " + "_" * 900)
    (post,) = (await table.play("gm: /table roll name:T")).messages
    assert r"\@everyone \[a\](https\://b.c)" in post.text
    assert not post.pings
    await table.play("gm: /table roll name:T times:100")
    assert table.attached.count(b"@everyone") == 100


async def test_the_form_is_corrected_and_edited(table):
    await table.play(r"""
        gm: /table save
        refused gm: submit name:Pits rows:1-2 deep; wet\n4 dry
        says no row has 3
        gm: click Correct it
        gm: submit rows:1-3 deep; wet\n4 dry
        gm: /table save name:Pits
        gm: submit name:Copy
        says (75%) deep; wet
    """)


async def test_an_import_saves_all_or_offers_the_rest(table, tmp_path):
    (file := tmp_path / "a.md").write_text("# Good\n1. a\n2. b\n# Bad\n1. a\n3. b\n")
    await table.play(f"""
        refused gm: /table import file:{file}
        says Bad: There is a gap
        gm: click Save the 1 that can be read
        gm: /table delete name:Good
    """)
    await table.play(f"gm: /table import file:{table.last.messages[0].files[0]}\nsays Good 1d2")


async def test_data_covers_tables(table):
    await table.play("gm: /table save name:T rows:a marker shared:true\ngm: /data export")
    assert "a marker" in str(json.loads(table.attached)["sheets"])
    await table.play("gm: /data delete\ngm: click Delete\nrefused ann: /table roll name:T")


async def test_a_member_has_at_most_500(database):
    library = TableLibrary(Caller(1, 1, 1))
    tables = [read_typed(f"T{number}", "a").tables[0] for number in range(501)]
    await library.save(database, tables[:500])
    with pytest.raises(Refusal, match="limit is 500"):
        await library.save(database, tables[499:])
    assert (await library.page(database, 99)).number == 21


async def test_every_shipped_wanderer_is_in_the_stock_bestiary(database):
    wandering = [table for table in shipped_tables().values() if "Wandering" in table.name]
    rows = [row.cells[0] for table in wandering for row in table.rows]
    assert len(rows) == 24
    for row in rows:
        assert await result_foes.offer(database, Caller(1, 1, 1), f"2 {row.partition(' ')[2]}"), row


@pytest.mark.parametrize("release", ["format-1", "format-2"])
async def test_a_released_database_takes_tables_and_exploring(release, tmp_path):
    copy = shutil.copy(FIXTURES / release / "swordbreaker.db", tmp_path)
    async with ScriptedTable(f"sqlite:///{copy}", files=tmp_path) as table:
        await table.play("""
            channel new-cave
            gm: /table save name:Cave rows:bats
            gm: /party create name:Newcomers system:hp
            dice 1
            gm: /explore turns:2 table:Cave
            says bats
        """)


@pytest.mark.parametrize("backend", ["postgresql"])
async def test_tables_move_to_postgresql(empty_database_url, tmp_path):
    file = tmp_path / "old.db"
    async with ScriptedTable(f"sqlite:///{file}", files=tmp_path) as table:
        await table.play("gm: /table save name:Cave rows:bats shared:true")
    target = Database(empty_database_url)
    await move(file, target)
    await target.close()
    async with ScriptedTable(empty_database_url, files=tmp_path) as table:
        await table.play("ann: /table roll name:cav\nsays bats")
