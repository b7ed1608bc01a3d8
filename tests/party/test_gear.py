"""Coins and gear: lists as people type them, who may move what, and undo."""

import pytest

from bot.refusal import Refusal
from bot.rules.sheets.goods import Goods, Pack, add, kind_of
from bot.rules.sheets.goods_text import GearList, read_goods

PARTY = """
    gm: /party create name:The Lanterns system:hp
    ann: /character create name:Mira hp:10
    ann: /party join
    bob: /character create name:Wen hp:10
    bob: /party join
"""


@pytest.mark.parametrize(
    ("text", "coins", "items"),
    [
        ("1,200 gp,3 torches; a rope", {"gp": 1200}, {"torches": 3, "rope": 1}),
        ("-3 gp 5 sp", {"gp": -3, "sp": -5}, {}),
        ("5 gp + 3 sp, 2 cp - 1 gp", {"gp": 4, "sp": 3, "cp": 2}, {}),
        ("10 gp and rope, 4 sp 3 torches", {"gp": 10, "sp": 4}, {"rope": 1, "torches": 3}),
        ("3 gold and silver rings", {}, {"gold and silver rings": 3}),
        ("12 gold pieces and 2 silver rings", {"gp": 12}, {"silver rings": 2}),
        ("torches (6), torch x2, −1 Torch", {}, {"torches": 7}),
        ("50 ft rope, 10' pole, 100 gp gem", {}, {"50 ft rope": 1, "10' pole": 1, "100 gp gem": 1}),
        ("flint and steel, gem (red, 50 gp)", {}, {"flint and steel": 1, "gem (red, 50 gp)": 1}),
        ("2d6x10 sp, two-handed sword", {"sp": 70}, {"two-handed sword": 1}),
        ("+1 sword, +2 torches", {}, {"+1 sword": 1, "torches": 2}),
    ],
)
def test_a_list_is_read_as_it_is_meant(text, coins, items):
    assert read_goods(text, lambda dice: 70) == Goods(coins, items)


@pytest.mark.parametrize(
    "text",
    [
        "1.5 gp",
        "gp",
        "1 200 gp",
        "1,20 gp",
        "5",
        "2k gp",
        ",",
        "d6 gp",
        "gp: 30",
        "35 gp each",
        "1'200 gp",
        "half gp",
        "10 gp to Wen",
    ],
)
def test_a_doubtful_amount_is_refused(text):
    with pytest.raises(Refusal):
        read_goods(text)


def test_singular_and_plural_are_one_kind():
    singular = "torch, knife, staff, ruby, axe, lens, flask of oil, die, key, glass, cap, cape"
    plural = "torches, knives, staves, rubies, axes, lenses, flasks of oil, dice, keys, glasses, "
    kinds = [kind_of(name) for name in singular.split(", ")]
    assert kinds == [kind_of(name) for name in f"{plural}caps, capes".split(", ")]
    assert len(set(kinds)) == len(kinds)


@pytest.mark.parametrize(
    ("purse", "price", "left"),
    [
        (Pack(gp=1), {"cp": -1}, Pack(0, 9, 9)),
        (Pack(sp=9, cp=25), {"gp": -1}, Pack(cp=15)),
        (Pack(gp=1, sp=5), {"sp": -3}, Pack(1, 2)),
    ],
)
def test_paying_makes_change_and_its_opposite_restores_the_coins(purse, price, left):
    before = repr(purse)
    made = add(purse, Goods(price), "Mira")
    assert purse == left
    add(purse, -made, "Mira")
    assert repr(purse) == before


def test_an_exported_list_comes_back_unchanged():
    gear = "1 50 ft rope\n2 gems, red\n1 torches (6)\n1 +1 sword"
    assert GearList().read(str(GearList().write(gear)).replace("'", '"'), "gear") == gear


async def test_who_may_move_what(table):
    await table.play(f"""{PARTY}
        refused ann: /gear items:all from:Mira who:Wen
        says Mira has nothing
        ann: /gear items:10 gp, 3 torches, rope
        refused bob: /gear items:5 gp from:Mira
        refused ann: /gear items:-5 gp from:Mira who:Wen
        refused cat: /gear who:Mira
        refused cat: /gear split:true
        refused ann: /gear items:-1 tourch
        says Did you mean torches?
        ann: /gear items:5 gp, 3 torch from:Mira who:Wen
        expect party Wen: gp=5, gear=3 torch
        ann: /undo
        bob: /gear who:Mira
        says 3 torches
        ann: /gear
        ann: click Change
        ann: submit items:1 torch to:party
        expect party: gear=1 torch
        gm: /gear items:all from:Mira who:Wen
        expect party Wen: gp=10, gear=2 torches+1 rope
        gm: /gear items:100 gp
        dice 3 4
        gm: /gear items:2d6x11 sp, gem split:true
        expect party: gp=100, sp=1, gear=1 torch+1 gem
        expect party Wen: sp=38
        gm: /gear items:{", ".join(f"thing {n}" for n in range(198))}
        refused gm: /gear items:one more
        says at most 200 kinds
    """)


async def test_gear_in_a_fight_is_in_its_log_and_each_log_undoes_only_its_own_difference(table):
    await table.play(f"""{PARTY}
        gm: /gear items:10 gp
        gm: /fight start party:true
        ann: /gear items:4 gp from:party
        expect Mira: gp=4
        thread camp
        ann: /gear items:-3 gp
        channel table
        expect Mira: gp=1
        restart
        refused gm: /undo
        says cannot pay 4 gp
        thread camp
        gm: /undo
        refused gm: /undo
        channel table
        gm: /undo
        expect party: gp=10
        gm: /redo
        gm: /fight end
        expect party Mira: gp=4
        expect party: gp=6
    """)


async def test_a_move_to_a_deleted_character_stays_and_does_not_block_undo(table):
    await table.play(f"""{PARTY}
        gm: /gear items:10 gp
        gm: /gear split:true
        ann: /character delete name:Mira
        gm: /undo
        says Mira has been deleted
        expect party Wen: gp=0
        expect party: gp=5
    """)


async def test_gear_waits_behind_a_question(table):
    await table.play("""
        gm: /party create name:L system:armor
        ann: /character create name:Mira
        ann: /party join
        gm: /hit target:Mira damage:1
        gm: /gear items:3 gp
        gm: /gear items:-4 gp
        gm: /gear items:1 gp from:party who:Mira
        expect party: gp=0
        restart
        ann: /answer choice:yield
        says cannot pay 4 gp
        expect party: gp=2
        gm: /undo
        expect party Mira: gp=0
    """)


async def test_a_character_with_no_party_has_gear(table):
    await table.play("""
        refused ann: /gear
        ann: /character create name:Mira
        ann: /gear items:2 gp, @everyone **rope**
        ann: /gear items:-1 sp
        says Mira now has 1 gp and 9 sp
        refused ann: /gear who:party
        gm: /fight start system:hp
        ann: /join
        bob: /join name:Guest
        refused bob: /gear items:1 gp who:Guest
        says not a saved character
        ann: /gear items:5 gp
        ann: /undo
        expect Mira: gp=1, sp=9, gear=1 @everyone **rope**
    """)


async def test_a_player_can_add_to_another_member_but_never_take(table):
    await table.play(f"""{PARTY}
        ann: /gear items:2 gp, rope who:Wen
        says To give your own, add from:
        expect party Wen: gp=2, gear=1 rope
        refused ann: /gear items:torch, -1 gp who:Wen
        refused ann: /gear items:1 gp from:Wen
        refused cat: /gear items:1 gp who:Wen
    """)
