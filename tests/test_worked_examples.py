"""The three worked examples of docs/architecture.md, applied to a copy of the bot."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]

LINES = """\
dice 1 2
/coins count:2
dice 2 2
click Again
/fight start system:hp
/fight add name:Monk arts:6 hp:9 stats:renown 3
/fight add name:Thug side:gang weapon:fists damage:4
dice 20
/attack by:Thug target:Monk
"""


def insert(file, before, text):
    source = file.read_text("utf-8")
    assert source.count(before) == 1
    file.write_text(source.replace(before, text + before), "utf-8")


def test_each_example_works_after_only_the_edits_that_it_names(tmp_path):
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    command, field, technique = re.findall(r"```python\n(.*?)```", page, re.S)
    for folder in ("bot", "migrations"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    bot = tmp_path / "bot"
    (bot / "cogs/rolls/coin.py").write_text(command, "utf-8")
    insert(bot / "rules/sheets/sheet.py", "    notes:", f"    {field}")
    insert(bot / "rules/sheets/ability.py", ')\n"""The names of the Sword', '"Iron Shirt",')
    insert(bot / "rules/effects/arts.py", ")\n\n\ndef known", technique)
    play = [sys.executable, "-m", "bot", "play", "--json"]
    printed = subprocess.check_output(play, input=LINES, cwd=tmp_path, encoding="utf-8")
    results = [json.loads(line) for line in printed.splitlines()]
    assert "heads, tails" in results[1]["text"]
    assert "tails, tails" in results[3]["text"]
    monk = results[-1]["fight"]["fighters"][0]
    assert (monk["fame"], monk["hp"]) == (3, 6), results[-1]["text"]
