import pytest

from bot.refusal import Refusal
from bot.rules import events
from bot.rules.actions import Rest
from bot.rules.effects import arts
from tests.arena import Arena


def duel(system="hp"):
    return Arena(system).pc("Wu", hp=20, wounds=3).npc("Orc", hp=20, wounds=3)


def test_a_riposte_asks_and_is_not_riposted():
    arena = duel()
    for name in ("Wu", "Orc"):
        arena.give(name, "Riposte", when="missed", only="melee", do="attack", may=True)
    assert arena.attack("Orc", "Wu", 2).asked == ("ability", "Wu")
    assert arena.answer("yes", 2).asked is None
    assert arena["Wu"].tally.attacks == 1


def test_each_ability_has_its_own_standing_answer():
    arena = duel().give("Wu", "A", when="hit", damage="1", may=True)
    arena.give("Wu", "B", when="hit", damage="2", may=True).policy("Wu", **{"ability:A": "no"})
    assert arena.attack("Wu", "Orc", 15, 1).fight.question.topic == "B"
    assert arena.answer("yes")["Orc"].hp == 17


def test_reduce_comes_after_shield_arm_and_only_for_the_attacks_named():
    arena = Arena("hp").pc("Wu", hp=20, arts=1).npc("Orc")
    arena.give("Wu", "Iron Shirt", when="struck", only="weapon", reduce=2)
    assert arena.attack("Orc", "Wu", 15, 5)["Wu"].hp == 18
    assert arena.attack("Orc", "Wu", 15, 2, weapon="fists")["Wu"].hp == 16
    assert arena.hit("Wu", damage="2")["Wu"].hp == 14


def test_reduce_makes_a_hit_on_a_solid_fighter_roll_and_takes_off_wounds():
    arena = duel("stagger").give("Wu", "Iron Shirt", when="struck", reduce=2)
    assert not arena.attack("Orc", "Wu", 15, 2)["Wu"].staggered
    assert arena.attack("Orc", "Wu", 15, 3)["Wu"].staggered
    arena = duel("armor").give("Orc", "Hide", when="struck", reduce=1)
    assert arena.attack("Wu", "Orc", 5, 5)["Orc"].wounds == 3


def test_the_attackers_abilities_come_before_the_targets():
    arena = duel().give("Orc", "Thorns", when="struck", damage="1d4")
    arena.give("Wu", "Venom", when="hit", damage="1d8").attack("Wu", "Orc", 15, 1, 8, 4)
    assert (arena["Orc"].hp, arena["Wu"].hp) == (11, 16)


def test_striking_back_is_an_attack_that_hit_and_a_gms_hit_is_not():
    arena = duel("armor").give("Orc", "Chill", when="hit", condition="cold")
    assert arena.hit("Wu", by="Orc")["Wu"].conditions == {}
    assert "cold" in arena.attack("Wu", "Orc", 1, 1)["Wu"].conditions


def test_a_fall_reaches_those_engaged_just_before_and_every_chain_ends():
    arena = Arena("hp").pc("Wu", hp=20).npc("Spore", 2, hp=1)
    for name in ("Spore 1", "Spore 2"):
        arena.give(name, "Burst", when="fall", who="everyone", damage="3")
        arena.give(name, "Regrow", when="fall", who="self", heal="1")
    arena.attack("Wu", "Spore 1", 15, 1)
    assert (arena["Wu"].hp, arena["Spore 1"].status, arena["Spore 2"].status) == (14, "out", "up")
    arena = duel().give("Orc", "Spite", when="fall", damage="2").engage("Wu", "Orc")
    assert arena.hit("Orc", damage="20")["Wu"].hp == 18


def test_uses_run_out_until_a_rest_and_a_needless_trigger_spends_none():
    arena = duel().give("Wu", "Mend", when="turn", heal="1d4", uses=1).next(6, 1)
    assert arena["Wu"].harm.used == {}
    arena.give("Wu", "Bolt", when="use", damage="3", uses=1).use("Wu", "Bolt", "Orc")
    with pytest.raises(Refusal, match="no use of Bolt"):
        arena.use("Wu", "Bolt", "Orc")
    assert arena.do(Rest(["Wu"], "night")).use("Wu", "Bolt", "Orc")["Orc"].hp == 14


def test_a_condition_hurts_before_regeneration_heals():
    arena = Arena("hp").npc("Troll", hp=2).give("Troll", "Knit", when="turn", heal="3")
    assert arena.condition("Troll", "burning", damage="2").next(6)["Troll"].status == "out"


@pytest.mark.parametrize(
    ("deed", "after"),
    [("disarm", ("fists", "up")), ("sunder", ("fists", "up")), ("take-out", ("sword", "out"))],
)
def test_a_deed_is_done_to_each_who_did_not_save(deed, after):
    arena = Arena("hp").pc("Wu").npc("Orc", 2).give("Wu", "Word", when="use", do=deed, save="wands")
    arena.use("Wu", "Word", "Orc 1+Orc 2", 15, 16)
    assert (arena["Orc 1"].sheet.weapon, arena["Orc 1"].status) == after
    assert (arena["Orc 2"].sheet.weapon, arena["Orc 2"].status) == ("sword", "up")


def test_only_healing_reaches_the_fallen():
    arena = duel().pc("Ann").give("Wu", "Bolt", when="use", damage="1").hit("Ann", damage="9")
    with pytest.raises(Refusal, match="Ann is out"):
        arena.use("Wu", "Bolt", "Ann")
    arena.give("Wu", "Hymn", when="use", who="allies", heal="2")
    assert (arena.use("Wu", "Hymn", "")["Ann"].hp, arena["Ann"].status) == (2, "up")


def test_an_art_given_singly_brings_no_other_and_strengthens_shield_arm():
    arena = duel().art("Wu", "Wild Boar's Gore")
    assert arena.attack("Orc", "Wu", 15, 5)["Wu"].hp == 15
    assert arena.art("Wu", "Shield Arm").attack("Orc", "Wu", 15, 4)["Wu"].hp == 15
    assert arena.asked is None


def test_a_sixth_technique_is_one_entry(monkeypatch):
    sixth = arts.Technique("Golden Bell", stops=lambda fight, blow: 2 * (blow.kind == "unarmed"))
    monkeypatch.setattr(arts, "ARTS", (*arts.ARTS, sixth))
    arena = Arena("hp").pc("Wu").npc("Wolf", weapon="fangs").art("Wu", "Golden Bell")
    assert arena.attack("Wolf", "Wu", 15, 5)["Wu"].hp == 5
    assert arena.told(events.Blocked)[0].technique == "Golden Bell"


def test_a_fighter_has_at_most_twenty():
    arena = duel()
    for number in range(20):
        arena.give("Wu", f"Trick {number}", when="use", text="Boo")
    with pytest.raises(Refusal, match="20 abilities"):
        arena.give("Wu", "One more", when="use", text="Boo")
