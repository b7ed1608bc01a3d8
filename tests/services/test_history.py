"""Undo, redo, the log, and the line behind a question."""

from bot.services.session import commands

ASKED = """
    gm: /fight start system:hp
    ann: /join name:Steve hp:9
    bob: /join name:Nat
    gm: /fight add name:Bucky hp:3 master:Steve
    gm: /fight add name:Skull hp:2
    gm: /hit target:Steve damage:2
    expect question: kind=guard
"""


async def test_every_command_undoes_step_by_step_to_the_start_and_redoes_the_same(table):
    states = [(await table.play("gm: /fight start system:stagger")).fight]
    for line in """ann: /join name:Ash arts:2
        gm: /fight add name:Orc count:3 shield:true
        gm: /fight rules helpless:on
        gm: /fight gm member:bob
        gm: /next
        gm: /attack by:Orc target:Ash bonus:-30
        gm: /fight remove fighter:Orc 1
        gm: /fight edit fighter:Orc name:Ogre area:gate
        ann: /policy gore:yes
        ann: /condition target:Ash name:proud rounds:1
        ann: /hold
        ann: /move area:gate
        ann: /equip weapon:fists
        ann: /heal target:Ash
        gm: /fight end""".splitlines():
        states.append((await table.play(line)).fight)
    for state in reversed(states[:-1]):
        assert (await table.play("gm: /undo")).fight == state
    await table.play("refused gm: /undo\nrestart")
    for state in states[1:]:
        result = await table.play("gm: /redo")
        assert (result.fight, result.rolled) == (state, [])
    await table.play("refused gm: /redo")


async def test_undo_takes_the_newest_waiting_command_and_then_the_one_that_asked(table):
    await table.play(f"""{ASKED}
        bob: /hold
        refused ann: /undo
        bob: /undo
        says waiting command
        expect fight: waiting=0
        gm: /undo
        expect no question
        refused bob: /redo
        gm: /redo
        says who takes it
        bob: /redo
        ann: click master
        expect Nat: holding=true
    """)


async def test_a_new_command_ends_what_could_be_redone(table):
    await table.play(f"{ASKED}\ngm: /undo\nbob: /hold\nrefused gm: /redo")


async def test_waiting_commands_run_in_order_and_the_senseless_are_dropped(table):
    await table.play(f"""{ASKED}
        cat: /join name:Late
        cat: /attack target:Skull rolls:20 6
        refused bob: /attack target:Skul1
        bob: /attack target:Skull
        expect fight: waiting=3
        ann: /answer choice:master
        says Dropped from the line: /attack (Nat → Skull). Skull is out
        expect Skull: status=out
        expect Nat: acted=false
    """)


async def test_the_line_has_a_limit_and_ending_does_not_wait_in_it(table):
    await table.play(ASKED + "bob: /hold\n" * commands.MOST_WAITING)
    await table.play("""
        refused bob: /hold
        says 20
        gm: /fight end
        expect no fight
        refused bob: /undo
        gm: /undo
        expect fight: waiting=20
        ann: click Bucky
        expect fight: waiting=0
    """)


async def test_the_log_keeps_given_dice_notes_and_what_was_undone(table):
    await table.play("""
        gm: /fight start system:armor
        ann: /join name:Mira
        gm: /fight add name:Orc wounds:3
        ann: /attack target:Orc rolls:6 6 4
        never Spare faces
        ann: /answer choice:advantage note:the high ground
        says Spare faces, not used: 4
        ann: /undo
        gm: /fight end
        bob: /fight log
        says Undone: /attack (Mira → Orc)
        says 6 6 (given)
    """)
    assert "the high ground" in table.attached.decode()


async def test_a_bug_gets_an_apology_and_rolls_back(table, monkeypatch, caplog):
    before = (await table.play(f"{ASKED}\nbob: /hold")).fight

    async def broken(*_):
        raise KeyError("private detail")

    monkeypatch.setattr("bot.storage.queries.fights.save", broken)
    result = await table.send("ann: /answer choice:master")
    assert (result.ok, result.fight) == (False, before)
    assert "Sorry" in result.text
    assert "private detail" not in result.text
    assert "Traceback" in caplog.text
    monkeypatch.undo()
    await table.play("ann: /answer choice:master\nexpect Steve: hp=7")


async def test_a_waiting_command_takes_its_default_fighter_from_the_turn_it_will_run_in(table):
    await table.play(f"""{ASKED}
        ann: click master
        gm: /next rolls:6 1
        gm: /hit target:Steve damage:1
        gm: /next
        refused gm: /fight add name:Rat count:51
        gm: /hold
        says /hold (Skull)
        gm: /next
        refused gm: /hold
    """)
