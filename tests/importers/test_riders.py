"""What a stat line says beside its numbers: riders, damage labels, immunities and experience."""

import pytest

from bot.importers import read_sheet
from bot.rules.sheets.options import new_character


def sheet_of(line):
    return new_character("Foe", read_sheet({"stats": line}).options, pc=False).sheet


@pytest.mark.parametrize(
    ("line", "blows"),
    [
        ("Att claw (1d3), bite (1d4 + poison)", ["1d3", "1d4 poison"]),
        ("Att bite (1d4 + poison (save +2, or 1d6))", ["1d4 poison (save +2, or 1d6)"]),
        ("Att bite (1d4, poison, save +2)", ["1d4 poison (save +2)"]),
        ("Att bite (1d4) + poison", ["1d4 poison"]),
        ("#AT 1 sting, D 1d4 + poison sting", ["1d4 poison"]),
        ("#AT 1, D 1d8, poison", ["1d8 poison"]),
        ("#AT 3, D 1-4/1-4/1-6 + poison", ["1d4", "1d4", "1d6 poison"]),
        ("#AT 1 claw/1 bite, D 1d3/1d3 + paralysis", ["1d3 paralysis", "1d3 paralysis"]),
        ("#AT 1 claw/1 bite, D 1d3/1d4, all + paralysis", ["1d3 paralysis", "1d4 paralysis"]),
        ("#AT 1 bite, 1 gaze, D 1d10 bite, petrification gaze", ["1d10", "none petrification"]),
        ("Attacks: bite 2d4 (fever)", ["2d4 fever"]),
        ("Attacks: suck 3 hp", ["3"]),
        ("Attacks: claws d4 & d4", ["1d4", "1d4"]),
        ("Att bite (2d6 fire)", ["2d6[fire]"]),
        ("Att bite (1d6, see below)", ["1d6"]),
        ("bite (1d4 + poison), ML 7", ["1d4 poison"]),
    ],
)
def test_a_rider_stays_with_its_attack(line, blows):
    sheet = sheet_of(f"AC 7, HD 1, {line}")
    routine = sheet.routine or [sheet.in_hand]
    assert [f"{blow.damage} {blow.rider}".strip() for blow in routine] == blows


@pytest.mark.parametrize(
    ("line", "immune", "resists"),
    [
        ("immune fire and sleep, resists ranged", ["fire", "sleep"], ["ranged"]),
        ("Immune: Poison, Paralysis; Resistances: cold; ML 8", ["poison", "paralysis"], ["cold"]),
        ("Immune to nonmagical weapons, fire damage", ["fire", "nonmagical weapons"], []),
        ("Damage Immunities fire; Condition Immunities charmed", ["fire", "charmed"], []),
    ],
)
def test_immunities(line, immune, resists):
    sheet = sheet_of(line)
    assert (sheet.immune, sheet.resists) == (immune, resists)


@pytest.mark.parametrize("line", ["HD 2, hp 8, 8, 7, ML 7", "hp 8, 8 and 7", "HD 2 (hp 8, 8, 7)"])
def test_a_list_of_hit_points(line):
    reading = read_sheet({"stats": line})
    assert (reading.options["hp"], reading.each_hp) == (8, [8, 8, 7])


@pytest.mark.parametrize(
    ("worn", "ac"), [("as leather", 12), ("as chain", 14), ("as plate and shield", 17)]
)
def test_armor_by_what_is_worn(worn, ac):
    assert sheet_of(f"Armour: {worn}, HD 2").ac == ac


def test_the_plus_in_a_weapons_name_is_not_its_bonus():
    sheet = sheet_of("AC 14, HP 9, ATK 2 +1 greatsword +7 (1d12+1), LV 5")
    assert (sheet.attack, sheet.weapon) == (7, "+1 greatsword")


def test_experience_is_read_and_a_treasure_is_not_carried():
    sheet = sheet_of("Tin Monster: AC 2 [17], HD 5, XP 1,250, SP rusts, Treasure 20 gp 30 sp")
    assert (sheet.ac, sheet.xp, sheet.gp, sheet.sp) == (17, 1250, 0, 0)


@pytest.mark.parametrize(
    ("typed", "damage", "rider"),
    [
        ("1d6 (poison)", "1d6", "poison"),
        ("1d6 + poison (save +2, or 1d6)", "1d6", "poison (save +2, or 1d6)"),
        ("1d8 (slashing)", "1d8 # (slashing)", ""),
    ],
)
def test_the_damage_option_takes_a_rider_in_brackets(typed, damage, rider):
    weapon = new_character("Foe", read_sheet({"damage": typed}).options, pc=False).sheet.in_hand
    assert (weapon.damage, weapon.rider) == (damage, rider)
