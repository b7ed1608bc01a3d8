"""The evenings in examples/, and the lines that the manual shows."""

import json
import re
import shlex
from pathlib import Path

import pytest

from bot.cli import main
from bot.services.caller import Caller
from bot.services.fight import export
from bot.services.session.sessions import View
from scripts import commands
from tests.arena import Arena

ROOT = Path(__file__).parents[2]
ENDINGS = {
    "kung-fu-duel": "party and foes still standing",
    "cult-leader": "Victory for party",
    "troll-hunt": "Mira: shield broken, debility −1 CON",
}
FILES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [file.read_text(encoding="utf-8") for file in FILES]
GUIDES = ("players.md", "gms.md")


def blocks_of(file):
    """Return a page's examples. In a guide they follow each other, so they are played as one."""
    blocks = re.findall(r"```text\n(\w+: .*?)```", file.read_text(encoding="utf-8"), re.S)
    return ["".join(blocks)] if file.name in GUIDES else blocks


BLOCKS = {f"{file.stem}-{n}": block for file in FILES for n, block in enumerate(blocks_of(file))}
TABLES = [block for page in PAGES for block in re.findall(r"```csv\n(.*?)```", page, re.S)]
# `play` with a file is what `test_an_evening` does.
SHELL = [line for page in PAGES for line in re.findall(r"(?m)^swordbreaker (?!play)(.*)", page)]


@pytest.mark.parametrize("name", ENDINGS)
async def test_an_evening(table, name):
    script = (ROOT / f"examples/{name}.txt").read_text(encoding="utf-8")
    await table.play(re.sub(r"^# Refused:.*\n", "refused ", script, flags=re.M))
    await table.play(f"expect no fight\nsays {ENDINGS[name]}")


@pytest.mark.parametrize("block", BLOCKS.values(), ids=BLOCKS)
async def test_a_block_of_the_manual_plays(table, block):
    assert (await table.play(block)).ok


@pytest.mark.parametrize("text", TABLES, ids=range(len(TABLES)))
async def test_a_table_of_the_manual_imports(table, tmp_path, text):
    (file := tmp_path / "table.csv").write_text(text, encoding="utf-8")
    command = "ability" if ",when," in text else "bestiary"
    await table.play(f"gm: /{command} import file:{file}\nsays Saved {len(text.splitlines()) - 1}")


async def test_the_character_in_the_manual_imports(table, tmp_path):
    page = (ROOT / "docs/character-files.md").read_text(encoding="utf-8")
    (file := tmp_path / "pell.txt").write_text(re.search(r"```text\n(.*?)```", page, re.S)[1])
    await table.play(f"ann: /character import file:{file}\nsays Pell Marsh\nann: /gear\nsays 12 gp")


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_the_links_of_the_manual_lead_somewhere(file):
    text = file.read_text(encoding="utf-8")
    for path, anchor in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", text):
        target = file.parent / (path or file.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


@pytest.mark.parametrize("line", SHELL)
def test_a_shell_line_of_the_manual_runs(line, tmp_path, monkeypatch, capsys):
    fight = Arena("hp").pc("Mira").npc("Orc", 2).fight
    facts = export.document(View(1, 1, fight, 0, False, None, 0), Caller(0, 0, 0, "", True))
    (tmp_path / "fight.json").write_text(json.dumps(facts))
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(re.sub(r"--fights \d+", "--fights 100", line))) == 0
    assert capsys.readouterr().out


async def test_the_page_of_commands_is_current():
    assert commands.PAGE.read_text(encoding="utf-8") == await commands.page()
