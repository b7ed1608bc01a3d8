"""Tests numbers that look like one thing and mean another."""

import pytest

from bot.importers import read_sheet, sheet_files
from bot.rules.sheets.amounts import read_amount


@pytest.mark.parametrize(
    ("line", "attack", "said"),
    [
        ("AC 2, HD 9, Att 1 sword +2, Dmg 1d8+2", 7, "+2 of sword is left out"),
        ("AC 17, HD 9, Att 1 sword +2, Dmg 1d8+2", 7, "+2 of sword is left out"),
        ("AC 14, HD 3, Att 1 bite +4 (1d8)", 4, "+4 of bite is its to-hit"),
        ("AC 6, HD 1, To Hit 19, Dmg 1d6", 0, "read as THAC0"),
        ("AC 5, HD 9, To Hit 12, Dmg 1d6", 7, "read as THAC0"),
        ("AC 14, HD 9, To Hit 8, Dmg 1d6", 8, ""),
    ],
)
def test_to_hit(line, attack, said):
    reading = read_sheet({"stats": line})
    assert reading.options["attack"] == attack
    assert said in " ".join(reading.notes)


def test_dice_with_no_sides_have_six():
    assert read_sheet({"stats": "AC 5, HD 8, Damage 2 dice"}).options["damage"] == "2d6"
    assert read_amount("1 die + 2").text == "1d6 + 2"


def test_a_column_headed_armor_can_descend():
    found = sheet_files.read(b"Name,Armor,HD,Damage\nOrc,6,1,1d6\nOgre,5,4+1,1d10\n", pc=False)
    assert [it.sheet.ac for it in found.characters] == [13, 14]
