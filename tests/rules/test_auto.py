"""NPCs who play themselves, and turns that pass by themselves."""

import pytest

from bot.refusal import Refusal
from bot.rules.actions import Attack, Auto
from tests.arena import Arena


def their_turn(orcs=3, **rules):
    return Arena("hp", **rules).pc("Ann", hp=20).pc("Bob", hp=9).npc("Orc", orcs).next(1, 6)


def attacked(arena):
    return [event.target for event in arena.events if type(event).__name__ == "Attacked"]


def test_spread_keeps_to_the_engaged_and_shares_out_the_rest():
    arena = their_turn().engage("Orc 1", "Bob").do(Auto(), 2, 2, 2)
    assert (attacked(arena), arena.fight.turn) == (["Bob", "Ann", "Ann"], "party")


def test_weakest_and_random():
    arena = their_turn().do(Auto(tactics="weakest", passes=False), 2, 2, 2)
    assert (attacked(arena), arena.fight.turn) == (["Bob"] * 3, "foes")
    assert {*attacked(their_turn(12).do(Auto(tactics="random"), *[2] * 12))} == {"Ann", "Bob"}


def test_with_none_in_reach_it_moves_to_the_first_foe():
    arena = Arena("hp").pc("Ann", area="roof").npc("Orc").next(1, 6)
    assert arena.do(Auto(), 2)["Orc"].area == "roof"


def test_players_are_asked_but_not_when_no_answer_could_matter():
    arena = Arena("hp").pc("Wu", arts=4, ac=18).npc("Orc", 2, ac=11).next(1, 6)
    arena.engage("Wu", "Orc 1", "Orc 2").do(Auto(), 3, 12)
    assert (arena.asked, arena.fight.question.other) == (("gore", "Wu"), "Orc 2")
    assert arena.answer("no").fight.turn == "party"
    assert arena.attack("Orc 1", "Wu", 3).asked == ("gore", "Wu")


def test_an_ability_is_used_where_it_does_more_than_an_attack():
    arena = their_turn(1).give("Orc", "Spit", when="use", damage="1")
    arena.give("Orc", "Fire", when="use", who="foes", damage="5", uses=1)
    assert arena.do(Auto())["Bob"].hp == 4
    arena.next(1, 6).condition("Orc", "keen", attack=10)
    assert attacked(arena.do(Auto(), 1)) == ["Ann"]


def test_in_armor_each_named_npc_hits():
    arena = Arena("armor").pc("Ann", wounds=3).npc("Orc", 2)
    with pytest.raises(Refusal, match="by:foes"):
        arena.do(Auto())
    assert arena.do(Auto(["Orc 1", "Orc 2"]))["Ann"].wounds == 1


def test_a_pcs_minions_play_only_when_named_and_the_turn_waits_for_the_pc():
    arena = Arena("hp").pc("Ann").npc("Dog", master="Ann").npc("Orc").next(6, 1)
    with pytest.raises(Refusal, match="no NPC to play"):
        arena.do(Auto())
    assert arena.do(Auto(["Dog"]), 2).fight.turn == "party"


def test_a_turn_in_which_nobody_can_act_passes_too():
    arena = Arena("hp", pass_="auto").pc("Ann").npc("Orc").next(6, 1)
    arena.condition("Orc", "held", effect="cannot-act").attack("Ann", "Orc", 2, 6, 1)
    assert (arena.fight.round, arena.fight.turn) == (2, "party")


def test_it_stops_after_ten_rounds_without_a_pc_able_to_act():
    arena = (
        Arena("hp").pc("Ann").npc("Orc").next(1, 6).condition("Ann", "held", effect="cannot-act")
    )
    arena.fight.rules = arena.fight.rules.but({"npcs": "auto", "pass": "auto"})
    arena.do(Auto(unbidden=True), 2, *[1, 6, 2] * 10)
    assert (arena.fight.round, arena.remarks[-1]) == (11, "self-play-stopped")


def test_attackers_are_dealt_to_the_targets_passing_over_the_fallen():
    arena = their_turn(4).hit("Bob", damage="8")
    orcs = [f"Orc {n}" for n in range(1, 5)]
    arena.do(Attack(orcs, "Bob", more=["Ann"]), 15, 1, 2, 2, 2)
    assert attacked(arena) == ["Bob", "Ann", "Ann", "Ann"]


def test_a_group_leaves_out_those_on_the_targets_side():
    arena = Arena("hp").pc("Ann").npc("Orc").npc("Orc 2", side="party")
    both = ["Orc", "Orc 2"]
    assert not arena.do(Attack(both, "Ann", grouped=both), 2)["Orc 2"].acted
