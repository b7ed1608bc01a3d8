"""Typed rows, the die that follows from them, and the marks inside a row."""

import re
from fractions import Fraction

import pytest

from bot.importers.random_tables.reading import read_typed
from bot.refusal import Refusal
from bot.rules.tables import marks

D66 = "; ".join(f"{tens}1-{tens}6 x" for tens in range(1, 7))


def typed(rows, name="T"):
    (table,) = read_typed(name, rows).tables
    return table


def spelled(table):
    return [f"{row.numbers} {'|'.join(row.cells)}" for row in table.rows]


@pytest.mark.parametrize(
    ("rows", "die", "expected"),
    [
        ("1. a; 2) b; 3: c; 4 - d", "1d4", ["1 a", "2 b", "3 c", "4 d"]),
        ("01–04 a; 05-90 b; 91-00 c", "1d100", ["1–4 a", "5–90 b", "91–100 c"]),
        ("01-99 a; 00 b", "1d100", ["1–99 a", "100 b"]),
        ("1-99 a; 0 b", "1d100", ["1–99 a", "100 b"]),
        ("00-49 a; 50-99 b", "d00-99", ["0–49 a", "50–99 b"]),
        ("2 or less a; 3-11 b; 12+ c", "2d6", ["2 or less a", "3–11 b", "12+ c"]),
        ("6 or less a; 7-9 b; 10+ c", "2d6", ["6 or less a", "7–9 b", "10+ c"]),
        ("3-10 a; 11-18 b", "3d6", ["3–10 a", "11–18 b"]),
        ("11-36 a; 41-66 b", "d66", ["11–36 a", "41–66 b"]),
        ("1-36 a; 37-66 b", "1d66", ["1–36 a", "37–66 b"]),
        ("1 2d4 goblins; 2 1-6 orcs", "1d2", ["1 2d4 goblins", "2 1-6 orcs"]),
        ("1d4 goblins; 2 orcs; 3 rats", "1d3", ["1 1d4 goblins", "2 2 orcs", "3 3 rats"]),
        ("2 orcs; 3 ogres", "1d2", ["1 2 orcs", "2 3 ogres"]),
        ("6 orcs; 2 ogres", "1d2", ["1 6 orcs", "2 2 ogres"]),
        ("1,200 gp; 2,000 gp", "1d2", ["1 1,200 gp", "2 2,000 gp"]),
        (
            "orc (AC 6; HD 1); a :) b; (c; d",
            "1d4",
            ["1 orc (AC 6; HD 1)", "2 a :) b", "3 (c", "4 d"],
        ),
        ("1 a; b\n2 c", "1d2", ["1 a; b", "2 c"]),
        ("- a\n- b", "1d2", ["1 a", "2 b"]),
        ("d4 Weather\n1-3 Rain\n4 Sun", "1d4", ["1–3 Rain", "4 Sun"]),
        ("| d4 | Sky |\n|---|---|\n| 1-3 | Rain |\n| 4 | Sun |", "1d4", ["1–3 Rain", "4 Sun"]),
    ],
)
def test_rows_and_their_die(rows, die, expected):
    table = typed(rows)
    assert (table.die, spelled(table)) == (die, expected)


@pytest.mark.parametrize(
    ("name", "rows", "cause"),
    [
        ("T", "1-2 a; 4-6 b", "no row has 3"),
        ("T", "1-3 a; 3-6 b", "1–3 and 3–6 overlap at 3"),
        ("T (d8)", "1-3 a; 4-6 b", "no row has 7–8"),
        ("T", "11-26 a; 41-66 b", "no row has 31–36"),
        ("T", "5 or less a; 6-10 b; 11+ c", "No die runs from 5 to 11"),
        ("T (d6)", "a; b", "d6 needs 6 rows"),
        ("T (99d99)", "1 a; 2 b", "too large"),
        ("T", "a;" * 1001, "limit is 1,000"),
        ("T", "a" * 1001, "1,001 characters"),
        ("T", " ; ", "no rows"),
    ],
    ids=range(10),
)
def test_a_refusal_names_its_cause(name, rows, cause):
    with pytest.raises(Refusal, match=re.escape(cause)):
        typed(rows, name)


def test_chances_are_exact():
    moves = typed("6- a; 7-9 b; 10+ c", "Move (2d6)")
    assert moves.chances() == [Fraction(15, 36), Fraction(15, 36), Fraction(6, 36)]
    assert typed("1-5 a; 6 b", "Luck (2d6kh1)").chances() == [Fraction(25, 36), Fraction(11, 36)]
    assert typed(D66).chances() == [Fraction(1, 6)] * 6
    assert typed("1-4 a; 5 b", "d4 with a bonus").chances() == [1, 0]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("2d4 goblins and d6+1 orcs", "<2d4> goblins and <1d6+1> orcs"),
        ("3d6 × 1,000gp", "<3d6×1000>gp"),
        ("Orc (HD 1, D 1d6) with 1d4 rats", "Orc (HD 1, D 1d6) with <1d4> rats"),
        ("2d6kh1 rats and 4d6dl1 bats", "<2d6kh1> rats and <4d6dl1> bats"),
        (":( 1d4 rats", ":( <1d4> rats"),
        ("{2d4}, [[/r 2d4 # count]] and ({d6})", "<2d4>, <2d4> and (<1d6>)"),
        ("[[/r 1d6]]{1d6 rats}", "<1d6> rats"),
        ("{name} has {1d4 coins}", "{name} has {<1d4> coins}"),
        ("[Trouble] or [see](https://a.b/1d6)", "«Trouble» or [see](https://a.b/1d6)"),
        ("1d0 and 99999d6 in an old6 D20s", "1d0 and 99999d6 in an old6 D20s"),
    ],
)
def test_marks(row, expected):
    def shown(piece):
        if isinstance(piece, marks.Throw):
            return f"<{piece.amount.text.replace(' ', '')}>"
        return f"«{piece.name}»" if isinstance(piece, marks.Call) else piece

    assert "".join(map(shown, marks.pieces(row))) == expected
