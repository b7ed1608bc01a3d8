import pytest

from bot.refusal import Refusal
from bot.rules.sheets.ability import TECHNIQUES, Ability
from bot.rules.sheets.ability_options import as_options, read_ability


def read(options):
    return read_ability({"name": "Trick"} | dict(pair.split(":") for pair in options.split()))


@pytest.mark.parametrize(
    "options",
    [
        "when:use damage:6d6 save:spells uses:1",
        "when:hit only:claws condition:paralysed turns:3 save:paralysis",
        "when:turn heal:3",
        "when:missed only:melee do:attack may:true",
        "when:struck only:unarmed reduce:2",
        "when:fall who:self heal:1d6+con uses:1",
        "when:fall who:other damage:1d4 save:breath saved:none",
        "condition:asleep effect:none attack:-2 ac:1 ongoing:1d4",
        "text:Boo",
        "damage:str/2",
        "damage:1d4!-4",
    ],
)
def test_an_ability_is_read_back_from_its_options(options):
    ability = read(options)
    assert read_ability(as_options(ability)) == ability
    assert set(as_options(ability)) - {"name", "when"} == {
        pair.split(":")[0] for pair in options.split()
    } - {"when"}


def test_cells_are_read_as_people_fill_them_in():
    cells = {"name": " Sting ", "when": "Hit", "only": "MELEE", "damage": 3.0, "heal": "-"}
    cells |= {"save": "Poison", "do": "Take out", "may": "x", "uses": "2.0", "reduce": 0}
    cells |= {"text": None, "effect": "none", "ac": "0", "who": ""}
    assert read_ability(cells) == Ability(
        "Sting", "hit", "melee", damage="3", save="death", do="take-out", may=True, uses=2
    )


@pytest.mark.parametrize("art", TECHNIQUES)
def test_an_art_is_carried_but_never_redefined(art):
    assert read_ability(as_options(Ability(art, when="art"))) == Ability(art, when="art")
    for options in ({"damage": "1d6"}, {"when": "art", "uses": 1}, {}):
        with pytest.raises(Refusal, match="one of the five Arts"):
            read_ability({"name": art.upper(), **options})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("when:hit", "could do nothing"),
        ("when:art", "will not do for when"),
        ("colour:red", "no option “colour”"),
        ("damage:0", "never comes to more than 0"),
        ("heal:1d4-4", "never comes to more than 0"),
        ("damage:101d6", "at most 100 dice"),
        ("damage:1d6*9999", "too large"),
        ("damage:1+(6/str)", "could divide by 0"),
        ("damage:1d1!", "never end"),
        ("damage:1 uses:0", "will not do for uses"),
        ("damage:1 saved:half", "there is no save"),
        ("damage:1 turns:2", "turns describes a condition"),
        ("text:x effect:cannot-act", "effect describes a condition"),
        ("ongoing:1", "ongoing describes a condition"),
        ("damage:1 only:melee", "only narrows an attack"),
        ("when:hit reduce:1", "needs when:struck"),
        ("damage:1 may:yes", "may asks"),
        ("heal:1 save:spells", "nothing to save against"),
        ("damage:1 heal:1", "same fighters"),
        ("when:turn who:other damage:1", "no other party"),
        ("when:struck reduce:1 who:allies", "who says whom"),
        ("when:turn do:attack", "attack themselves"),
        ("when:fall do:attack", "makes no attack"),
        ("when:fall who:self condition:prone", "Only heal"),
        ("text:" + "x" * 201, "at most 200"),
    ],
)
def test_a_meaningless_large_or_endless_ability_is_refused_with_its_cause(options, cause):
    with pytest.raises(Refusal, match=cause):
        read(options)
