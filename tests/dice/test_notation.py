import pytest

from bot.dice import DiceError, GivenDice, SeededDice, parse, parse_amount, render, roll
from bot.dice.render import MARKDOWN
from bot.refusal import Refusal

STATS = {"str": 2, "dex": -1, "con": 0, "int": 0, "wis": 0, "cha": 0}


def throw(text, faces=""):
    source = GivenDice(map(int, faces.split()))
    outcome = roll(parse(text), source, STATS)
    assert not source.spare
    return outcome


@pytest.mark.parametrize(
    ("text", "faces", "totals"),
    [
        ("d20", "13", [13]),
        ("D6+D4", "5 2", [7]),
        ("d%", "100", [100]),
        ("4dF", "-1 0 1 1", [1]),
        ("4dFkh2+1", "-1 0 1 1", [3]),
        ("1d6 + -1", "4", [3]),
        ("2d6−1", "3 4", [6]),
        ("２ｄ６＋１", "3 4", [8]),
        ("(1d6+2)×3", "4", [18]),
        ("1d6+2*3", "4", [10]),
        ("2d6/2", "3 4", [3]),
        ("-1d6/2", "3", [-2]),
        ("10-2-3", "", [5]),
        ("`1d20+4`", "11", [15]),
        ("/roll dice:1d20+4", "11", [15]),
        ("!r `1d20+4`", "11", [15]),
        ("4d6kh3", "1 5 3 6", [14]),
        ("4d6 k3", "1 5 3 6", [14]),
        ("4d6d1", "1 5 3 6", [14]),
        ("4d6 d1", "1 5 3 6", [14]),
        ("4d6ph1", "1 5 3 6", [9]),
        ("4d6dl1dh1", "1 5 3 6", [8]),
        ("4d6kh9", "1 5 3 6", [15]),
        ("2d20kh", "4 17", [17]),
        ("2d20kl+3", "4 17", [7]),
        ("d20+5 adv", "4 17", [22]),
        ("d4+d20 DIS vs 10 sneak", "2 4 17", [6]),
        ("d20 vs 10 advantage", "4 17", [17]),
        ("3d6!", "6 2 3 4", [15]),
        ("3d6 !", "6 2 3 4", [15]),
        ("3d6 ! + 1", "6 2 3 4", [16]),
        ("3d6e6", "6 2 3 6 1", [18]),
        ("2d6!>=5", "5 2 3", [10]),
        ("2d6!kh2", "6 2 3", [9]),
        ("2d6!6>=3", "6 2 3", [2]),
        ("2d6r1", "1 4 1 5", [9]),
        ("1d6r1r2", "1 2 3", [3]),
        ("2d6ro1", "1 4 1", [5]),
        ("2d6ro<=2", "2 4 6", [10]),
        ("1d6r1!", "1 6 1 2", [8]),
        ("4d6mi2", "1 1 3 6", [13]),
        ("4d6max5", "1 1 3 6", [10]),
        ("5d6>=4", "1 4 6 3 5", [3]),
        ("5d6 > 4", "1 4 6 3 5", [2]),
        ("5d6=6", "1 4 6 3 5", [1]),
        ("3x 1d6+1", "1 2 3", [2, 3, 4]),
        ("2#d20", "7 8", [7, 8]),
        ("d20+5 to hit; 2d6+3 damage", "10 1 2", [15, 6]),
        ("2d6+str+DEX", "3 4", [8]),
        ("1d8[fire]+2", "5", [7]),
        ("(1d6,1d8)kh1", "3 7", [7]),
        ("(1d8!,1d6!)kh1+1", "8 2 5", [11]),
        ("(d4, d6, d8) kl2", "4 2 3", [5]),
        ("(d6+1, (d4,d4)kh, 3)dl1dh1", "5 1 4", [4]),
        ("(d6, 2,)", "5", [7]),
        ("(2d6,)kh1", "5 1", [6]),
        ("(4d6)kh3", "1 5 3 6", [14]),
        ("1d20//3", "11", [3]),
        ("1d20%3+1", "11", [3]),
        ("d% % 10", "47", [7]),
        ("1d6!=5", "5 1", [6]),
        ("d20+5 with advantage", "4 15", [20]),
        ("d20+5 disadvantage on stealth", "4 15", [9]),
        ("d20 at a disadvantage, sneaking", "4 15", [4]),
        ("d20 (adv) + 2", "4 15", [17]),
        ("d20+5 stealth with advantage", "4 15", [20]),
        ("2d20kh1 with advantage", "4 15", [15]),
        ("d20 adv under 12", "4 15", [4]),
        ("1d8 slashing + 2d6 fire", "4 6 6", [16]),
        ("1d8+3 slashing+1d6 hellish fire - 1", "4 6", [12]),
        ("1d8 slashing + str + 1d6 fire on the big orc", "4 6", [12]),
        ("(1d8 slashing + 1d6 fire)*2", "4 6", [20]),
        ("d20 attack + d4 bless with advantage", "4 15 2", [17]),
        ("d20 - dex", "4", [5]),
        ("d6 *str*2", "4", [16]),
    ],
)
def test_a_roll_comes_to_its_total_and_its_spelling_means_the_same(text, faces, totals):
    outcome = throw(text, faces)
    assert outcome.totals == totals
    spelled = "; ".join(f"{it.repeats}x {it.spell()}" for it in parse(text).rolls)
    assert throw(spelled, faces).totals == totals


