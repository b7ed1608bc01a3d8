"""Feeds the readers seeded random input, which must give only sheets or refusals.

FUZZ_ROUNDS multiplies the cases.
"""

import io
import os
import random
import tracemalloc
import zipfile

import pytest

from bot.dice import parse_amount
from bot.importers import read_sheet, sheet_files, to_row
from bot.refusal import Refusal
from bot.rules.sheets.options import new_character
from bot.rules.sheets.routines import MOST_ATTACKS
from bot.rules.sheets.weapons import NO_DAMAGE
from tests.importers.test_foreign_files import LAYOUTS

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))

LINES = [
    "AC 6 [13], HD 4 (18hp), Att 2 x claw (1d3), 1 x bite (1d6), THAC0 16 [+3], SV D12 W13 P14 "
    "B15 S16 (2), ML 7",
    "AC 5; HD 1/2; hp 9; #AT 3 (2 claws, 1 bite); D 2-8/1-6/1d4+1 or by weapon; Save F2",
    "AC 14, HP 9, ATK 1 longsword (far) +1 (1d8) or 1 gaze, MV near, S +1, D -1, LV 2",
    "Att 1 bite or breath + hug, Dam 1d6 bite + poison, 2d8 hug x2, hd d8, system armor, max 4",
    "weapon axe, damage 1d4/1d4, size big, bonus 2, hit dice 8+1-2, notes none",
]
PIECES = [
    *"()[]{}|,;:/\\+-*x#.\n\t\"' ½²٣\0é😀",
    *("0", "1", "99", "100", "1000", "9" * 30, "1d0", "0d6", "d", "1d1!", "/0", "1e9", "NaN"),
    *(" or ", " and ", "none", "by weapon", "AC", "HD", "hp", "Att", "D ", "name", "null", "\n# "),
    *("\\ud800", "&#99;", "<b>", "**", "x2", "(x0)", "0 x ", "routine ", "ML", "[]", "{}"),
]


def mangled(chance, text):
    for _ in range(chance.randint(1, 5)):
        at, span = chance.randrange(len(text) + 1), chance.choice([0, 0, 1, 2, 9])
        other = chance.randrange(len(text) + 1)
        piece = chance.choice([*chance.choices(PIECES, k=4), "", text[other : other + 12]])
        text = text[:at] + piece * chance.choice([1] * 12 + [3, 150]) + text[at + span :]
    return text


def require_playable(characters):
    for character in characters:
        sheet = character.sheet
        assert sheet.hp > 0
        assert sheet.weapon in [weapon.name for weapon in sheet.weapons]
        assert len(sheet.routine) <= MOST_ATTACKS
        for weapon in (*sheet.weapons, *sheet.routine):
            assert weapon.name in sheet.arsenal
            assert weapon.damage == NO_DAMAGE or parse_amount(weapon.damage).text == weapon.damage
    if characters:
        back = sheet_files.read_prepared(sheet_files.write(characters, "json"))
        assert list(map(to_row, back)) == list(map(to_row, characters))


def survives(read, case):
    """Fail unless the case gives playable sheets or a refusal. Return whether it gave any."""
    try:
        characters = read(case)
    except Refusal:
        characters = []
    except Exception as error:
        pytest.fail(f"{case!r}: {error!r}")
    try:
        require_playable(characters)
    except Exception as error:
        pytest.fail(f"{case!r}: {error}")
    return bool(characters)


def from_line(line):
    return [new_character("It", read_sheet({"stats": line}).options, pc=False)]


def from_damage(text):
    return [new_character("It", read_sheet({"damage": text}).options, pc=False)]


def from_file(data):
    return sheet_files.read(data, pc=False).characters


def test_stat_lines():
    chance = random.Random(1)
    lines = [mangled(chance, chance.choice(LINES)) for _ in range(700 * ROUNDS)]
    read = sum(survives(from_line, line) for line in lines)
    assert len(lines) / 4 < read < len(lines)


def test_damage():
    chance = random.Random(2)
    seeds = ["1d4/1d4/1d8", "2-8", "1d6 + poison", "2d4 or by weapon"]
    texts = [mangled(chance, chance.choice(seeds)) for _ in range(300 * ROUNDS)]
    assert sum(survives(from_damage, text) for text in texts)


def test_text_files():
    chance = random.Random(3)
    export = [sheet_files.write(from_line(LINES[0]), kind).decode() for kind in ("csv", "json")]
    seeds = [*LAYOUTS.values(), *export, "name,hp,ac,hd,damage\nOrc,5,6,4,1-6\nRat,1,7,8,1d4/1d4"]
    files = [mangled(chance, chance.choice(seeds)).encode() for _ in range(500 * ROUNDS)]
    read = sum(survives(from_file, data) for data in files)
    assert len(files) / 4 < read < len(files)


def test_workbooks(saved_workbook):
    chance = random.Random(4)
    rows = [["Monster", "AC", "HD"], ["Orc", 6, 1], ["Ogre", None, "4+1"]]
    whole = saved_workbook(rows, lambda book: book.active.merge_cells("B2:B3"))
    with zipfile.ZipFile(io.BytesIO(whole)) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    names = [name for name in parts if name.startswith("xl/") and "theme" not in name]
    read = 0
    for _ in range(100 * ROUNDS):
        out, name = io.BytesIO(), chance.choice(names)
        with zipfile.ZipFile(out, "w") as archive:
            for part in names:
                archive.writestr(
                    part, mangled(chance, parts[part]) if part == name else parts[part]
                )
        read += survives(from_file, out.getvalue())
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] = chance.randrange(256)
        read += survives(from_file, bytes(damaged))
    assert read


@pytest.mark.parametrize(
    "data",
    [
        b"name,hp" + b"," * 16_000 + b"\n" + b"".join(b"M%d,1\n" % n for n in range(50)),
        b"name,hp\nOrc,1" + b"\n" * 40_000,
        b"[" * 200_000,
        b"AC 5, HD 2, Att " + b"(" * 200_000,
    ],
    ids=["commas", "blank lines", "nested JSON", "brackets"],
)
def test_memory_grows_with_the_file_and_no_faster(data):
    tracemalloc.start()
    try:
        survives(from_file, data)
        assert tracemalloc.get_traced_memory()[1] < 40 * len(data) + 1_000_000
    finally:
        tracemalloc.stop()
