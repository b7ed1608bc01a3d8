import pytest

from bot.refusal import Refusal
from bot.rules.actions import Edit, Equip
from tests.arena import Arena


def test_a_turned_blow_can_land_on_a_master_who_directs_it():
    arena = Arena("hp").pc("King", arts=4, ac=18).npc("Orc").npc("Boss", hp=9)
    arena.npc("Imp", master="Boss", hp=2).engage("King", "Boss")
    arena.attack("Orc", "King", 12).answer("Boss", 5)
    assert (arena["Imp"].hp, arena["Boss"].hp) == (0, 6)
    assert arena["Boss"].engaged == [arena["King"].id]


def test_the_fighter_that_a_blow_is_turned_on_can_disarm():
    arena = Arena("hp").pc("King", arts=4, ac=18).npc("Orc").npc("Monk", arts=3)
    arena.engage("King", "Monk").attack("Orc", "King", 12).answer("Monk", 3)
    assert arena.asked == ("disarm", "Monk")
    assert arena.answer("yes")["Orc"].sheet.weapon == "fists"


def test_a_turned_blow_is_not_turned_again_and_does_not_sunder():
    arena = Arena("stagger").pc("King", arts=4, ac=19).pc("Pal").npc("Orc", arts=5)
    arena.npc("Monk", arts=4, ac=15).engage("Monk", "King", "Pal")
    assert not arena.attack("Orc", "King", 12).answer("Monk").asked
    assert arena.attack("Orc", "King", 16).answer("Monk", 6)["Monk"].staggered


def test_an_unarmed_miss_cannot_be_turned_nor_any_blow_on_a_friend():
    arena = Arena("hp").pc("King", arts=4).pc("Pal").npc("Orc").npc("Wolf", weapon="fangs")
    assert not arena.engage("King", "Pal").attack("Orc", "King", 2).asked
    assert not arena.attack("Wolf", "King", 2).asked


def test_the_standing_answer_for_gore_picks_the_lowest_armor_class():
    arena = Arena("hp").pc("King", arts=4, ac=18).npc("Orc").npc("Hard", ac=14).npc("Soft", ac=9)
    arena.engage("King", "Hard", "Soft").policy("King", gore="yes").attack("Orc", "King", 10, 2)
    assert (arena["Hard"].hp, arena["Soft"].hp) == (6, 4)


def test_shards_stagger_a_friend_and_shield_arm_does_not_stop_them():
    arena = Arena("stagger").pc("King", arts=5).pc("Pal", arts=2).npc("Orc").engage("King", "Pal")
    arena.attack("King", "Orc", 15, 14, 16, sunder="weapon")
    assert (arena["Pal"].staggered, arena["Orc"].staggered) == (True, False)
    arena.do(Edit(["Orc"], {"shield": True})).attack(
        "King", "Orc", 15, 2, 2, 1, 20, sunder="shield"
    )
    assert (arena["Pal"].status, arena["Orc"].ac) == ("out", 11)


def test_a_minion_who_falls_to_its_masters_shards_makes_no_save():
    arena = Arena("hp").pc("King", arts=5).npc("Boss").npc("Imp", master="Boss", hp=1)
    arena.engage("King", "Imp").attack("King", "Boss", 15, 2, 3, sunder="weapon")
    assert (arena["Imp"].status, arena["Boss"].hp) == ("out", 4)


def test_iron_rain_is_not_offered_at_range_or_against_bare_hands():
    arena = Arena("hp").pc("King", arts=5, weapon="bow").npc("Orc").npc("Wolf", weapon="fangs")
    assert not arena.attack("King", "Orc", 15, 1).asked
    assert not arena.attack("King", "Wolf", 15, 1, weapon="fists").asked
    with pytest.raises(Refusal, match="Iron Rain"):
        arena.attack("Orc", "King", sunder="weapon")


def test_a_dropped_weapon_gives_way_to_the_next_and_costs_a_turn_to_pick_up():
    arena = Arena("hp").pc("King", arts=3).npc("Orc").do(Edit(["Orc"], {"weapon": "dagger"}))
    arena.next(1, 6).hit("King", 1, by="Orc").answer("yes")
    assert (arena["Orc"].sheet.weapon, arena["Orc"].acted) == ("sword", False)
    with pytest.raises(Refusal, match="dropped"):
        arena.attack("Orc", "King", weapon="dagger")
    assert arena.do(Equip("Orc", "dagger"))["Orc"].acted


def test_in_armor_only_the_second_technique_applies():
    arena = Arena("armor").npc("Orc").pc("King", arts=5)
    assert arena.remarks == ["only-step"]
    assert not arena.engage("King", "Orc").move("King", "gate").asked
    assert arena.hit("King", by="Orc").asked == ("stay", "King")
