"""Whoever types what `/help` prints gets where it says."""

import re


async def commands_on(table, *clicks):
    await table.play("\n".join(["gm: /help", *(f"click {label}" for label in clicks)]))
    for words in re.findall(r"(?<![\w`])/([a-z]+(?: [a-z]+)?)", table.last.text):
        known = table.server.commands()
        assert any(
            it in (words, words.split()[0]) or it.startswith(f"{words.split()[0]} ") for it in known
        )
    lines = re.findall(r"(?m)^(?:\d\. .*?)?(/[a-z ]+ `.+`|(?<=[.:] )/\w+)", table.last.text)
    return [line.replace("`", "") for line in lines]


async def test_the_simple_fight_is_four_commands_and_no_question(table):
    start, join, add, attack = await commands_on(table)
    await table.play(f"gm: {start}\nann: {join}\ngm: {add}\ndice 15\nann: {attack}")
    await table.play("expect no question\nexpect Bandit 1: stance=staggered")


async def test_a_gm_gets_to_auto_and_a_player_to_an_attack(table):
    start, add, initiative, auto = await commands_on(table, "For the GM")
    join, attack = await commands_on(table, "For a player")
    await table.play(f"""
        gm: {start}
        ann: {join}
        gm: {add}
        dice 1 6 2 2 2 2 15 3
        gm: {initiative}
        gm: {auto}
        ann: {attack}
        expect Gnoll 1: hp=6
    """)


async def test_a_fight_with_the_party_starts_from_the_refusal_that_there_is_none(table):
    await table.play("""
        gm: /party create name:Lanterns system:armor
        ann: /character create name:Mira
        ann: /party join
        refused gm: /next
        gm: click Start a fight
        gm: click With the party
        never press Join
        expect Mira: system=armor
        refused gm: /party create name:Others system:chess
    """)


async def test_a_refused_paste_opens_again_as_it_was_left(table):
    await table.play("""
        gm: /bestiary paste
        refused gm: submit Smudge: AC lots, HD 2
        gm: click Correct it
        says Smudge: AC lots, HD 2
        gm: submit Smudge: AC 5, HD 2
        says Saved 1 sheet
    """)
