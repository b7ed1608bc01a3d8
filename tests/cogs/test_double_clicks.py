"""The second half of a double click lands on the tracker that the first half made."""

import pytest

FIGHT = """
    gm: /fight start system:hp
    ann: /join name:Ada hp:30
    gm: /fight add name:Orc hp:30
    dice 1 6
    gm: /next
"""


@pytest.mark.parametrize("first", ["Next", "Auto"])
async def test_a_second_press_asks_first(table, first):
    table.bot.dispatcher.double_click = 600
    await table.play(f"""{FIGHT}
        click {first}
        expect fight: round=1, turn=party
        click Next
        says double click
        expect fight: round=1, turn=party
        click Pass anyway
        expect fight: round=2
    """)


async def test_another_members_press_is_no_double_click(table):
    table.bot.dispatcher.double_click = 600
    await table.play(f"{FIGHT}\nclick Next\nann: click Next\nexpect fight: round=2")


async def test_a_second_press_of_auto_asks_first(table):
    table.bot.dispatcher.double_click = 600
    await table.play(f"""{FIGHT}
        /next
        dice 1 6
        click Next
        click Auto
        says double click
        expect fight: round=2, turn=foes
        click Auto anyway
        expect fight: turn=party
    """)
