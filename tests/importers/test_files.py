"""Tests encodings, awkward workbooks, and the choice of a format."""

import io
import json
import pickle
import re
import zipfile
from datetime import time

import pytest

from bot.importers import read_sheet, sheet_files
from bot.importers.files.source import Source
from bot.importers.sheet_files import FORMATS
from bot.refusal import Refusal

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
WESTERN = ["Zoë", "Müller", "ÉÈÀ", "Géant’s “pet”"]
LAYOUTS = ["name\n{}", "name,hp\n{},4\n\n", '[{{"name": "{}", "hp": 4}}]', "\x1b[1m{}: AC 5, HD 1"]


def read(data):
    return sheet_files.read(data, pc=False)


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_a_small_file_is_read_in_its_own_encoding(encoding):
    others = ["Гоблин", "ゴブリン", "Ωmega★☆"] if encoding in UNICODE else []
    for name in WESTERN + others:
        for layout in LAYOUTS:
            found = read(layout.format(name).encode(encoding))
            assert [character.name for character in found.characters] == [name]
            assert any("UTF-8" in line for line in found.warnings) == (encoding == "cp1252")


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_dashes_are_decoded(encoding):
    assert Source("Orc – big—old".encode(encoding)).text == "Orc – big—old"


@pytest.mark.parametrize(
    ("text", "shown"),
    [("name,hp\nOrc,3\nГоблин,4", "Ãîáëèí"), ("name,notes\nOrc,a big Гоблин", "Ãîáëèí")],
)
def test_a_guessed_encoding_is_named_with_a_sample_and_a_remedy(text, shown):
    assert read(text.encode("cp1251")).warnings[0] == (
        f"The file is read as Windows-1252, which gives “{shown}”. If that is wrong, save it as "
        "UTF-8 (in Excel: Save As, CSV UTF-8) and import it again."
    )


@pytest.mark.parametrize("data", [b"\x89PNG\x81\x8d", "Гоблин: AC 5, HD 1".encode("utf-16-le")])
def test_what_cannot_be_decoded_is_refused(data):
    with pytest.raises(Refusal, match="save it as UTF-8"):
        read(data)


@pytest.mark.parametrize("place", ["T1048576", "XFD1048576"])
def test_a_stray_space_far_from_the_table_changes_nothing(saved_workbook, place):
    def add_space(book):
        book.active[place] = " "

    rows = [["name", "hp"], ["Orc", 5]]
    assert read(saved_workbook(rows, add_space)) == read(b"name,hp\nOrc,5")


def test_a_workbook_saved_as_strict_open_xml_is_read(saved_workbook):
    usual = re.compile(rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/")
    data, out = saved_workbook([["name", "hp"], ["Orc", 5]]), io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out, "w") as new:
        for name in old.namelist():
            new.writestr(name, usual.sub(rb"purl.oclc.org/ooxml/\1/", old.read(name)))
    assert b"purl.oclc.org" in out.getvalue()
    assert read(out.getvalue()) == read(b"name,hp\nOrc,5")


@pytest.mark.parametrize("cell", ["#DIV/0!", "=1+2", time(1, 6)])
def test_a_cell_without_a_number_is_not_taken_as_empty(saved_workbook, cell):
    found = read(saved_workbook([["Monster", "AC", "HP"], ["Orc", 13, cell]]))
    assert found.problems[0].startswith("Row 2, column HP (Orc)")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('{"format": 1, "sheets": []}', "a Swordbreaker export"),
        ('[{"name": "Orc", "hp": 4}]', "JSON"),
        ("name;hp\nOrc;4", "CSV"),
        ("| name | hp |\n|---|---|\n| Orc | 4 |", "Markdown or plain text"),
        ("Orc\nAC\t6\nHD\t1", "Markdown or plain text"),
    ],
)
def test_each_format_is_known_by_its_sign(text, name):
    assert next(known.name for known in FORMATS if known.matches(Source(text))) == name


def test_json_that_is_nested_too_deeply_is_refused():
    attacks = json.loads("[" * 600 + "]" * 600)
    with pytest.raises(Refusal, match="nested too deeply"):
        read(json.dumps({"name": "Orc", "attacks": attacks}).encode())


def test_results_and_refusals_can_return_from_the_worker():
    found = read(b"Monster,AC,HD\nOrc,6,1\nImp,lots,1")
    assert pickle.loads(pickle.dumps(found)) == found
    with pytest.raises(Refusal) as refused:
        read_sheet({"stats": "AC lots, HD 2"})
    assert str(pickle.loads(pickle.dumps(refused.value))).startswith("“lots” will not do")
