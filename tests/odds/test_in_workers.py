"""The bot sets a deadline and its workers keep it, so both must read the same clock."""

import pytest


@pytest.fixture
def backend():
    return "sqlite"


async def test_the_practice_table_gets_the_odds_of_a_fight_from_real_workers(table):
    await table.play("""
        gm: /fight start system:hp
        ann: /join name:Ada hp:99 damage:9 attack:9
        gm: /fight add name:Rat hp:1
        gm: /odds fight
        says party 100%
    """)
