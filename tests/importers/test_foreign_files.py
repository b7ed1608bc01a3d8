import json
from datetime import date

import pytest
from openpyxl.styles import PatternFill

from bot.importers import sheet_files, spell_routine


def read(data, **how):
    return sheet_files.read(data.encode() if isinstance(data, str) else data, pc=False, **how)


def numbers(characters):
    return {
        it.name: (
            *(it.sheet.ac, it.sheet.hp, it.sheet.morale),
            "/".join(blow.damage for blow in it.sheet.routine or [it.sheet.in_hand]),
        )
        for it in characters
    }


def listed(data, **how):
    found = read(data, **how)
    assert not found.problems
    return numbers(found.characters)


TWO = {"Gnoll": (14, 9, 8, "2d4"), "Bear": (13, 18, 7, "1d3/1d3/1d6")}
GNOLL = "AC 5, HD 2, Att 1 weapon (2d4), ML 8"
BEAR = "AC 6, HD 4, Att 2 claws (1d3), bite (1d6), ML 7"

LAYOUTS = {
    "csv": "Monster,Armour Class,Hit Dice,No. of Attacks,Dam,Morale,Size\n"
    "Gnoll,5,2,1,2-8,8,Medium\nBear,6,4,3,1-3/1-3/1-6,7,Large",
    "sections": "My monsters\n\nName;AC;HD;Dmg;ML\nHumanoids;;;;\nGnoll;5;2;2d4;8\n\n"
    "Name;ML;AC;HD;Dmg\nBeasts\nBear;7;6;4;1d3/1d3/1d6\nTotal;;;6;",
    "both scales": "Name,AC,AAC,HD,Damage,ML\nGnoll,5,14,2,2d4,8\nBear,6,n/a,4,1d3/1d3/1d6,7",
    "no name heading": ",AC,HD,Damage,ML\nGnoll,5,2,2d4,8\nBear,6,4,1d3/1d3/1d6,7",
    "numbered attacks": "Name,AC,HD,ML,Attack 1,Damage 1,Attack 2,Damage 2\n"
    "Gnoll,5,2,8,flail,2d4,-,-\nBear,6,4,7,2 claws,1d3,bite,1d6",
    "a line in a cell": f'Name,Stats\nGnoll,"{GNOLL}"\nBear,"{BEAR}"',
    "turned": "Name,Gnoll,Bear\nAC,5,6\nHD,2,4\nDamage,2d4,1d3/1d3/1d6\nMorale,8,7",
    "aligned": "Monster   AC  HD  Damage        ML\nGnoll     5   2   2d4           8\n"
    "Bear      6   4   1d3/1d3/1d6   7",
    "markdown table": "# Foes\n\n| Monster | AC | HD | Damage | ML |\n|---|---|---|---|---|\n"
    "| **Gnoll** | 5 | 2 | 2d4 | 8 |\n| [Bear](bear.md) | 6 | 4* | 1d3/1d3/1d6 | 7 |",
    "markdown turned": "| | Gnoll | Bear |\n|---|---|---|\n| Armor Class: | 14 | 13 |\n"
    "| Hit Dice: | 2 | 4 |\n| Damage: | 2d4 | 1d3/1d3/1d6 |\n| Morale: | 8 | 7 |",
    "markdown pages": "# Gnoll\n\nLazy.\n\n| Armour Class | 5 [14] |\n| --- | --- |\n"
    "| Hit Dice | 2 (9hp) |\n| Attacks | 1 × weapon (2d4) |\n| Movement | 90’ |\n| Morale | 8 |\n"
    "| Treasure Type | D |\n\n- **Leader:** Has 16 hp.\n\n# Bears\n\n## Bear\n\n### Stats\n\n"
    "| AC | HD | Damage | ML |\n|--|--|--|--|\n| 6 | 4 | 1d3/1d3/1d6 | 7 |",
    "markdown lists": "## Gnoll\n*Medium humanoid*\n- **AC:** 5\n- **HD:** 2\n- **Damage:** 2d4\n"
    "- **Morale:** 8\n\nThey hunt.\n\nWeapon: a flail, mostly.\n\n## Bear\n"
    f"> {BEAR}",
    "blocks": "Gnoll\nNo. Enc.: 1d6\nArmor Class: 5\nHit Dice: 2\nDamage: 2d4\nMorale: 8\n"
    "They laugh a lot.\n\nBear\nBig and brown.\nNo. Enc.: 1\nArmor Class:\t6\nHit Dice: 4\n"
    "Damage: 1d3/1d3/1d6\nMorale: 7\n",
    "blocks without gaps": f"Gnoll\n{GNOLL}\nBear\n{BEAR}",
    "named blocks": f"Name: Gnoll\n{GNOLL}\nName: Bear\n{BEAR}",
    "wrapped": "GNOLL\nAC 5, HD 2, Att 1 weapon\n(2d4), ML\n8\n\nBEAR\nAC 6, HD 4, Att 2 claws "
    "(1d3),\nbite (1d6), ML 7",
    "lines": f"Gnoll (4): {GNOLL}\n2. Bear - {BEAR}.",
    "a module": f"The room stinks. Here lives a Gnoll ({GNOLL}) with his 2 Bear ({BEAR}).",
    "json": '{"monsters": [{"name": "Gnoll", "armor_class": 5, "hitDice": "2", "morale": 8,'
    '"damage": "2-8"}, {"name": "Bear", "armor_class": 6, "hitDice": 4, "morale": 7,'
    '"attacks": ["2 claws (1d3)", "bite (1d6)"]},]}',
    "json map": json.dumps(
        {
            "Gnoll": {"ac": {"descending": 5, "ascending": 14}, "hd": {"count": 2}, "ml": 8,
                      "attacks": [{"name": "flail", "damage": "2d4"}]},
            "Bear": {"ac": {"value": 13}, "hp": {"value": 18}, "ml": 7, "mate": {"hp": 3},
                     "attacks": [{"name": "claw", "count": 2, "damage": "1d3"},
                                 {"name": "bite", "damage": "1d6"}]},
        }
    ),
    "json lines": f'{{"name": "Gnoll", "stats": "{GNOLL}"}}\n{{"name": "Bear", "stats": "{BEAR}"}}',
}  # fmt: skip


