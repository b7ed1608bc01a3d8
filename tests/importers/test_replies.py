"""The reply to a paste or an import, and the ways to start one without a command's options."""

from bot.services.caller import Caller
from bot.services.library.library import Contents
from bot.services.library.saved_sheets import BestiaryLibrary
from bot.ui.library.contents import exported

ORC = "Orc: AC 13, HD 1, Att axe (1d8)"


async def reply_to(table, path, text, encoding="utf-8"):
    path.write_text(text, encoding=encoding)
    await table.play(f"gm: /bestiary import file:{path}")
    return table.last.text.splitlines()


async def test_a_clear_file_gets_only_what_was_saved(table, tmp_path):
    rows = "Monster,AC,HD,Damage,Move,Treasure\nOrc,13,1,1d8,120,D"
    assert await reply_to(table, tmp_path / "foes.csv", rows) == [
        "Saved 1 sheet: Orc.",
        "**Orc** AC 13 · 4 hp · +0 to hit · 1 x attack (1d8)",
    ]


async def test_what_needs_a_look_comes_first(table, tmp_path):
    rows = "Monster,AC,HD,Bonk\nOrqué,13,1,1d8"
    lines = await reply_to(table, tmp_path / "foes.csv", rows, "cp1252")
    before = "\n".join(lines[: lines.index("Saved 1 sheet: Orqué.")])
    assert before.startswith("**Check these:**")
    assert all(word in before for word in ("Windows-1252", "Bonk", "Orqué: no attack"))


async def test_a_right_click_reads_a_posted_stat_block(table):
    await table.play(f"""
        ann: say Look at this one. {ORC}
        gm: right-click Add to bestiary
        says Saved 1 sheet: Orc
        gm: /bestiary show name:Orc
        refused ann: /bestiary show name:Orc
        ann: say Good evening!
        refused gm: right-click Add to bestiary
        says no stat block
    """)


async def test_a_right_click_reads_the_text_and_each_file(table, tmp_path):
    (good := tmp_path / "good.csv").write_text("Monster,AC,HD\nImp,14,1\nOrc,19,9")
    (bad := tmp_path / "bad.json").write_text('{"name": ')
    await table.play(f"""
        ann: say {ORC} file:{good} file:{bad}
        gm: right-click Add to bestiary
        says Saved 2 sheets: Orc and Imp
        says bad.json: That JSON cannot be read
        says Orc: it is given twice
        says AC 13
    """)


async def test_an_import_starts_from_a_button(table, tmp_path):
    (path := tmp_path / "foes.txt").write_text(ORC)
    await table.play(f"""
        gm: /bestiary import
        gm: click Upload a file
        gm: submit file:{path}
        says Saved 1 sheet: Orc
    """)


def test_an_export_asks_to_be_split_only_if_an_import_would_refuse_it():
    library, data = BestiaryLibrary(Caller(1, 1, 1)), b" " * 2_000_000
    assert "parts of 1 MB" in exported(library, Contents(), "csv", data).content
    assert "parts" not in exported(library, Contents(), "json", data).content
    assert "parts of 4 MB" in exported(library, Contents(), "json", data * 3).content
