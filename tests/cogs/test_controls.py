"""Declaring controls, and adding buttons and notes to a reply."""

from copy import deepcopy

import pytest

import bot.cogs
from bot.cogs.framework.feature import Feature, click
from bot.dice import SystemDice
from bot.hosting.client import Swordbreaker
from bot.hosting.settings import Settings
from bot.practice.posts import controls
from bot.rules import events
from bot.services.fight import intents
from bot.ui.fight import event_buttons, turns
from bot.ui.kit.message import Control

RELEASED_VERBS = """
    abilities advised again aim always answer attack auto balanced begin breath deed deeds dice do
    done elsewhere end enlist foe foes forget help join joined keep log more next party party-log
    pasted question recall rejoin repaste reveal rules shelf start starter starter-abilities
    starters stock tracker undo wait went
"""
FIGHT = """
    gm: /fight start system:hp
    ann: /join name:Ash hp:50
    gm: /fight add name:Orc hp:50
    gm: /next rolls:6 1
"""


@pytest.fixture(autouse=True)
def restore_declarations(monkeypatch):
    bot.cogs.features()
    monkeypatch.setattr(Control, "declared", dict(Control.declared))
    monkeypatch.setattr(event_buttons, "_MAKERS", deepcopy(event_buttons._MAKERS))


def offer_undo_for(kind):
    @event_buttons.offers_buttons(kind)
    def _(event, view, voice):
        return [turns.UNDO.button("Think again", view.id, view.version)]


def messages_with(table, label):
    messages = table.server.messages(table.channel)
    return [m for m in messages if any(c.get("label") == label for c in controls(m))]


async def test_every_released_verb_has_a_handler(table):
    assert set(RELEASED_VERBS.split()) <= table.bot.dispatcher.clicks.keys()


def test_a_verb_cannot_be_declared_twice():
    with pytest.raises(ValueError, match="Two controls have the verb 'undo'"):
        Control("undo")


async def test_a_control_cannot_have_two_handlers(table):
    class Second(Feature):
        @click(turns.UNDO)
        async def undo(self, responder): ...

    with pytest.raises(ValueError, match="'undo' has two"):
        Second(table.bot.dispatcher)


async def test_a_control_without_a_handler_stops_the_start():
    Control("forgotten")
    client = Swordbreaker(Settings(), SystemDice())
    with pytest.raises(ValueError, match="no @click handler: forgotten"):
        await bot.cogs.install(client, client.dispatcher)


async def test_a_handler_adds_buttons_and_notes_to_its_reply(table):
    class Holding(Feature):
        @click(turns.DONE)
        async def hold(self, responder, fight_id: int, moment):
            button = turns.NEXT.button("Onward", fight_id, moment)
            await self.act(responder, intents.hold, None, buttons=[button], notes=["Stay *sharp*"])

    del table.bot.dispatcher.clicks["done"]
    Holding(table.bot.dispatcher)
    await table.play(f"""{FIGHT}
        ann: click Done
        says holds ground
        says Stay *sharp*
        ann: click Onward
        says The turn goes to foes
    """)


async def test_an_event_offers_its_button_once_in_a_reply(table):
    offer_undo_for(events.Struck)
    await table.play(f"""{FIGHT}
        gm: /fight add name:Imp count:2 hp:50
        gm: /hit target:Imp damage:1
        gm: click Think again
        says Took back
    """)


async def test_an_offered_button_outlasts_a_question_in_the_same_reply(table):
    offer_undo_for(events.Attacked)
    await table.play(f"""{FIGHT}
        gm: /fight add name:Imp master:Ash hp:50
        gm: /attack by:Orc target:Ash rolls:20 1
        ann: click I take it
    """)
    assert len(messages_with(table, "Think again")) == 1
    assert not messages_with(table, "I take it")


async def test_players_are_offered_nothing_for_what_hidden_fighters_did(table):
    await table.play(f"""{FIGHT}
        gm: /fight add name:Imp master:Ash hp:50
        gm: /attack by:Orc target:Ash rolls:20 1
        gm: /fight add name:Spy hidden:true
    """)
    offer_undo_for(events.Joined)
    await table.play("ann: click I take it\ngm: /fight show\nsays Spy")
    assert not messages_with(table, "Think again")
    await table.play("gm: /fight add name:Wolf")
    assert messages_with(table, "Think again")
