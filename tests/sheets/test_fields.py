import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bot
from bot.refusal import Refusal
from bot.rules.effects.arts import ARTS
from bot.rules.sheets.ability import TECHNIQUES
from bot.rules.sheets.fields import Field, NamedNumbers, Number, Words

NEW_FIELDS = """
    fame: Annotated[int, Field(Number(0, 9), aliases=("renown",), label="Fame", in_json=True)] = 0
    cursed: Annotated[bool, Field(YesNo(), label="Cursed")] = False
    fears: Annotated[list[str], Field(Words(5), label="Fears", personal=True)] = []
    debts: Annotated[dict[str, int], Field(NamedNumbers(5, Number()), label="Debts")] = {}
"""
CHECKS = """
from bot.importers import sheet_files
from bot.importers.own_files.sheet_rows import exported
from bot.importers.stat_lines.command_options import read_sheet
from bot.rules.sheets.options import new_character
from bot.services.library.saved_sheets import Card, body_of, decode_sheet
from bot.ui.library.cards import card

line = "AC 14, fears fire, deep water and mice, renown 3, debts inn 5, old Tom 2, cursed yes"
mira = new_character("Mira", read_sheet({"stats": line}).options, pc=True)
sheet = mira.sheet
assert (sheet.fame, sheet.cursed, sheet.fears) == (3, True, ["fire", "deep water", "mice"]), sheet
assert sheet.debts == {"inn": 5, "old Tom": 2}, sheet
assert decode_sheet(body_of(mira)) == mira
assert exported(mira)["fame"] == 3 and "fears" not in exported(mira)
for kind in ("json", "csv"):
    assert sheet_files.read(sheet_files.write([mira], kind), pc=True).characters == [mira], kind
for pc in (True, False):
    (ogre,) = sheet_files.read(b'Name,Renown,Fears\\nOgre,2,"fire, mice"', pc=pc).characters
    assert (ogre.sheet.fame, ogre.sheet.fears) == (2, ["fire", "mice"]), ogre
own, public = (dict(card(Card(mira), private=it).panel.fields) for it in (True, False))
assert own["Fears"] == "fire, deep water, mice" and "Fears" not in public
assert (public["Fame"], public["Cursed"], public["Debts"]) == ("3", "yes", "inn 5, old Tom 2")
"""


def test_one_line_in_the_sheet_adds_a_field_to_stat_lines_files_json_and_the_card(tmp_path):
    shutil.copytree(Path(bot.__file__).parent, tmp_path / "bot")
    sheet = tmp_path / "bot/rules/sheets/sheet.py"
    source = sheet.read_text("utf-8").replace(
        "\nclass Sheet(", "\nfrom .fields import NamedNumbers, Words\nclass Sheet("
    )
    sheet.write_text(source.replace("\n    notes:", f"{NEW_FIELDS}    notes:"), "utf-8")
    run = subprocess.run([sys.executable, "-c", CHECKS], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        (Words(2), "a, b, c"),
        (Words(2), "x" * 41),
        (NamedNumbers(2, Number()), "climb"),
        (NamedNumbers(2, Number()), "climb 100"),
        (NamedNumbers(2, Number()), "climb 1, Climb 2"),
        (NamedNumbers(2, Number()), "a 1, b 2, c 3"),
    ],
)
def test_a_list_or_a_map_outside_its_limits_is_refused(kind, text):
    with pytest.raises(Refusal):
        Field(kind).read(text, "skills")


def test_none_empties_a_list_or_a_map():
    assert Field(Words(2)).read("None", "fears") == []
    assert Field(NamedNumbers(2, Number())).read("none", "debts") == {}


def test_a_sheet_knows_the_same_arts_as_the_rules():
    assert tuple(art.name for art in ARTS) == TECHNIQUES
