import json

import pytest

BROKEN = "Monster,AC,HD,Dmg\nOrc,6,1,1d6\nImp,lots,1,1d4\n"
GIANT = "Name,AC,HD,Damage\nHill Giant,4,8,2d8\n"


@pytest.fixture
def file(tmp_path):
    def write(text):
        (path := tmp_path / "monsters.csv").write_text(text, encoding="utf-8")
        return path

    return write


async def saved(table, library="bestiary"):
    await table.play(f"gm: /{library} export")
    return {sheet["name"]: sheet for sheet in json.loads(table.attached)["sheets"]}


async def test_a_refusal_offers_the_readable_rows_even_after_a_restart(table, file):
    await table.play(f"""
        refused gm: /bestiary import file:{file(BROKEN)}
        says column AC (Imp)
        refused gm: /bestiary export
        restart
        gm: click Save the 1 that can be read
        says Saved 1 sheet: Orc
    """)
    assert (await saved(table))["Orc"]["ac"] == 13


async def test_partial_saves_what_it_can_and_names_the_rest(table, file):
    await table.play(f"gm: /bestiary import file:{file(BROKEN)} partial:true\nsays Imp")
    assert list(await saved(table)) == ["Orc"]


async def test_a_long_account_comes_as_a_file(table, file):
    rows = "".join(f"Imp {n},lots,1\n" for n in range(60))
    await table.play(f"refused gm: /bestiary import file:{file(f'Monster,AC,HD{chr(10)}{rows}')}")
    assert table.attached.decode().count("will not do for armor class") == 60


async def test_the_old_school_button_reads_the_table_again(table, file):
    await table.play(f"""
        gm: /bestiary import file:{file(GIANT)}
        says AC 4 · 8 hp
        says old-school
        gm: click Read it the old-school way
        says AC 15 · 36 hp
    """)


async def test_a_button_never_undoes_a_later_change(table, file):
    await table.play(f"""
        gm: /bestiary import file:{file(GIANT)}
        gm: /bestiary save name:Hill Giant hp:50
        refused gm: click Read it the old-school way
        says changed since
    """)
    assert (await saved(table))["Hill Giant"]["hp"] == 50


async def test_pasting_blocks(table):
    await table.play(r"""
        gm: /bestiary paste
        gm: submit blocks:Gnoll\nAC 5; HD 2; D 2-8\n\nBear: AC 13, HD 4, Att 2 claws (1d3)
        says Saved 2 sheets: Gnoll and Bear
        says Gnoll: AC 5 descending is 14
        gm: /bestiary paste
        refused gm: submit blocks:Imp: AC lots, HD 1, hp 3, ML 7
        says armor class
    """)
    assert table.attached.startswith(b"Imp: AC lots")


async def test_an_entry_gains_and_loses_weapons(table):
    await table.play("""
        gm: /bestiary save name:Bear stats:AC 6, HD 4, Att 2 x claw (1d3), 1 x bite (1d6), MV 40
        says AC 6 descending is 13
        says 2 x claw (1d3), 1 x bite (1d6)
        gm: /bestiary weapon name:Bear weapon:boulder damage:2-12
        says boulder is ranged
        gm: /bestiary weapon name:Bear weapon:bite remove:true
        gm: /bestiary save name:Bears hp:3
        says Did you mean Bear
    """)
    bear = (await saved(table))["Bear"]
    assert (bear["routine"], bear["weapon"], bear["weapon 2"]) == (
        "2 x claw (1d3)",
        "claw",
        "boulder",
    )


async def test_editing_neither_heals_nor_mends(table, file):
    hurt = "name,hp,wounds,armor,shield,weapon,lost hp,lost wounds,broken armor,broken shield,"
    hurt += "broken weapon\nMira,10,3,heavy,yes,axe,6,1,1,yes,yes"
    await table.play(f"""
        gm: /character import file:{file(hurt)}
        gm: /character edit hp:11 wounds:4 armor:trollskin shield:true weapon:axe
        says shield, 1 armor die and axe broken
        gm: click Whole sheet
        says 5/11 hp
        says 3/4 wounds
        gm: /character weapon weapon:axe damage:1d8
        says axe broken
        gm: /character edit stats:hp 3
        gm: click Whole sheet
        says 1/3 hp
    """)


async def test_notes_are_not_shown_to_the_channel_nor_a_channels_number(table):
    await table.play("""
        ann: /character create name:Mira stats:hp 5, notes owes the guild
        says owes the guild
        gm: /fight start system:hp
        ann: /join
        ann: /character show
        says Mira is in a fight in #
        never owes the guild
        ann: /character list
        never <#
    """)


async def test_the_reply_warns_of_a_guessed_encoding(table, tmp_path):
    (path := tmp_path / "monsters.csv").write_bytes("name,hp\nГоблин,4".encode("cp1251"))
    await table.play(f"""
        gm: /bestiary import file:{path}
        says read as Windows-1252, which gives “Ãîáëèí”
        says save it as UTF-8
    """)


async def test_a_stray_cell_fits_in_the_workers_memory(table, tmp_path, saved_workbook):
    def add_space(book):
        book.active["XFD1048576"] = " "

    (path := tmp_path / "monsters.xlsx").write_bytes(saved_workbook([["name"], ["Orc"]], add_space))
    await table.play(f"gm: /bestiary import file:{path}\nsays Saved 1 sheet: Orc")