@pytest.mark.parametrize("layout", LAYOUTS)
def test_two_monsters_in_any_layout(layout):
    assert {name.title(): it for name, it in listed(LAYOUTS[layout]).items()} == TWO


def test_the_hill_giant():
    found = read("Name,AC,HD,Damage,THAC0,Morale\nHill Giant,4,8,2d8,12,8")
    sheet = found.characters[0].sheet
    assert (sheet.ac, sheet.hp, sheet.attack, sheet.wounds, sheet.armor) == (15, 36, 7, 3, "heavy")
    assert "descending" in found.said[0]
    assert "count of d8" in found.said[1]


def test_a_file_is_judged_by_most_of_its_rows():
    rows = "Monster,AC,HD\nMan,10,1\nOrc,6,1\nOgre,5,4\n"
    assert [it[0] for it in listed(rows).values()] == [9, 13, 14]
    assert [it[0] for it in listed(rows, ac="ascending").values()] == [10, 6, 5]
    found = read("Monster,AC,HD\nOoze,8,3\nOrc,13,1\nOgre,14,4")
    assert found.characters[0].sheet.ac == 8
    assert ("Ooze", "AC 8 ascends, as most here do") in found.doubts


def test_pasted_blocks_are_judged_each_alone():
    found = sheet_files.read_pasted("Gnoll: AC 5, HD 2\nGhoul: AC 14, HD 2\nOrc: AC 13, HD 1")
    assert [it.sheet.ac for it in found.characters] == [14, 14, 13]


def test_our_own_columns_keep_their_meaning_and_offer_the_other():
    table = "Name,AC,HD,Damage\nHill Giant,4,8,2d8"
    found = read(table)
    assert numbers(found.characters) == {"Hill Giant": (4, 8, None, "2d8")}
    assert numbers(found.old_school) == {"Hill Giant": (15, 36, None, "2d8")}
    assert listed(table, ac="descending") == {"Hill Giant": (15, 8, None, "2d8")}
    assert listed(table, hd="count") == {"Hill Giant": (15, 36, None, "2d8")}
    assert not read(table, ac="ascending", hd="die").old_school
    assert not read("name,ac,hd\nKnight,17,d8").old_school


def test_our_columns_with_cells_that_only_another_game_has_are_that_games():
    assert listed("Name,AC,HD\nOgre,5,4+1\nGiant,4,8")["Giant"][:2] == (15, 36)
    assert listed("Monster,AC,HD\nOgre,14,d10")["Ogre"][:2] == (14, 10)


def test_every_unreadable_cell_is_named_and_the_rest_are_read():
    found = read("Monster,AC,HD,Dmg\nOrc,6,1,1d6\nImp,lots,some,1d4\nRat,7,1,46028\nBat,7,1,6-Jan")
    assert ([it.name for it in found.characters], found.unread) == (["Orc"], 3)
    assert [problem.partition(":")[0] for problem in found.problems] == [
        "Row 3, column AC (Imp)",
        "Row 3, column HD (Imp)",
        "Row 4, column Dmg (Rat)",
        "Row 5, column Dmg (Bat)",
    ]
    assert all("date" in problem for problem in found.problems[2:])


def test_an_empty_cell_that_others_fill_is_pointed_out():
    found = read("Monster,AC,HD,Dmg\nOrc,6,1,1d6\nImp,-,1,1d4")
    assert found.doubts == [("Imp", "no armor class is given, so it is 12")]


@pytest.mark.parametrize(
    ("headings", "missing"),
    [
        ("AC,HP,Bonk", "“Damage”"),
        ("Hide,HP,Dmg", "“AC”"),
        ("AC,Grit,Dmg", "“HP”"),
        ("AC,HD,Dmg", None),
    ],
)
def test_a_number_that_no_column_gives_is_pointed_out(headings, missing):
    said = read(f"Monster,{headings}\nOrc,14,5,1d6\nImp,15,3,1d4").warnings
    assert [it.split(".")[0] for it in said if it.startswith("Nothing")] == (
        [f"Nothing is read as {missing}"] if missing else []
    )


