from collections import Counter
from io import BytesIO

import pytest

from bot.dice import GivenDice, SeededDice, SystemDice, parse_faces
from bot.refusal import Refusal


@pytest.mark.parametrize(
    ("sides", "width"), [(3, 1), (6, 1), (20, 1), (100, 1), (256, 1), (257, 2), (1000, 2)]
)
def test_every_possible_draw_once_gives_every_face_equally_often(sides, width):
    # Highest first, so that the draws which must be thrown away are met.
    draws = range(256**width - 1, -1, -1)
    dice = SystemDice(BytesIO(b"".join(draw.to_bytes(width) for draw in draws)).read)
    each = 256**width // sides
    assert Counter(dice.roll(sides) for _ in range(each * sides)) == dict.fromkeys(
        range(1, sides + 1), each
    )


def test_a_seed_repeats_its_faces():
    first, second = SeededDice(7), SeededDice(7)
    faces = [first.roll(6) for _ in range(100)]
    assert faces == [second.roll(6) for _ in range(100)]
    assert set(faces) == {1, 2, 3, 4, 5, 6}


def test_a_given_face_that_its_die_lacks_is_refused():
    with pytest.raises(Refusal, match="A d4 has no face 5"):
        GivenDice([5]).roll(4)


def test_faces_are_read_with_spaces_or_commas():
    assert parse_faces(" 15, 5 6") == (15, 5, 6)
    with pytest.raises(Refusal, match="“x” is not a face"):
        parse_faces("15 x")
