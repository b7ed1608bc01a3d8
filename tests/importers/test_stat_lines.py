import pytest

from bot.importers import read_sheet, spell_routine, to_row
from bot.refusal import Refusal
from bot.rules.sheets.amounts import read_amount
from bot.rules.sheets.options import new_character, revise
from bot.rules.sheets.weapons import weapon_called


def made(stats=None, **typed):
    reading = read_sheet({"stats": stats, **typed})
    return new_character("It", reading.options, pc=False)


def facts(stats=None, **typed):
    character = made(stats, **typed)
    sheet = character.sheet
    return to_row(character) | {"blows": spell_routine(sheet.routine or [sheet.in_hand])}


def has(found, **wanted):
    assert {key: found.get(key) for key in wanted} == wanted


BEAR = {"ac": 13, "hp": 18, "attack": 3, "save": 15, "morale": 7, "weapon": "bite"}
BEAR["blows"] = "2 x claw (1d3), 1 x bite (1d6)"


@pytest.mark.parametrize(
    "line",
    [
        "AC 6 [13], HD 4 (18hp), Att 2 x claw (1d3), 1 x bite (1d6), THAC0 16 [+3], "
        "MV 120' (40'), SV D12 W13 P14 B15 S16 (2), ML 7",
        "Armour Class 6 [13] Hit Dice 4 (18hp) Attacks 2 × claw (1d3), 1 × bite (1d6) THAC0 16 "
        "[+3] Movement 120’ (40’) Saving Throws D12 W13 P14 B15 S16 (2) Morale 7 Alignment "
        "Neutral Hug: If both paws hit, it does 2d8 damage. It attacks 3 times when hurt.",
        "AC 6; HD 4; hp 18; #AT claw/claw/bite; D 1-3/1-3/1-6; Save F2; ML 7",
        "AC6 HD4 #AT 2 claw, 1 bite D1-3/1-3/1-6 SV F2 ML7",
        "Armor Class: 13 Hit Dice: 4 No. of Attacks: 2 claw, 1 bite + hug Damage: 1d6 bite, "
        "1d3 claw, 2d8 hug Save As: Fighter: 2 Morale: 7",
        "No. Enc.: 1d4 Armor Class: 6 Hit Dice: 4 Attacks: 3 (2 claw, 1 bite) Damage: "
        "1d3/1d3/1d6 Save: F2 Morale: 7 Hoard Class: VI",
        "HD 4; AC 6[13]; Atk 2 claw (1d3), bite (1d6); Move 9; Save 15; Morale 7; CL/XP 4/120",
        "**AC** 13 | **HD** 4 | **Att** 2x Claw (1d3) Bite (1d6) | **Sv** 15 | **ML** 7",
        "ac=13 • hd=4 • atk=two claw 1d3 and bite 1d6 • save=15 • morale=7",
        "AC 13, HP 18, ATK 2 claw +3 (1d3) and 1 bite +3 (1d6), MV near (climb, LV 3, ML 7",
    ],
    ids=range(10),
)
def test_one_bear_as_each_game_writes_it(line):
    has(facts(line), **BEAR)


@pytest.mark.parametrize(
    ("line", "ac"),
    [
        ("AC 13 [6]", 13),
        ("AC -2 [21], HD 9", 21),
        ("AC 15 (11), HD 1", 15),
        ("AC 15 (m), HD 1", 15),
        ("AC 9, HD 1", 10),
        ("AC 10, HD 1", 10),
        ("AC 10, THAC0 19", 9),
        ("AC 14, THAC0 17", 14),
        ("AC 5", 5),
        ("AC 5, HD d8", 5),
        ("AAC 9, HD 1", 9),
        ("AC 8, HP 9, LV 2", 8),
        ("AC 7 (9), HD 2", 12),
    ],
)
def test_armor_class(line, ac):
    assert made(line).sheet.ac == ac


