"""Routines, morale and hit points that are rolled."""

from bot.rules.actions import Attack, CheckMorale, Equip, Flee, Heal, Next
from tests.arena import Arena

BEAR = "HD 4, Att 2 x claw (1d3), 1 x bite (1d6), THAC0 19"


def test_the_rest_of_a_routine_goes_to_the_next_target_or_is_lost():
    arena = Arena("hp").pc("Ann", hp=1).pc("Bob").pc("Cy", hp=1).npc("Bear", stats=BEAR)
    assert arena.do(Attack(["Bear"], "Ann", more=["Bob"]), 15, 1, 15, 2, 15, 5)["Bob"].hp == 1
    assert arena.attack("Bear", "Cy", 15, 1)["Bear"].tally.attacks == 4


def test_a_named_weapon_makes_one_attack_and_the_routine_stays():
    arena = Arena("hp").pc("Ann").npc("Bear", stats=BEAR).attack("Bear", "Ann", 2, weapon="claw")
    assert arena["Bear"].sheet.weapon == "bite"
    assert arena.attack("Bear", "Ann", 2, 2, 2)["Bear"].tally.attacks == 4
    assert arena.do(Equip("Bear", "fists")).attack("Bear", "Ann", 2)["Bear"].tally.attacks == 5


def test_free_attacks_and_armor_fights_use_the_weapon_in_hand_alone():
    arena = Arena("hp").pc("Ann").npc("Bear", stats=BEAR).engage("Ann", "Bear").move("Ann", "gate")
    assert arena.answer("yes", 15, 6)["Ann"].hp == 2
    arena = Arena("armor").pc("Ann", wounds=3).npc("Bear", stats=BEAR)
    assert arena.attack("Bear", "Ann", 5, 5)["Ann"].wounds == 2


def test_a_disarmed_routine_loses_its_remaining_strokes():
    arena = Arena("hp").pc("Wu", arts=3).npc("Orc", stats="HD 1, Att 2 x sword (1d6)")
    assert arena.attack("Orc", "Wu", 15, 1).answer("yes")["Orc"].tally.attacks == 1


def kobolds(count, system="hp", **rules):
    return Arena(system, **rules).pc("Ann").npc("Kobold", count, hp=1, stats="ML 6")


def test_a_side_checks_once_for_its_first_loss_and_once_for_half():
    arena = kobolds(6).hit("Kobold 1", 3, 3, damage="1").hit("Kobold 2", damage="1")
    arena.hit("Kobold 3", 3, 4, damage="1")
    assert arena.answer("stay").hit("Kobold 4", damage="1").asked is None


def test_both_at_once_are_one_check_and_the_house_rule_stops_it():
    assert kobolds(2).hit("Kobold 1", 1, 1, damage="1").fight.checks == {"foes": 2}
    assert kobolds(2, morale="off").hit("Kobold 1", damage="1").asked is None


def test_with_rounds_it_waits_for_their_turn_even_if_the_fallen_are_healed():
    arena = kobolds(4).next(6, 1).hit("Kobold 1", damage="1").do(Heal(["Kobold 1"]))
    assert arena.next(6, 6).asked == ("morale", "Kobold 1")


def test_the_fearless_roll_nothing_and_a_bonus_adds_to_morale():
    assert (
        Arena("hp").pc("Ann").npc("Ghost", 2, stats="ML 12").hit("Ghost 1", damage="9").asked
        is None
    )
    assert kobolds(1).do(CheckMorale(["Kobold"], 2), 4, 4).asked is None


def test_those_who_flee_face_free_attacks_and_healing_brings_them_back():
    arena = kobolds(1).engage("Ann", "Kobold").do(Flee(["Kobold"]))
    assert arena.answer("yes", 2)["Kobold"].status == "fled"
    assert arena.do(Heal(["Kobold"]))["Kobold"].status == "up"
    assert (
        arena.engage("Ann", "Kobold").do(Flee(["Kobold"], True))["Kobold"].status == "surrendered"
    )


def test_dex_is_added_to_each_fighters_initiative():
    arena = Arena("hp", initiative="dex").pc("Ann").npc("Cat", dex=3).next(5, 3)
    assert arena.fight.turn_name(arena.fight.turn) == "Cat"


def test_fixed_initiative_is_rolled_after_a_surprise_round():
    arena = Arena("hp", initiative="fixed").pc("Ann").npc("Orc").do(Next(surprise="foes"))
    assert arena.next(6, 1).fight.order == ["party", "foes"]


def test_one_who_cannot_move_breaks_too_and_is_left_behind():
    arena = kobolds(2).condition("Kobold 1", "held", effect="cannot-act")
    arena.do(CheckMorale(["Kobold 1"]), 6, 6)
    assert (arena.answer("flee")["Kobold 1"].status, arena.remarks) == ("up", ["stays-behind"])


def test_a_routine_shoots_from_afar_and_says_when_it_is_put_aside():
    arena = Arena("hp").pc("Ann", area="hill")
    arena.npc("Centaur", stats="HD 4, Att 2 x hoof (1d8), 1 x bow (1d6)")
    assert arena.attack("Centaur", "Ann", 15, 2)["Ann"].hp == 6
    assert arena.do(Equip("Centaur", "fists")).remarks == ["routine-off"]


def test_only_takes_a_weapons_name_in_the_plural():
    arena = Arena("hp").pc("Ann").npc("Horse", stats="HD 2, Att hoof (1d4)")
    arena.give("Horse", "Trample", when="hit", only="hooves", condition="prone")
    assert "prone" in arena.attack("Horse", "Ann", 15, 1)["Ann"].conditions
