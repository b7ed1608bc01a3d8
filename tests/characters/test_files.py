"""Characters in files."""

import pytest

from bot.importers import sheet_files
from bot.importers.stat_lines.command_options import read_character
from bot.rules.sheets.options import new_character, revise
from bot.rules.sheets.sheet import Character
from bot.services.library.saved_sheets import Card
from bot.ui.kit.text import length
from bot.ui.library import cards


def everything() -> Character:
    line = "Level 5 Burglar, AC 7, STR 16 (+3), DEX 4, dagger +4 (1d4+2), bow, 12 gp, 3 cp"
    options = read_character({"stats": f"{line}, dead yes, immune fire, resists ranged"}).options
    character = new_character("Odo", options, pc=True)
    revise(character, {"xp": 7, "cha": 9, "rider": "poison", "gear": "3 torches\n1 rope, silk"})
    return character


@pytest.mark.parametrize("kind", ["json", "csv"])
def test_an_export_comes_back_unchanged(kind):
    unskilled = new_character("Pip", {"class": "thief", "level": 2, "skills": {}, "ac": 4}, pc=True)
    characters = [everything(), unskilled, new_character("Old", {"str": 16}, pc=True)]
    for pc in (True, False):
        found = sheet_files.read(sheet_files.write(characters, kind), pc=pc)
        assert (found.characters, found.remarks) == (characters, [])


def test_a_players_own_table_has_scores_levels_and_totals():
    table = "Name,Class,Level,AC,STR,DEX,Damage,Skills,Gear\nOdo,Priest,2,4,16,5,1d6+2,swim,rope"
    found = sheet_files.read(table.encode(), pc=True)
    sheet = found.characters[0].sheet
    assert (sheet.class_, sheet.level, sheet.xp, sheet.ac) == ("cleric", 2, 1500, 15)
    assert (sheet.scores, sheet.stats) == ({"str": 16, "dex": 5}, {"str": 2, "dex": -2})
    assert (sheet.in_hand.total_damage, sheet.gear) == (True, "1 rope")
    said = " ".join(remark for _, remark in found.remarks)
    assert all(part in said for part in ("plays as a cleric", "16 is +2", "descending", "skills"))


def test_the_fullest_card_fits_in_a_panel():
    character, long = everything(), ["*" * 37 + f"{number:03}" for number in range(200)]
    for name in long[:8]:
        revise(character, {"weapon": name, "rider": "*" * 100})
    sheet = character.sheet
    sheet.skills = dict.fromkeys(long[:25], "1d6+" * 49 + "1")
    sheet.immune, sheet.resists, sheet.notes = long[:20], long[:20], "*" * 1000
    sheet.gear = "\n".join(f"1 {name}" for name in long)
    panel = cards.card(Card(character)).panel
    texts = [panel.title, panel.description, panel.footer, *map("".join, panel.fields)]
    assert sum(map(length, texts)) <= 6000
    assert all(length(value) <= 1024 for _, value in panel.fields)