def test_monsters_of_one_name_are_told_apart():
    found = listed("Monster,AC,HD\nWorm,6,11\nWorm,6,12\nworm,5,12")
    assert list(found) == ["Worm", "Worm (12 HD)", "worm (3)"]


def test_what_has_another_meaning_goes_to_the_notes():
    rows = "".join(f"M{n},5,2,Small,{n},{n + 3}\n" for n in range(10, 16))
    found = read(f"Monster,AC,HD,Size,Morale,Str\n{rows}")
    sheet = found.characters[0].sheet
    assert (sheet.morale, sheet.notes, sheet.stats) == (None, "size Small; morale 10", {"str": 1})


def test_five_columns_of_saves():
    sheet = read("Monster,AC,HD,D,W,P,B,S\nElf,5,1,12,13,13,15,15").characters[0].sheet
    assert (sheet.save, sheet.saves) == (15, {"death": 12, "wands": 13, "paralysis": 13})


def test_variants_take_their_parents_name():
    boars = [{"type": "Wild", "ac": 7, "hd": 3}, {"type": "Giant", "ac": 6, "hd": 7}]
    monsters = [{"name": "Orc", "ac": 6, "hd": 1}, {"name": "Boar", "variants": boars}]
    assert list(listed(json.dumps(monsters))) == ["Orc", "Boar, Wild", "Boar, Giant"]


@pytest.mark.parametrize("first", ["Name", "Monster"])
def test_a_workbook_as_it_is_saved(saved_workbook, first):
    def dress(book):
        book.active.merge_cells("A2:D2")
        book.active.merge_cells("B3:B4")
        book.active["D5"] = "=SUM(D3:D4)"

    rows = [[first, "AC", "Damage", "HP"], ["The crypt"], ["Ghoul", 14, "1d4", "1.6E+01"]]
    rows += [["Ghast", None, "1d6", 20.0], ["Total"]]
    assert listed(saved_workbook(rows, dress)) == {
        "Ghoul": (14, 16, None, "1d4"),
        "Ghast": (14, 20, None, "1d6"),
    }


def test_a_range_that_became_a_date_is_refused(saved_workbook):
    found = read(saved_workbook([["Monster", "HD", "Damage"], ["Orc", 1, date(2026, 1, 6)]]))
    assert "date" in found.problems[0]


def test_empty_formatting_counts_toward_no_limit(saved_workbook):
    def dress(book):
        for tab in (book.create_sheet(), book.create_sheet()):
            tab["A1"].fill = PatternFill("solid", fgColor="EEEEEE")
            for row in tab["A1:Z1000"]:
                for cell in row:
                    cell._style = tab["A1"]._style

    assert list(listed(saved_workbook([["name", "hp"], ["Orc", 5]], dress))) == ["Orc"]


def test_a_name_alone_in_our_own_table_is_a_sheet_unless_set_off_as_a_heading():
    found = read("name,hp,ac\nUNDEAD,,\nGhoul,9,14\nRat,,\n\nWolves,,\nWolf,9,13")
    assert [it.name for it in found.characters] == ["Ghoul", "Rat", "Wolf"]
    assert found.said == ["Passed over as headings or totals: UNDEAD and Wolves."]


def test_traits_that_our_own_table_leaves_to_a_name_are_stated():
    found = read("name,weapon,damage\nWolf,bite,1d6\nOrc,axe,")
    assert found.remarks == [("Wolf", "bite is unarmed, serious")]


def test_a_routine_in_our_own_damage_column():
    sheet = read("name,weapon,damage\nBear,claws,1-3/1-3/1-6").characters[0].sheet
    assert spell_routine(sheet.routine) == "2 x claws (1d3), 1 x claws (1d6)"


@pytest.mark.parametrize(
    ("table", "attack", "blows", "said"),
    [
        ("Monster,AC,HP,Atk,Dmg\nOgre,14,19,4,1d10", 4, 0, "bonus to hit"),
        ("Monster,AC,HD,Atk,Dmg\nApe,6,4,2,1d4", 3, 2, "number of attacks"),
        ("Monster,AC,THAC0,Attack,Dmg\nApe,6,16,2,1d4", 3, 2, "number of attacks"),
        ("Monster,AC,HD,Attack,Dmg\nOgre,14,4,4,1d10", 4, 0, "bonus to hit"),
    ],
)
def test_a_bare_number_under_attack_is_a_stated_guess(table, attack, blows, said):
    found = read(table)
    sheet = found.characters[0].sheet
    assert (sheet.attack, len(sheet.routine)) == (attack, blows)
    assert said in " ".join(found.said)


def test_markup_in_a_cell_is_no_part_of_it():
    rows = "Monster,AC,HD,Attacks,Damage\nApe,**６**,4**,<b>2 claws</b>,`1d4`"
    assert listed(rows) == {"Ape": (13, 18, None, "1d4/1d4")}
