"""The examples of whole evenings play as they say."""

from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("backend", ["sqlite"])
@pytest.mark.parametrize(
    ("name", "result"),
    [
        ("monastery", "Li Mei: level=2, xp=2000"),
        ("rooftops", "Wen: level=2, sp=188, gear=1 rope+1 grappling hook+3 candles+1 jade magpie"),
    ],
)
async def test_an_evening(table, name, result):
    script = (EXAMPLES / f"{name}.txt").read_text(encoding="utf-8")
    await table.play(f"{script}\nexpect party {result}")
