import csv
import io
import json

import openpyxl
import pytest
from msgspec.structs import replace

from bot.importers import read_sheet, sheet_files
from bot.importers.starter_sets import starter_sets
from bot.refusal import Refusal
from bot.rules.sheets.ability import Ability, Condition
from bot.rules.sheets.options import new_character, revise
from bot.rules.sheets.sheet import Harm

CLEAN = "name,hp,attack,shield,class,weapon\nZoë,4,1,yes,magic-user,bow\nOrc,9,-1,no,,\n"


def read(data):
    return sheet_files.read(data.encode() if isinstance(data, str) else data, pc=False)


def workbook(*rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = "Notes on the first worksheet"
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";"),
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", " , "),
        "My monsters, by name\n\n" + CLEAN.replace("\n", "\n,,,\n\n"),
        "sep=;\nNAME;Hit Points;Attack;Shield;Class;Weapon;\n"
        '"Zoë";4,0;+1;TRUE;Magic User;Bow;\nOrc;9.0;−1',
        workbook(
            ["Monsters"],
            [],
            ["Name", "HP", "attack", "shield", "class", "weapon"],
            ["Zoë", 4.0, 1, True, "magic-user", "bow"],
            ["Orc", "9", -1],
        ),
    ],
    ids=range(11),
)
def test_a_file_as_people_save_it_gives_the_same_sheets(saved):
    assert read(saved) == read(CLEAN)
    assert read(saved).characters[0].sheet.shield


@pytest.mark.parametrize(
    ("saved", "named"),
    [
        ("Title\nname,hp\nOrc,3\n\nImp,lots", "Row 5, column hp"),
        ("name,damage\nOrc,2d", "Row 2, column damage"),
        ("name,hp\n,3", "Row 2, column name"),
        ("name,hp\nOrc,4.5", "Row 2, column hp"),
        ("name,hp\nOrc,3\norc,4", "Row 3, column name"),
        ("name,hp\nOrc, the big,3", "no heading"),
        ("name,hp,HP\nOrc,3,4", "twice"),
        ("what,where\nOrc,cave", "headed “name”"),
        ('name,notes\nOgre,"big\nRat,small', "Row 2 opens a"),
        ("name,weapon,weapon 2\nBear,claw,Claw", "Row 2, column weapon 2"),
        ("name,hp\n", "no sheets"),
        ('{"format": 2, "sheets": []}', "JSON"),
        (workbook(["name", "hp"], ["Orc", "=1+2"]), "Row 2, column hp"),
        (b"PK\x03\x04 cut short", "cannot be read"),
        (b"x" * (1024 * 1024 + 1), "1 MB"),
    ],
    ids=range(15),
)
def test_what_is_wrong_is_named(saved, named):
    try:
        told = read(saved).problems[0]
    except Refusal as refusal:
        told = str(refusal)
    assert named in told


def test_a_column_with_no_rule_is_kept_as_notes_and_reported():
    found = read("name,Treasure\nOrc,gold")
    assert found.characters[0].sheet.notes == "Treasure gold"
    assert "Treasure" in found.characters[0].sheet.notes


@pytest.mark.parametrize("kind", ["json", "csv"])
def test_an_export_imports_unchanged_and_holds_no_formula(kind):
    mira = new_character("=SUM(A1)", {"weapon": "@axe", "damage": "-1 + 1d6", "str": -2}, pc=True)
    revise(mira, {"weapon": "'+bow", "reach": "ranged", "armor": "heavy", "proficient": True})
    mira.sheet.weapon = "@axe"
    mira.bear(Harm(hp=2, armor=1, debilities={"dex": 2}, weapons=["'+bow"]))
    characters = [mira, *(foe for foes in starter_sets().values() for foe in foes)]
    data = sheet_files.write(characters, kind)
    assert read(data) == sheet_files.Imported(characters)
    if kind == "csv":
        cells = [cell for row in csv.reader(io.StringIO(data.decode("utf-8-sig"))) for cell in row]
        assert {cell for cell in cells if cell.startswith(tuple("=+-@"))} == {"-1", "-2"}


def test_every_worksheet_of_sheets_is_read():
    book, out = openpyxl.Workbook(), io.BytesIO()
    for rows in (["name,hp", "Orc,3"], ["name,spell", "Merlin,Sleep"], ["name,ac", "Imp,9"]):
        worksheet = book.create_sheet()
        for row in rows:
            worksheet.append(row.split(","))
    book.save(out)
    assert [it.name for it in read(out.getvalue()).characters] == ["Orc", "Imp"]


@pytest.mark.parametrize("kind", ["json", "csv"])
def test_an_export_carries_everything(kind):
    line = "AC 4, HP 30, LV 6, ATK 2 claw +4 (1d4+1) and 1 bite +6 (2d6), ML 9, system armor, MV 9"
    troll = new_character("TOTAL", read_sheet({"stats": line}).options, pc=False)
    revise(troll, {"weapon": "axe (old), 2 x used", "damage": "(1d6 + 1) × 2 # hot, wet"})
    troll.sheet.routine += [replace(troll.sheet.in_hand, size="raw")]
    troll.sheet.weapons.insert(0, troll.sheet.weapons.pop())
    troll.sheet.abilities = [Ability("=Zap", damage="1d6", uses=2), Ability("Shield Arm", "art")]
    troll.harm.used = {"=Zap": 1}
    troll.conditions = {"cursed": Condition(attack=-1, damage="1d4", lasting=True)}
    troll.standing_answers = {"disarm": "yes"}
    assert read(sheet_files.write([troll], kind)) == sheet_files.Imported([troll])


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("abilities", [{"name": "Zap"}]),
        ("abilities", "not JSON"),
        ("conditions", {"cursed": {"damage": "1d"}}),
        ("uses spent", {"Zap": -1}),
        ("routine", "claw, claw"),
    ],
)
def test_an_edited_export_is_checked(column, cell):
    export = json.dumps({"format": 1, "sheets": [{"name": "Orc", column: cell}]})
    assert f"column {column} (Orc)" in read(export).problems[0]
