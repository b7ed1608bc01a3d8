"""Setting a level, and gaining one."""

import pytest

from bot.dice import GivenDice
from bot.refusal import Refusal
from bot.rules.sheets.ability import SAVES
from bot.rules.sheets.classes import CLASSES
from bot.rules.sheets.levels import level_up
from bot.rules.sheets.options import new_character, revise


@pytest.fixture
def backend():
    return "sqlite"


def made(name, level, **options):
    return new_character("Odo", {"class": name, "level": level, "hp": 10, **options}, pc=True)


def test_setting_a_level_leaves_the_hit_points_and_what_the_command_gives():
    character = made("cleric", 1, hd=8, xp=20000)
    revise(character, {"level": 5, "wands": 3})
    sheet = character.sheet
    assert (sheet.hp, sheet.hd, sheet.xp, sheet.attack) == (10, 8, 20000, 2)
    assert [sheet.save_against(save) for save in SAVES] == [9, 3, 12, 14, 12]


@pytest.mark.parametrize("name", CLASSES)
def test_gaining_levels_agrees_with_setting_them_and_ends_with_the_table(name):
    character = made(name, 1, con=1)
    for level in range(2, CLASSES[name].last_level + 1):
        gained = level_up(character, GivenDice([2]))
        assert gained.hp == (3 if level <= 9 else CLASSES[name].late_hp)
        assert character.sheet == made(name, level, con=1, xp=0, hp=character.hp).sheet
    with pytest.raises(Refusal, match="goes no higher"):
        level_up(character, GivenDice([]))


def test_a_players_own_changes_stay():
    character = made("thief", 4, attack=1, death=10, con=-3)
    character.sheet.skills |= {"Locks": "50%", "Listen": "d20+2"}
    del character.sheet.skills["Hide"]
    level_up(character, GivenDice([1]))
    sheet = character.sheet
    assert (sheet.hp, sheet.attack, sheet.save_against("death")) == (11, 3, 9)
    assert [sheet.skills.get(name) for name in ("Locks", "Listen", "Hide")] == [
        "55%",
        "d20+2",
        None,
    ]


def test_a_level_does_not_get_anyone_up():
    character = made("fighter", 1)
    character.harm.hp = 10
    level_up(character, GivenDice([5]))
    assert (character.hp, character.sheet.hp) == (0, 15)


def test_a_thiefs_skills_go_with_the_class():
    character = made("thief", 2)
    character.sheet.skills["Swim"] = "3-in-6"
    revise(character, {"class": "cleric"})
    assert character.sheet.skills == {"Swim": "3-in-6"}


async def test_the_button_gives_one_level_and_only_to_its_own(table):
    await table.play("""
        gm: /party create name:Rogues system:hp
        ann: /character create name:Odo stats:Cleric 1, hp 6
        ann: click Join the party
        gm: /character edit name:Odo stats:xp 1,500
        refused bob: click Level up: Odo
        gm: /undo
        refused ann: click Level up: Odo
        gm: /redo
        dice 4
        ann: click Level up: Odo
        expect party Odo: level=2, max_hp=10
        refused ann: click Level up: Odo
        ann: /character levelup rolls:2
        says 1,500 XP short
        expect party Odo: level=3, max_hp=12, xp=1500
    """)


async def test_a_level_waits_in_line_behind_a_question_but_only_once(table):
    await table.play("""
        gm: /fight start system:armor
        ann: /character create name:Odo stats:Cleric 1, hp 6
        ann: /join
        gm: /fight add name:Orc wounds:3
        ann: /attack target:Orc rolls:6 6
        ann: /character levelup rolls:2
        refused ann: /character levelup
        ann: click One more wound
        expect Odo: level=2
    """)