@pytest.mark.parametrize(
    ("dice", "rolled", "hp", "attack", "breath", "die", "wounds"),
    [
        ("1/4", None, 1, 0, 17, "d4", 1),
        ("½", "1d4", 2, 0, 17, "d4", 1),
        ("1-4 hp", "1d4", 2, 0, 17, "d4", 1),
        ("1-1", "1d8-1", 3, 0, 15, "d6", 1),
        ("1+1", "1d8+1", 5, 1, 15, "d6", 1),
        ("2d8+2", "2d8+2", 11, 2, 15, "d8", 1),
        ("3+1*", "3d8+1", 14, 3, 15, "d8", 2),
        ("3 to 7", "3d8", 13, 2, 15, "d8", 2),
        ("6+3", "6d8+3", 30, 6, 13, "d10", 3),
        ("7-9", "7d8", 31, 6, 10, "d12", 3),
        ("8/12/16", "8d8", 36, 7, 10, "d12", 3),
        ("8 + 1-2", "8d8+1d2", 37, 7, 10, "d12", 3),
        ("9 (+8)", "9d8", 40, 8, 10, "d12", 3),
        ("9+1", "9d8+1", 41, 8, 10, "d12", 3),
        ("13 (60hp)", "13d8", 60, 9, 5, "d20", 4),
        ("5 to 12 (8hp per HD), THAC0 By HD", "5d8", 40, 4, 13, "d10", 2),
        ("30", "30d8", 135, 14, 2, "d20", 4),
    ],
)
def test_what_follows_from_hit_dice(dice, rolled, hp, attack, breath, die, wounds):
    found = facts(f"HD {dice}")
    has(found, hit_dice=rolled, hp=hp, attack=attack, save=breath, hd=die, wounds=wounds)


@pytest.mark.parametrize(
    ("ac", "armor"), [(11, "none"), (12, "light"), (14, "heavy"), (17, "trollskin")]
)
def test_armor_dice_follow_from_a_stat_line_but_not_from_an_option_by_name(ac, armor):
    assert made(f"AC {ac}, HD 2").sheet.armor == armor
    assert made(f"AC {ac}, HD 2, armor light").sheet.armor == "light"
    assert read_sheet({"stats": f"ac {ac}"}).options == {"ac": ac}


@pytest.mark.parametrize(
    ("saves", "five"),
    [
        ("14", (14, 14, 14, 14, 14)),
        ("F7", (8, 9, 10, 10, 12)),
        ("Normal Man", (14, 15, 16, 17, 18)),
        ("D3", (12, 13, 14, 15, 16)),
        ("D8 P10 W9 B13 S12", (8, 9, 10, 13, 12)),
        ("D11 R12 H13 B14 S15", (11, 12, 13, 14, 15)),
        ("11/12/14/16/15", (11, 12, 14, 16, 15)),
        ("Fort +2, Ref +1", (10, 11, 12, 13, 14)),
    ],
)
def test_saves(saves, five):
    found = facts(f"HD 4, SV {saves}")
    assert tuple(found[it] for it in ("death", "wands", "paralysis", "save", "spells")) == five


@pytest.mark.parametrize(
    ("attacks", "blows", "others"),
    [
        ("#AT 2, D 1-6", "2 x attack (1d6)", []),
        ("D 1d4/1d4/1d8", "2 x attack (1d4), 1 x attack (1d8)", []),
        ("#AT 3, D 1d4/1d4/special", "2 x attack (1d4), 1 x attack (none)", []),
        ("D 1d6/2", "1 x attack (1d6 / 2)", []),
        ("D 1d8 piercing + 2d6 fire", "1 x attack (1d8[piercing]+2d6[fire])", []),
        ("D (1d6+1)*2", "1 x attack ((1d6+1) × 2)", []),
        ("D 1d8[fire]+str", "1 x attack (1d8[fire]+STR)", []),
        ("D by weapon", "1 x attack (1d6)", []),
        ("D 2d4 or by weapon +1", "1 x attack (2d4)", []),
        ("Att 1 touch, D 1d4 + 1 point Strength loss", "1 x touch (1d4)", []),
        ("Att 1 bite + hold, D 1d6 bite + 1d6/round hold", "1 x bite (1d6)", []),
        ("Att 1 x bite (1d6 × 10)", "1 x bite (1d6 × 10)", []),
        ("Att talons or beak (1d6)", "1 x talons or beak (1d6)", []),
        ("Att bite (1d10 + poison), gaze", "1 x bite (1d10), 1 x gaze (none)", []),
        ("Att 2 x tusk (2d4) or 1 x trample (4d8)", "2 x tusk (2d4)", ["trample"]),
        (
            "Att [2 x claw (1d4)] or [1 x wing (1d6), 1 x tail (1d8)]",
            "2 x claw (1d4)",
            ["wing", "tail"],
        ),
        (
            "Att 1 bite or breath, 1 tail, D 2d8 bite, 1d6 tail",
            "1 x bite (2d8), 1 x tail (1d6)",
            ["breath"],
        ),
        ("Att 1 fist or by weapon, D 1d12 fist, 1d6 or by weapon", "1 x fist (1d12)", ["weapon"]),
        ("#AT 1, Dmg 1d8 (long sword) or 1d6 (short bow)", "1 x long sword (1d8)", ["short bow"]),
        ("Att 2 or 4 x weapon (1d6)", "2 x weapon (1d6)", []),
        ("Att 1 x claw/bite (1d2)", "1 x claw or bite (1d2)", []),
        ("Att claw/claw/bite (1d4/1d4/1d8)", "2 x claw (1d4), 1 x bite (1d8)", []),
        ("Att 3 1-4/1-4/1-8", "2 x attack (1d4), 1 x attack (1d8)", []),
        ("Att 2 claws, 1 bite (1d4)", "2 x claws (1d4), 1 x bite (1d4)", []),
        ("Att None", "1 x no attack (none)", []),
    ],
)
def test_attacks(attacks, blows, others):
    sheet = made(f"AC 5, HD 2, {attacks}").sheet
    routine = sheet.routine or [sheet.in_hand]
    assert spell_routine(routine) == blows
    assert [it.name for it in sheet.weapons if it.name not in {a.name for a in routine}] == others


