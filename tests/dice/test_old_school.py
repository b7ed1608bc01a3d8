"""Chances, percentile dice, multiplying with x, and rolls under a score."""

import pytest

from bot.dice import DiceError, GivenDice, cautions, parse, parse_amount, parse_faces, roll


def rolled(text, faces, stats=None):
    (result,) = roll(parse(text), GivenDice(faces), stats).results
    return result


@pytest.mark.parametrize(
    ("text", "sides", "last_success"),
    [
        ("2-in-6", 6, 2),
        ("1-in-8 listen", 8, 1),
        ("3–In–6", 6, 3),
        ("35%", 100, 35),
        ("35 % hide in shadows", 100, 35),
        ("d20 under dex", 20, 12),
        ("d20 roll under Dexterity-2 to jump", 20, 10),
        ("3d6kh1 + 10 under dex+3", 6, 5),
    ],
)
def test_a_roll_under_succeeds_up_to_its_number(text, sides, last_success):
    count = parse(text).rolls[0].dice[0].count
    results = [rolled(text, [face] * count, {"dex score": 12}) for face in range(1, sides + 1)]
    successes = [result.roll.succeeds(result.total) for result in results]
    assert successes == [True] * last_success + [False] * (sides - last_success)


@pytest.mark.parametrize(("score", "target"), [(0, 1), (25, 19)])
def test_under_a_score_a_1_always_succeeds_and_a_20_always_fails(score, target):
    assert rolled("d20 under str", [1], {"str score": score}).roll.target == target


def test_advantage_under_a_score_keeps_the_lower_die():
    assert rolled("d20 under dex adv", [15, 4], {"dex score": 9}).total == 4


@pytest.mark.parametrize("stats", [None, {"dex": 1}])
def test_a_roll_under_a_missing_score_is_refused(stats):
    with pytest.raises(DiceError, match="needs a character with that score"):
        rolled("d20 under dex", [1], stats)


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("d00", [100], 100),
        ("1d6x10", [4], 40),
        ("2d6 X 1,000 gp", [1, 2], 3000),
        ("(1d4+1)x100", [2], 300),
        ("5+1d6x10", [2], 25),
        ("35%10", [], 5),
        ("35% 10", [], 5),
        ("d66", [57], 57),
    ],
)
def test_totals(text, faces, total):
    assert rolled(text, faces).total == total


def test_an_amount_may_multiply_but_is_no_chance():
    assert parse_amount("2d6x10").text == "2d6 × 10"
    for text in ("35%", "2-in-6", "d20 under dex"):
        with pytest.raises(DiceError, match="no repeats"):
            parse_amount(text)


def test_what_may_have_meant_something_else_is_pointed_out():
    assert "d6*10+d6" in cautions(parse("d66"))[0]
    assert "6x in front" in cautions(parse("3d6x6"))[0]
    assert not cautions(parse("3d6x10"))


def test_real_percentile_dice_show_00_for_100():
    assert parse_faces("00 07 0") == (100, 7, 0)


@pytest.mark.parametrize("text", ["d20 sneak; 50% of the time", "d20 sneak; 50%", "2 in 6"])
def test_a_released_comment_stays_a_comment(text):
    (only,) = parse(text).rolls
    assert only.comment
    assert only.target is None


def test_a_chance_with_spaces_is_warned_of():
    assert "2-in-6" in cautions(parse("2 in 6"))[0]
