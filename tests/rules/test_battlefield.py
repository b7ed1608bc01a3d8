import pytest

from bot.refusal import Refusal
from bot.rules.actions import Disengage, Hold
from tests.arena import Arena


def test_only_a_ranged_attack_reaches_another_area_and_it_engages_no_one():
    arena = Arena("hp").pc("Ann", weapon="bow").npc("Orc", area="gate")
    with pytest.raises(Refusal, match="out of reach"):
        arena.attack("Orc", "Ann")
    assert arena.attack("Ann", "Orc", 15, 2)["Orc"].engaged == []


def test_foes_holding_either_area_are_asked_in_order_and_spend_nothing():
    arena = Arena("hp").pc("Ann").npc("Far", area="gate").npc("Near").npc("Idle")
    arena.do(Hold("Near")).do(Hold("Far")).next(6, 1).move("Ann", "gate")
    assert arena.asked == ("parting", "Far")
    assert arena.answer("yes", 15, 2).asked == ("parting", "Near")
    ann, far = arena.answer("no")["Ann"], arena["Far"]
    assert (ann.area, ann.hp, ann.engaged, ann.acted) == ("gate", 6, [], False)
    assert (far.acted, far.holding) == (False, True)


def test_holding_ground_does_not_hinder_disengaging_and_ends_with_the_next_action():
    arena = Arena("hp").pc("Ann").pc("Pal").npc("Orc").do(Hold("Orc")).engage("Ann", "Pal")
    assert not arena.do(Disengage("Ann")).asked
    assert not arena.attack("Orc", "Pal", 2).move("Ann", "gate").asked


def test_a_mover_who_falls_stays_and_so_do_their_minions():
    arena = Arena("hp").pc("Ann", hp=1).npc("Imp", master="Ann").npc("Orc", 2)
    arena.policy("Ann", guard="master").engage("Ann", "Orc 1", "Orc 2").move("Ann", "gate")
    assert not arena.answer("yes", 15, 3).asked
    assert (arena["Ann"].area, arena["Imp"].area) == ("field", "field")


def test_minions_follow_one_by_one_unless_the_master_goes_alone():
    arena = (
        Arena("hp").pc("Ann").npc("Imp", 2, master="Ann", hp=2).npc("Orc").engage("Orc", "Imp 1")
    )
    arena.move("Ann", "gate").answer("yes", 15, 6)
    assert [arena[name].area for name in ("Imp 1", "Imp 2")] == ["field", "gate"]
    assert arena["Ann"].hp == 8
    assert arena.move("Ann", "dais", alone=True)["Imp 2"].area == "gate"


def test_with_parting_off_nobody_is_in_the_way():
    arena = Arena("hp", parting="off").pc("Ann").npc("Orc").engage("Ann", "Orc")
    assert arena.move("Ann", "Gate").remarks == ["new-area"]
    assert (arena.move("Orc", "gate").remarks, arena["Orc"].area) == ([], "Gate")
