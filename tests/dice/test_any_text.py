from hypothesis import given, settings
from hypothesis import strategies as st

from bot.dice import DiceError, SeededDice, cautions, parse, render, roll

FRAGMENTS = [
    *"dDkhlre!<>=+-*/()[]#;x% `F,",
    *[" under ", " fire", " with advantage", "kh1", "(d4,d6)"],
    *["0", "1", "2", "6", "20", "999999", "d6", "2d20", "adv", "vs", "ro", "min", "str", "３", "²"],
]


@settings(max_examples=1500, derandomize=True, deadline=None, database=None)
@given(st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join))
def test_any_text_gives_a_sendable_result_or_our_own_refusal(text):
    for typed in (text, f"3d6{text}"):
        try:
            reply = render(roll(parse(typed), SeededDice(0)))
            assert len("".join(cautions(parse(typed)))) < 400
        except DiceError as refusal:
            reply = str(refusal)
        assert 0 < len(reply.encode().decode()) <= 2000
