import pytest

from bot.refusal import Refusal
from bot.rules.field import naming
from bot.rules.sheets.names import fighters_name, find
from tests.arena import Arena

NAMES = ["Dan", "Daniel", "Zoë’s Shade", "Orc 1", "Orc 2", "Orc 10", "Orchid"]


def several(typed, names=NAMES):
    arena = Arena("hp")
    for name in names:
        arena.pc(name, side="orcs" if name.startswith("Orc ") else "party")
    return naming.several(typed, list(arena.fight.fighters.values())).names


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Dan", ["Dan"]),
        (" dani ", ["Daniel"]),
        ("ZOE`S shade", ["Zoë’s Shade"]),
        ("orc 1", ["Orc 1"]),
        ("orc", ["Orc 1", "Orc 2", "Orc 10"]),
        ("Orc 10, dan", ["Dan", "Orc 10"]),
        ("Dan · solid · engaged", ["Dan"]),
        ("Orc 1-2", ["Orc 1", "Orc 2"]),
        ("orc 1–2, 10", ["Orc 1", "Orc 2", "Orc 10"]),
        ("Orc 2, 10, Dan", ["Dan", "Orc 2", "Orc 10"]),
        ("orcs, Shade", ["Zoë’s Shade", "Orc 1", "Orc 2", "Orc 10"]),
    ],
)
def test_names_as_people_type_them(typed, meant):
    assert several(typed) == meant


@pytest.mark.parametrize(
    ("typed", "advice"), [("Danial", "mean Daniel"), ("Shade", "mean Zoë"), ("Da", "Dan or Daniel")]
)
def test_a_near_miss_is_never_acted_on(typed, advice):
    with pytest.raises(Refusal, match=advice):
        find(typed, NAMES, "fighter")


@pytest.mark.parametrize(
    "name", ["Master", "minions", "NO", " ", "\u200b", "\u3164", "\u2800 \u0301", "x" * 41]
)
def test_what_cannot_be_a_name(name):
    with pytest.raises(Refusal):
        fighters_name(name)


def test_a_number_is_not_the_start_of_a_longer_one():
    with pytest.raises(Refusal, match="mean Rat 10"):
        several("Rat 1", ["Rat 10"])


def test_a_later_member_of_a_group_takes_the_next_number():
    assert Arena("hp").npc("Orc", 2).npc("orc").fight.names == ["Orc 1", "Orc 2", "Orc 3"]


def test_the_limits_on_fighters_are_named():
    arena = Arena("hp")
    with pytest.raises(Refusal, match="50"):
        arena.npc("Orc", 51)
    with pytest.raises(Refusal, match="40"):
        arena.npc("x" * 39, 2)
    for _ in range(4):
        arena.npc("Orc", 50)
    with pytest.raises(Refusal, match="200"):
        arena.npc("Orc")
