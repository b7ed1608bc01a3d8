import itertools

import pytest

from bot.dice import DiceError, GivenDice, cautions, parse, parse_amount, refuse_hidden_modifier


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("d20 stealth +5", "+5"),
        ("d20 # stealth −1", "−1"),
        ("d20 attack - 2d6 damage", "- 2d6"),
        ("1d8 slashing and 2d6 fire", "2d6"),
        ("1d8 slashing + STR", "+ STR"),
        ("1d8 crit x2", "x2"),
        ("4d6 stats kh3", "kh3"),
        ("d20 stealth vs 15", "vs 15"),
        ("d20 # with advantage", "advantage"),
        ("d20 adv dis", "dis"),
        ("d6; d20 - sneaking + 5", "+ 5"),
    ],
)
def test_a_modifier_in_a_comment_is_named(text, hidden):
    (caution,) = cautions(parse(text))
    assert caution.startswith(f"“{hidden}” is part of the comment")
    with pytest.raises(DiceError, match="would not be counted"):
        refuse_hidden_modifier(parse(text))


@pytest.mark.parametrize(
    "text",
    [
        "d20 at Orc 1-6",
        "d20 half-orc, hp 3/10",
        "d20 no advantage",
        "d20 advantage of the high ground",
        "d20 stealth with advantage",
        "d20 under 9 # fine",
        "1d8[+1 sword]",
        "1d8 slashing + 2d6 fire",
        "5d6<=3",
    ],
)
def test_an_innocent_roll_passes(text):
    refuse_hidden_modifier(parse(text))
    assert cautions(parse(text)) == []


@pytest.mark.parametrize(("text", "meant"), [("2d6<=8", "2d6 under 8"), ("2d6>=8", "2d6 vs 8")])
def test_a_count_that_cannot_vary_points_to_a_target(text, meant):
    assert cautions(parse(text))[0].endswith(f"write {meant}.")


@pytest.mark.parametrize("text", ["1d8 # piercing + 2d6 fire", "1d8 # with advantage"])
def test_stored_damage_keeps_its_meaning(text):
    amount = parse_amount(text)
    assert (amount.text, amount.total(GivenDice([5]))) == (text, 5)


@pytest.mark.parametrize("text", ["1d4-2d4", "2d4kh1*-2", "(1d4,1d4+2,3)kl2", "9/1d4", "2d4%3"])
def test_the_highest_that_an_amount_comes_to(text):
    amount = parse_amount(text)
    faces = itertools.product(range(1, 5), repeat=3)
    assert amount.highest == max(amount.total(GivenDice(each)) for each in faces)
