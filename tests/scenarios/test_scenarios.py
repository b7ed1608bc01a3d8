"""Whole fights with their right results, both worked examples of the first post among them."""

from pathlib import Path

import pytest

SCENARIOS = sorted(Path(__file__).parent.glob("*.txt"))


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
async def test_scenario(table, scenario):
    await table.play(scenario.read_text(encoding="utf-8"))
