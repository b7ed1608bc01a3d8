"""A new rule needs no change to the attacks, the odds or the stored types."""

import subprocess
import sys
from pathlib import Path

from msgspec.structs import replace

from bot.odds.simulation import simulate
from bot.rules.actions import RULES, Action
from bot.rules.listeners import LISTENERS
from tests.arena import Arena

# This runs in its own process, because a subclass of Action cannot be unregistered.
NEW_FEATURE = """
from bot.dice import GivenDice
from bot.rules import engine, questions
from bot.rules.actions import Action, handles
from bot.rules.events import Event
from bot.rules.fight import Answer, Fight, Fighter
from bot.rules.sheets.sheet import Sheet

class Shout(Action):
    by: str

class Shouted(Event):
    choice: str

@handles(Shout)
def shout(ref, action):
    ref.tell(Shouted(ref.ask(questions.ABILITY, ref.fight.named(action.by), ["yes", "no"])))

fight = Fight("hp", fighters={1: Fighter("Ann", Sheet(), id=1, side="party")})
fight, _ = engine.act(fight, Shout("Ann"), GivenDice(()))
print(engine.answer(fight.copy(), Answer("no"), GivenDice(()))[1][-1])
"""


def test_every_action_has_a_rule():
    assert set(Action.__subclasses__()) == set(RULES)


def test_an_action_from_another_module_is_stored_with_its_question():
    root = Path(__file__).parents[2]
    printed = subprocess.check_output([sys.executable, "-c", NEW_FEATURE], cwd=root, text=True)
    assert printed.strip() == "Shouted(choice='no')"


def test_a_new_listener_takes_part_in_simulations(monkeypatch):
    def immunity(ref, blow, amount):
        return 0 if blow.target.name == "Ann" else amount

    fight = Arena("hp").pc("Ann").npc("Orc", 4).fight
    assert simulate(fight, fights=20).wins["party"] < 10
    listeners = replace(LISTENERS, reduce=[immunity, *LISTENERS.reduce])
    monkeypatch.setattr("bot.odds.bout.LISTENERS", listeners)
    assert simulate(fight, fights=20).wins["party"] == 20
