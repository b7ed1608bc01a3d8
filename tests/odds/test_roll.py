from collections import Counter
from fractions import Fraction

import pytest

from bot.dice import DiceSource, parse, roll
from bot.odds.roll import distributions, solve
from bot.refusal import Refusal
from bot.ui.advice.roll_odds import describe


def odds(text):
    return distributions(parse(text))[0]


class Unknown(Exception):
    pass


class Known(DiceSource):
    def __init__(self, faces):
        self.faces = iter(faces)

    def roll(self, sides):
        if face := next(self.faces, None):
            return face
        raise Unknown(sides)


def brute_force(text, most_dice=9):
    """Roll every sequence of faces. Also returns the chance of those that were too long."""
    chances, unexplored, pending = Counter(), 0, [((), Fraction(1))]
    while pending:
        faces, chance = pending.pop()
        try:
            chances[roll(parse(text), Known(faces)).totals[0]] += chance
        except Unknown as unknown:
            (sides,) = unknown.args
            if len(faces) == most_dice:
                unexplored += chance
            else:
                pending += [((*faces, face), chance / sides) for face in range(1, sides + 1)]
    return chances, unexplored


@pytest.mark.parametrize(
    "text",
    [
        "7",
        "1d1",
        "3d1",
        "5d2",
        "3d6",
        "2d20",
        "4dF",
        "2d6-1d4+1",
        "-1d4",
        "1d6*1d4",
        "(1d6-4)/1d3",
        "4d6kh3",
        "4d4kl2",
        "2d20kh1",
        "3d4kl1",
        "5d3dl1dh1",
        "3d4dh1",
        "2d4kh5",
        "2d4dl2",
        "d20+5 adv",
        "2d6ro1",
        "2d4ro<=2kh1",
        "3d6mi3",
        "3d6ma2kh2",
        "4d4>=3",
        "4d4kh2>=3",
        "3d4kl1=2",
        "3dFkh2",
        "2d12+2d10",
        "3d4ro1+2d4mi2",
        "3d3>5",
        "1d20//3",
        "(1d8-4)%1d3",
        "(1d6,1d8)kh1",
        "(1d4,1d6,1d8)kl2",
        "(1d4,1d4,2d3-4,3)dl1dh1",
        "(1d4,1d4,1d4)kh2",
        "(1d4,1d6)",
        "(1d4,1d6)dl2",
        "((1d4,1d3)kl,2d3kh1,1dF)kh2*2",
    ],
)
def test_exact_odds_equal_brute_force(text):
    assert (odds(text).chances, odds(text).beyond) == brute_force(text)


@pytest.mark.parametrize(
    "text",
    [
        "(1d4!,1d6!)kh1",
        "(1d4!,1d4!,2)kh2",
        "1d6!",
        "2d4!",
        "2d4!kh1",
        "2d4!kh2",
        "3d4!dl1",
        "2d4r1",
        "2d5r1!",
        "2d4!4>=3",
        "1d6!1",
    ],
)
def test_rolls_without_end_agree_with_brute_force_as_far_as_it_goes(text):
    (counted, unexplored), solved = brute_force(text, 8), odds(text)
    assert not solved.samples
    assert unexplored < 0.02
    assert sum(solved.chances.values()) + solved.beyond == 1
    for total in counted.keys() | solved.chances.keys():
        assert 0 <= solved.chances.get(total, 0) - counted[total] <= unexplored


def test_an_exploding_die_states_what_lies_beyond_its_cut_off():
    exploding = odds("1d6!")
    assert exploding.chances[7] == Fraction(1, 36)
    assert exploding.beyond == Fraction(1, 6) ** (exploding.cut_off + 1)


def test_a_large_sum_is_exact():
    many = odds("300d6")
    assert (many.mean, many.variance, many.beyond) == (1050, 875, 0)
    assert many.chances[301] == Fraction(300, 6**300)


def test_a_roll_too_large_to_solve_is_labelled_an_estimate(monkeypatch):
    monkeypatch.setattr("bot.odds.roll._SECONDS", 0.05)
    estimate = odds("500d1000kh250")
    assert estimate.samples
    assert 180_000 < estimate.mean < 195_000


@pytest.mark.parametrize("sign", ["/", "//", "%"])
def test_a_roll_that_can_divide_by_zero_has_no_odds(sign):
    with pytest.raises(Refusal, match="divide by 0"):
        odds(f"1d6{sign}(1d20-20)")


@pytest.mark.parametrize("text", ["2d6 under 8", "2d6 vs <=8", "2d6 vs <9"])
def test_a_roll_under_has_the_chance_of_that_total_or_less(text):
    assert "8 or under: **72.22%** (13/18)." in describe(odds(text))
    assert "or more" not in describe(odds(text))


def test_odds_refuse_a_comment_that_hides_a_modifier():
    with pytest.raises(Refusal, match="would not be counted"):
        solve("d20 stealth +5")