def test_each_attack_has_its_own_size_and_bonus():
    sheet = made("AC 15, HP 30, ATK 1 nip +2 (1d2) and 1 claw +4 (1d8) and 1 bite +5 (1d10)").sheet
    assert (sheet.weapon, sheet.attack) == ("bite", 5)
    assert [(it.size, it.bonus) for it in sheet.routine] == [
        ("raw", -3),
        ("serious", -1),
        ("big", 0),
    ]


@pytest.mark.parametrize(
    ("line", "stats"),
    [
        ("S +1, D -1, Ch +2", {"str": 1, "dex": -1, "cha": 2}),
        ("STR 16, DEX 9, CON 13, INT 3, WIS 18", {"str": 2, "con": 1, "int": -3, "wis": 3}),
        ("S 16 D 5 C 13", {"str": 2, "dex": -2, "con": 1}),
        ("str 3, dex 4", {"str": 3, "dex": 4}),
    ],
)
def test_scores_become_modifiers(line, stats):
    assert made(line).sheet.stats == stats


def test_any_option_by_name():
    found = facts("system armor wounds 3, shield yes; hd d10, class cleric, wands 3, notes AC 3")
    has(found, system="armor", wounds=3, shield=True, hd="d10", wands=3, death=11, notes="AC 3")


def test_other_options_override_the_line():
    line = "AC 5, HD 4, Att 2 x claw (1d3), 1 x bite (1d6)"
    found = facts(line, hp=7, save=9, damage="1d12", **{"class": "thief"})
    has(found, hp=7, death=9, hd="d6", blows="2 x claw (1d3), 1 x bite (1d12)")
    has(facts(line, weapon="axe"), blows="1 x axe (1d6)")
    has(facts("HD 2, D 2-8", weapon="flail"), blows="1 x flail (2d4)")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ({"stats": "AC 5, HD 2"}, "AC 5 descending is 14"),
        ({"stats": "AC 5, HD 2"}, "2 HD: 9 hp, +1 to hit"),
        ({"stats": "AC 5, HD 2"}, "no attack is given"),
        ({"stats": "HD 7-9"}, "of HD 7-9, the first is taken"),
        ({"stats": "HD 2, ML 14"}, "morale 14 is not on the scale"),
        ({"stats": "HD 2, MV 120"}, "kept as notes: MV 120"),
        ({"stats": "system hp, wonuds 3"}, "kept as notes: wonuds 3"),
        ({"stats": "STR 16"}, "STR 16 is a score: +2"),
        ({"stats": "D 3-18 (+1-4 acid)"}, "3d6 is taken"),
        ({"hd": "4"}, "use stats:HD 4"),
        ({"damage": "2-8"}, "2-8 is 2d4"),
        ({"weapon": "horn bow"}, "horn bow is ranged, 1d6, serious"),
        ({"weapon": "ladle"}, "ladle is assumed to be melee"),
    ],
)
def test_each_guess_is_stated(typed, said):
    assert said in " · ".join(read_sheet(typed).notes)


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ({"stats": "AC lots, HD 2"}, "armor class"),
        (
            {"stats": "AC 5, HD some, hp 4.5, THAC0 x, D banana"},
            "hit dice.*hit points.*THAC0.*damage",
        ),
        ({"stats": "HD 2, Att 1 x bite (1d)"}, "damage"),
        ({"stats": "HD 2, D 6-Jan"}, "date"),
        ({"stats": "HD 2, Att 21 x bite (1d4)"}, "at most 20 attacks"),
        ({"stats": "a big dog"}, "Nothing in"),
        ({"stats": "wounds lots"}, "wounds"),
        ({"damage": "1/6/2026"}, "date"),
        ({"damage": "1d4/1d4/banana"}, "damage"),
        ({"damage": "1d8 fire +2"}, "comment"),
    ],
)
def test_what_cannot_be_read_is_named(typed, named):
    with pytest.raises(Refusal, match=named):
        read_sheet(typed)


