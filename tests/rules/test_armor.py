import pytest

from bot.rules.actions import Heal
from bot.rules.events import Advantage, LeftToGm
from bot.rules.sheets.ability import Condition
from tests.arena import Arena


def duel(pc=None, npc=None, **rules):
    return (
        Arena("armor", **rules).pc("Mira", wounds=3, **pc or {}).npc("Troll", wounds=4, **npc or {})
    )


@pytest.mark.parametrize(
    ("faces", "mira", "troll", "asked"),
    [
        ((3, 3), 2, 4, None),
        ((3, 4), 3, 3, ("cost", "Mira")),
        ((4, 5), 3, 3, ("cost", "Mira")),
        ((5, 5), 3, 3, None),
        ((5, 6), 3, 3, None),
        ((6, 6), 3, 4, ("critical", "Mira")),
    ],
)
def test_the_four_bands(faces, mira, troll, asked):
    arena = duel().attack("Mira", "Troll", *faces)
    assert (arena["Mira"].wounds, arena["Troll"].wounds, arena.asked) == (mira, troll, asked)


def test_cost_only_deals_no_damage_on_7_to_9():
    arena = duel(partial="cost-only").attack("Mira", "Troll", 4, 4).answer("hit")
    assert (arena["Mira"].wounds, arena["Troll"].wounds) == (2, 4)


def test_the_target_strikes_back_even_as_it_falls():
    arena = duel().npc("Orc").attack("Mira", "Orc", 4, 4).answer("hit")
    assert (arena["Orc"].status, arena["Mira"].wounds) == ("out", 2)


@pytest.mark.parametrize("npc", [{"weapon": "whip"}, {"area": "gate"}])
@pytest.mark.parametrize("faces", [(1, 1), (4, 4)])
def test_a_raw_or_distant_weapon_leaves_it_to_the_gm(npc, faces):
    arena = duel({"weapon": "bow"}, npc).attack("Mira", "Troll", *faces)
    assert arena.told(LeftToGm)
    assert (arena.asked, arena["Mira"].wounds) == (None, 3)


def test_a_raw_weapon_gets_the_advantage_on_12():
    arena = duel({"weapon": "whip"}).attack("Mira", "Troll", 6, 6).answer("entangle")
    assert arena.told(Advantage)
    assert (arena["Troll"].conditions, arena["Troll"].wounds) == (
        {"entangled": Condition(effect="cannot-move")},
        4,
    )


def test_with_breakage_piece_a_six_takes_the_whole_armor_and_the_next_goes_on():
    arena = duel(npc={"armor": "trollskin", "shield": True, "resilience": 2}, breakage="piece")
    troll = arena.hit("Troll", 6, 6, 6, 1, 1, 1, damage="1")["Troll"]
    assert (troll.shield_dice, troll.armor_dice, troll.resilience_dice) == (0, 0, 1)


def test_piercing_one_armor_die_leaves_none_to_roll():
    arena = duel(npc={"armor": "light"}, blow="choose").attack("Mira", "Troll", 6, 6)
    assert arena.answer("damage+pierce+safe")["Troll"].wounds == 3


def test_debilities_add_up_and_are_removed_one_by_one():
    arena = duel().hit("Mira", damage="3").answer("roll", 4, 4).answer("str")
    arena.hit("Mira", damage="1").answer("roll", 5, 5).answer("str")
    assert arena.do(Heal(["Mira"]))["Mira"].stat("str") == -2
    assert arena.do(Heal(["Mira"], debility="str"))["Mira"].stat("str") == -1


def test_on_10_a_pc_stays_up_unharmed_and_may_always_yield():
    arena = duel().hit("Mira", damage="5").answer("roll", 5, 5)
    assert (arena["Mira"].status, arena["Mira"].wounds, arena.asked) == ("up", 0, None)
    assert arena.hit("Mira", damage="1").answer("yield")["Mira"].status == "out"
