"""The stock bestiary, and the starter sets that draw on it."""

import math

import pytest

from bot.importers import sheet_files, stock
from bot.importers.starter_sets import starter_sets
from bot.odds.bout import Bouts
from bot.refusal import Refusal
from bot.rules.actions import Enlist
from bot.rules.sheets.names import fold
from bot.services.fight.foe_names import stock_monster
from tests.arena import Arena


@pytest.mark.parametrize("system", ["hp", "stagger", "armor"])
def test_every_monster_plays_a_fight_to_its_end(system):
    party = Arena(system, riders="roll")
    for name in ("Ada", "Bo", "Cy"):
        party.pc(name, hp=20, attack=4, weapon="greatsword", armor="heavy", str=1)
    heroes = party.fight
    for name in stock.entries():
        party.fight = heroes
        bouts = Bouts(party.do(Enlist(stock.monster(name, system))).fight, name, "auto")
        bouts.play(math.inf)
        assert len(bouts.fight.sides_up) < 2, name


def test_every_monster_is_whole_and_survives_an_export():
    monsters = [stock.monster(name) for name in stock.entries()]
    assert len(monsters) >= 100
    for monster in monsters:
        sheet = monster.sheet
        assert sheet.morale and sheet.xp and sheet.notes and sheet.weapons, monster.name
    assert sheet_files.read(sheet_files.write(monsters, "json"), pc=False).characters == monsters


def test_no_name_finds_another_monster():
    for name, entry in stock.entries().items():
        assert {stock_monster(spelling) for spelling in (name, *entry.also)} == {name}
    assert len(set(map(fold, stock.entries()))) == len(stock.entries())


def test_a_label_gives_a_fresh_copy():
    stock.called("ogre (Stock)").sheet.hp = 1
    ogre = stock.called("Ogre (stock)").sheet
    assert (ogre.hp, ogre.ac, ogre.attack, ogre.morale, ogre.xp) == (19, 14, 4, 10, 125)
    assert (ogre.hd, ogre.wounds, ogre.armor, ogre.in_hand.size) == (10, 2, "heavy", "big")
    assert stock.called("Ogre") is None
    with pytest.raises(Refusal, match="Did you mean Goblin"):
        stock.called("Gobblin (stock)")


def test_abilities_suit_the_system():
    def first(name, system):
        return stock.monster(name, system).sheet.abilities[0]

    assert first("Red Dragon", "hp").damage == "10d8 # fire"
    assert first("Red Dragon", "armor").damage == "2 # fire"
    assert first("Troll", "hp").uses is None
    assert (first("Troll", "armor").heal, first("Troll", "stagger").uses) == ("1", 2)


RELEASED = {
    "stagger": """name,class,hd,ac,attack,arts,weapon,damage,shield
Thug,,d4,11,0,0,fists,1d4,no
Assassin,thief,,13,1,0,dagger,1d6,no
Temple Guard,fighter,,15,1,0,spear,,yes
Rooftop Archer,thief,,12,1,0,bow,,no
Wandering Monk,cleric,,14,2,2,fists,1d6,no
Sword-Breaker King,fighter,,16,4,5,fists,1d8,no""",
    "hp": """name,class,hp,ac,attack,arts,weapon,damage,shield
Slinger,,3,11,0,0,sling,,no
Knight,fighter,16,17,3,0,sword,1d8,yes
Cult Leader,cleric,10,14,2,1,mace,,no""",
    "armor": """name,wounds,armor,shield,resilience,str,dex,weapon
Poacher,1,none,no,0,0,1,bow
Sellsword,1,heavy,yes,0,1,0,sword
Warlord,2,heavy,no,1,2,0,greataxe""",
}


@pytest.mark.parametrize("system", RELEASED)
def test_the_starter_sets_are_as_released(system):
    starters = {foe.name: foe for foe in starter_sets()[system]}
    for released in sheet_files.read_pasted(RELEASED[system]).characters:
        assert starters[released.name] == released
