"""The checks that scripts rely on must be able to fail."""

import pytest

PARTY = """
    gm: /party create name:The Lanterns system:hp
    ann: /character create name:Mira hp:12
    ann: /party join
"""


@pytest.mark.parametrize(
    ("before", "line", "changed"),
    [
        ("gm: /fight start system:hp", "gm: /fight add name:Orc", "fight"),
        (PARTY, "gm: /hit target:Mira damage:3", "party"),
        (PARTY, "gm: /party gm member:bob", "history"),
        ("ann: /character create name:Mira", "ann: /character edit hp:9", "saved sheets"),
        ("", "gm: /bestiary save name:Orc", "saved sheets"),
        ("", "gm: /ability save name:Zap damage:1", "saved sheets"),
    ],
)
async def test_refused_fails_if_the_line_changed_something(
    table, monkeypatch, before, line, changed
):
    await table.play(f"{before}\nrefused gm: /attack target:Nobody")
    send = table.send

    async def change_and_then_refuse(line):
        assert (await send(line)).ok
        return await send("gm: /attack target:Nobody")

    monkeypatch.setattr(table, "send", change_and_then_refuse)
    with pytest.raises(AssertionError, match=f"changed the {changed}"):
        await table.play(f"refused {line}")


async def test_a_script_can_expect_facts_of_the_party_itself(table):
    with pytest.raises(AssertionError):
        await table.play("gm: /help\nexpect party: waiting=0")
    await table.play(f"{PARTY}\nexpect party: name=The Lanterns, system=hp, waiting=0")
    with pytest.raises(AssertionError, match="system=armor"):
        await table.play("expect party: name=The Lanterns, system=armor")