@pytest.mark.parametrize(
    "comment",
    [
        "dex save",
        "plenty of luck, I don’t doubt",
        "keep going",
        "eek",
        "max damage",
        "disarm the trap",
        "advantage of the high ground",
        "vs goblin",
        "*sneaking*",
        "*dex save*",
        "under the bridge",
        "run; then hide",
        "k’thar strikes",
        "@everyone",
    ],
)
@pytest.mark.parametrize("mark", [" ", " # ", " ! ", " — "])
def test_a_comment_is_never_read_as_dice(comment, mark):
    outcome = throw(f"1d20{mark}{comment}", "9")
    assert (outcome.totals, outcome.results[0].roll.comment) == ([9], comment)


@pytest.mark.parametrize(
    ("text", "spot", "advice"),
    [
        ("1d20 5", 5, "Put +"),
        ("1d20 d4", 5, "+d4"),
        ("8d6 d4", 4, "+d4"),
        ("6d10 t7", 5, "6d10>=7"),
        ("2d", 2, "how many sides"),
        ("1d0", 2, "from 1 to"),
        ("1d1000001", 2, "1,000,000"),
        ("1d6/0", 4, "divided by 0"),
        ("(1d6", 4, "closing bracket"),
        ("1d6)", 3, "never opened"),
        ("1d1!", 3, "never end"),
        ("1d2r1!", 3, "never end"),
        ("1d6rr<7", 3, "never end"),
        ("d6r<3r>2", 2, "never end"),
        ("3d6!!", 3, "not part of a roll"),
        ("4d6kh3 x6", 7, "* to multiply"),
        ("d20+5x2", 5, "* to multiply"),
        ("2-in-6+1", 6, "whole roll"),
        ("1-in-0", 5, "sides"),
        ("d20+5>=15", 5, "vs 15"),
        ("d20 vs d20", 4, "plain number"),
        ("2d6+1<=8", 5, "under 8"),
        ("1d20+5 != 1", 7, "not equal"),
        ("1d20 != 1", 5, "not equal"),
        ("1d20%0", 5, "divided by 0"),
        ("1d6*(1,5)", 6, "whole numbers"),
        ("(1d6+1)kh1", 7, "in a set"),
        ("(1d4)d6", 5, "Put +"),
        ("d6, d8", 2, "round a set"),
        ("d20 -prof", 5, "stat"),
        ("2d6 with advantage", 4, "plain d20"),
        ("d20+prof", 4, "stat"),
        ("2d6 adv", 4, "plain d20"),
        ("1d6*1.5", 5, "whole numbers"),
        ("99999999999d6", 0, "10,000 dice"),
        ("21x 500d100", 0, "10,000 dice"),
        ("101x d6", 0, "100 times"),
        ("(" * 31 + "1" + ")" * 31, 30, "30 deep"),
    ],
)
def test_a_refusal_marks_the_spot_and_suggests_the_fix(text, spot, advice):
    with pytest.raises(DiceError) as refused:
        parse(text)
    assert refused.value.position == spot
    assert advice in refused.value.problem


