"""Whole fights with their right results, both worked examples of the first post among them."""

from pathlib import Path

import pytest

SCENARIOS = sorted(Path(__file__).parent.glob("*.txt"))
# The others differ only in the rules, which no database sees.
ABOUT_STORAGE = [
    it for it in SCENARIOS if it.stem.startswith(("faults", "party", "sheets", "table"))
]


@pytest.mark.parametrize("backend", ["sqlite"])
@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
async def test_scenario(table, scenario):
    await table.play(scenario.read_text(encoding="utf-8"))


@pytest.mark.parametrize("backend", ["postgresql"])
@pytest.mark.parametrize("scenario", ABOUT_STORAGE, ids=lambda path: path.stem)
async def test_scenario_on_postgresql(table, scenario):
    await table.play(scenario.read_text(encoding="utf-8"))