@pytest.mark.parametrize(
    ("typed", "dice"),
    [
        ("1-6", "1d6"),
        ("2–8", "2d4"),
        ("1 - 6", "1d6"),
        ("3-18", "3d6"),
        ("2-7", "1d6 + 1"),
        ("3-6", "1d4 + 2"),
        ("2-7*2", "(1d6 + 1) × 2"),
        ("1-6+1", "1d6 + 1"),
        ("1d8 + 1-4", "1d8 + 1d4"),
        ("1d6+1-2", "1d6 + 1 - 2"),
        ("6-1", "6 - 1"),
        ("10/2", "10 / 2"),
        ("by weapon +1", "1d6 + 1"),
        ("2d4 or by weapon", "2d4"),
        ("1d6 + poison", "1d6 # poison"),
    ],
)
def test_damage_wherever_it_is_typed(typed, dice):
    assert read_amount(typed).text == dice


@pytest.mark.parametrize("typed", ["1d4/1d4/1d8", "1-6/1-6", "2026-01-06", "Jan 6", "1/6"])
def test_a_list_or_a_date_is_no_amount(typed):
    with pytest.raises(Refusal, match=r"date|several attacks"):
        read_amount(typed)


@pytest.mark.parametrize(
    ("name", "traits"),
    [
        ("Hooves", ("unarmed", "1d6", "serious")),
        ("poisonous sting", ("unarmed", "1d6", "serious")),
        ("horn bow", ("ranged", "1d6", "serious")),
        ("Longbows", ("ranged", "1d6", "serious")),
        ("heavy crossbow +1", ("ranged", "1d6", "serious")),
        ("throwing knives", ("ranged", "1d4", "serious")),
        ("elbow", ("unarmed", "1d6", "serious")),
        ("claw hammer", ("melee", "1d6", "serious")),
        ("two-handed sword", ("melee", "1d10", "big")),
        ("great axe", ("melee", "1d10", "big")),
        ("halberd", ("melee", "1d10", "big")),
    ],
)
def test_a_name_gives_a_new_weapon_its_traits(name, traits):
    weapon = weapon_called(name)
    assert (weapon.name, weapon.reach, weapon.damage, weapon.size) == (name, *traits)


def test_a_stored_weapon_keeps_its_traits():
    wolf = made(weapon="bite", reach="melee")
    reading = read_sheet({"weapon": "Bite"}, wolf.sheet.arsenal)
    revise(wolf, reading.options)
    assert (wolf.sheet.in_hand.reach, reading.notes) == ("melee", [])


def test_a_line_replaces_the_attacks_and_a_weapon_changes_in_its_routine():
    bear = made(weapon="club")
    revise(bear, read_sheet({"stats": "Att 2 x claw (1d3), 1 x bite (1d6)"}).options)
    revise(bear, {"weapon": "claw", "damage": "1d4"})
    assert [weapon.name for weapon in bear.sheet.weapons] == ["bite", "claw"]
    assert spell_routine(bear.sheet.routine) == "2 x claw (1d4), 1 x bite (1d6)"
    revise(bear, read_sheet({"stats": "routine none"}).options)
    assert (bear.sheet.routine, len(bear.sheet.weapons)) == ([], 2)


def test_a_remark_is_added_to_the_notes_and_a_whole_line_replaces_them():
    wolf = made("AC 7, HD 2, MV 60")
    revise(wolf, read_sheet({"stats": "damage 1d6, AL N"}).options)
    assert wolf.sheet.notes == "MV 60; AL N"
    revise(wolf, read_sheet({"stats": "AC 7, HD 3, MV 90"}).options)
    assert wolf.sheet.notes == "MV 90"


def test_max_keeps_the_loss():
    mira = made(hp=10)
    mira.harm.hp = 6
    revise(mira, read_sheet({"stats": "max 13"}).options)
    assert (mira.hp, mira.sheet.hp) == (7, 13)


def test_a_class_sets_five_saves_and_save_sets_them_all():
    has(facts(**{"class": "cleric"}), death=11, wands=12, paralysis=14, save=16, spells=15)
    has(facts(save=9, **{"class": "cleric"}), death=9, save=9, spells=9)
    has(facts("breath 9"), death=16, save=9)