def test_the_pointer_stands_under_the_spot():
    with pytest.raises(DiceError) as refused:
        parse("1d20 5")
    assert refused.value.pointer == "1d20 5\n     ^"


def test_explosions_count_against_the_budget():
    with pytest.raises(DiceError, match="10,000 dice"):
        roll(parse("9000d6!>=2"), SeededDice(1))


def test_a_divisor_that_comes_to_zero_is_refused():
    with pytest.raises(DiceError, match="divides by 0"):
        throw("6/(d2-1)", "1")


def test_a_stat_needs_a_character():
    with pytest.raises(DiceError, match="STR needs a character"):
        roll(parse("2d6+str"), SeededDice(1))


@pytest.mark.parametrize(
    ("text", "faces", "shown"),
    [
        ("4d6d1", "1 5 3 6", "4d6dl1 (~~1~~ 5 3 6) = **14**"),
        ("d6r1!+str", "1 6 2", "1d6r1! (~~1~~ 6! 2) + 2 STR = **10**"),
        ("d20 adv vs 15 sneak", "4 15", "2d20kh1 (~~4~~ 15) = **15** vs 15: success · sneak"),
        ("(2d6kh1,d8)kh1", "1 3 7", "(~~2d6kh1 (1 3)~~, 1d8 (7))kh1 = **7**"),
        ("2d6 under 8", "4 4", "2d6 (4 4) = **8** vs 8 or under: success"),
        ("2d6 vs <=8", "4 5", "2d6 (4 5) = **9** vs 8 or under: failure"),
        ("2d6 vs <8", "4 4", "2d6 (4 4) = **8** vs 7 or under: failure"),
        ("2d6 vs >8", "4 4", "2d6 (4 4) = **8** vs 9: failure"),
        ("d8 Cut + d6 fire", "4 6", "1d8 (4) [Cut] + 1d6 (6) [fire] = **10**"),
        ("d20 (sneak attack)", "4", "1d20 (4) = **4** · (sneak attack)"),
        ("d20 # a\u202eb\u2067c", "4", "1d20 (4) = **4** · abc"),
        ("2d6mi2>=2", "1 3", "2d6min2>=2 (**1→2** **3**) = **2**"),
        ("2x d8[fire] burn", "1 3", "burn\n1d8 (1) [fire] = **1**\n1d8 (3) [fire] = **3**"),
    ],
)
def test_a_reply_shows_the_roll_as_understood_and_every_die(text, faces, shown):
    assert render(throw(text, faces)) == shown


@pytest.mark.parametrize("text", ["20x 500d100", "10000d1000000", "100x 50d6+50d8+1+2+3+4+5+6"])
def test_a_long_reply_is_shortened_and_keeps_every_total(text):
    outcome = roll(parse(text), SeededDice(1))
    reply = render(outcome)
    assert len(reply) <= 2000
    assert all(str(total) in reply for total in outcome.totals)


def test_an_amount_takes_stats_and_shows_its_working():
    amount = parse_amount("2d6kh1+dex").with_stats(STATS)
    assert amount.total(GivenDice([2, 5])) == 4
    assert amount.describe([2, 5], MARKDOWN) == "2d6kh1 (~~2~~ 5) + -1"


@pytest.mark.parametrize("text", ["2x d6", "d6; d6", "d6 vs 3", "d6 under 3"])
def test_an_amount_is_one_roll(text):
    with pytest.raises(Refusal, match="one roll"):
        parse_amount(text)
