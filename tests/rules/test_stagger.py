import pytest

from bot.refusal import Refusal
from bot.rules.actions import Aid, Breath, Execute, Heal
from tests.arena import Arena


def staggered(**rules):
    return Arena("stagger", **rules).pc("Ash").npc("Orc").hit("Ash", by="Orc")


def under_the_knife(**rules):
    arena = staggered(helpless="on", **rules).pc("Birch").hit("Ash", 6, 1, by="Orc")
    return arena.next(1, 6).do(Execute("Orc", "Ash"))


@pytest.mark.parametrize(
    ("damage", "hit_die", "status", "recovering"),
    [(4, 3, "out", False), (3, 3, "up", False), (4, 4, "up", True), (6, 5, "out", False)],
)
def test_a_contest(damage, hit_die, status, recovering):
    ash = staggered().hit("Ash", damage, hit_die, by="Orc")["Ash"]
    assert (ash.status, ash.recovering, ash.staggered) == (status, recovering, True)


@pytest.mark.parametrize(
    ("class_", "die"), [("magic-user", 4), ("cleric", 6), ("thief", 6), ("fighter", 8)]
)
def test_the_hit_die_comes_from_the_class(class_, die):
    assert Arena("stagger").pc("Ash", class_=class_)["Ash"].sheet.hd == die


def test_falling_ends_a_recovery_and_healing_makes_solid():
    arena = staggered().hit("Ash", 1, 8, by="Orc").hit("Ash", 6, 1, by="Orc")
    assert not arena["Ash"].recovering
    ash = arena.do(Heal(["Ash"]))["Ash"]
    assert (ash.status, ash.staggered) == ("up", False)


def test_only_the_staggered_catch_breath():
    with pytest.raises(Refusal, match="solid"):
        staggered().do(Breath("Orc"))


def test_a_failed_roll_for_breath_can_be_bought_with_the_turn():
    ash = staggered(recovery="roll").next(6, 1).do(Breath("Ash"), 3).answer("spend")["Ash"]
    assert (ash.staggered, ash.acted) == (False, True)


def test_the_helpless_can_roll_for_breath_and_climb_one_step():
    arena = under_the_knife(recovery="roll").next().do(Breath("Ash"), 4)
    assert (arena["Ash"].status, arena["Ash"].staggered) == ("up", True)
    assert arena["Orc"].executing is None


def test_the_helpless_cannot_catch_breath_without_that_house_rule():
    with pytest.raises(Refusal, match="helpless"):
        under_the_knife().do(Breath("Ash"))


def test_an_execution_is_done_once_the_other_side_has_had_a_turn():
    assert under_the_knife().next().next(1, 6)["Ash"].status == "out"


def test_an_execution_fails_if_the_foe_leaves_even_to_come_back():
    arena = under_the_knife().move("Orc", "gate").move("Orc", "field")
    assert arena.next().next(1, 6)["Ash"].status == "helpless"


def test_an_execution_fails_if_the_foe_falls():
    arena = under_the_knife().hit("Orc", by="Birch").hit("Orc", 6, 1, by="Birch")
    assert arena.next().next(1, 6)["Ash"].status == "helpless"


def test_only_an_ally_aids_only_a_foe_executes_and_only_in_rounds():
    arena = staggered(helpless="on").pc("Birch").hit("Ash", 6, 1, by="Orc")
    for action, why in [
        (Aid("Orc", "Ash"), "foe"),
        (Execute("Birch", "Ash"), "side"),
        (Execute("Orc", "Ash"), "rounds"),
    ]:
        with pytest.raises(Refusal, match=why):
            arena.do(action)
