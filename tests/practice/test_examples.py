"""The evenings in examples/, and the lines that the manual shows."""

import re
from pathlib import Path

import pytest

from scripts import commands

ROOT = Path(__file__).parents[2]
ENDINGS = {
    "kung-fu-duel": "party and foes still standing",
    "cult-leader": "Victory for party",
    "troll-hunt": "Mira: shield broken, debility −1 CON",
}
BLOCKS = [
    block
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    for block in re.findall(r"```text\n(gm: .*?)```", page.read_text(encoding="utf-8"), re.S)
]


@pytest.mark.parametrize("name", ENDINGS)
async def test_an_evening(table, name):
    script = (ROOT / f"examples/{name}.txt").read_text(encoding="utf-8")
    await table.play(re.sub(r"^# Refused:.*\n", "refused ", script, flags=re.M))
    await table.play(f"expect no fight\nsays {ENDINGS[name]}")


@pytest.mark.parametrize("block", BLOCKS, ids=range(len(BLOCKS)))
async def test_a_block_of_the_manual_plays(table, block):
    assert (await table.play(block)).ok


async def test_the_page_of_commands_is_current():
    assert commands.PAGE.read_text(encoding="utf-8") == await commands.page()
