"""The commands and buttons that pass, spend and take back turns."""

import time
from typing import Literal

from msgspec.structs import replace

from bot.cogs.framework.dispatcher import Dispatcher
from bot.cogs.framework.feature import About, Feature, click, slash
from bot.cogs.framework.options import from_fight
from bot.cogs.framework.recent import Recent
from bot.cogs.framework.responder import Responder
from bot.cogs.framework.single_use import AskFirst
from bot.refusal import Refusal
from bot.rules.actions import Action, Auto, Done
from bot.services.fight import intents
from bot.services.session import history
from bot.services.session.access import Access
from bot.ui.fight import actors, suggestions, turns
from bot.ui.fight.turns import NOT_CHOSEN
from bot.ui.kit.message import Control, Message


class Turns(Feature):
    def __init__(self, dispatcher: Dispatcher) -> None:
        super().__init__(dispatcher)
        # For each fight, this holds who last pressed Next or Auto, in which turn, and when.
        self._last_press: Recent[tuple[int, str, float]] = Recent()

    def _ask_if_doubled(
        self, responder: Responder, control: Control, fight_id: int, moment: str
    ) -> None:
        """Ask first if this is the second half of a double click, which hit the new tracker."""
        member, now = responder.caller.user_id, time.monotonic()
        who, turn, when = self._last_press.get(fight_id, (0, "", 0))
        self._last_press.keep(fight_id, (member, moment, now))
        doubled = who == member and turn != moment and now - when < self.dispatcher.double_click
        if doubled and (clicked := responder.interaction.message) and not clicked.flags.ephemeral:
            raise AskFirst(turns.confirm_again(control, fight_id, moment))

    @slash(
        "Start round 1, or pass the turn",
        {
            "rolls": "Faces of real initiative dice, side by side",
            "surprise": from_fight("GM: the side that has round 1 to itself", suggestions.sides),
        },
    )
    async def next(
        self, responder: Responder, rolls: str | None = None, surprise: str | None = None
    ) -> None:
        await self.act(responder, intents.next_turn, None, surprise, rolls=rolls)

    @click(turns.NEXT)
    async def click_next(
        self, responder: Responder, fight_id: int, moment: str, sure: str = ""
    ) -> None:
        def intent(access: Access) -> Action:
            action = intents.next_turn(access, moment)
            self._ask_if_doubled(responder, turns.NEXT, fight_id, moment)
            if not sure and (teammates := actors.teammates_awaited(access)):
                raise AskFirst(turns.confirm_next(fight_id, moment, teammates))
            return action

        await self.act_on_click(responder, intent)

    @click(turns.WAIT, private=True)
    async def click_wait(self, responder: Responder) -> None:
        await responder.replace(Message("You have not passed the turn.", private=True))

    @slash(
        "Spend a turn without an action",
        {"by": from_fight("Who; by default you and your minions", suggestions.own_or_group)},
    )
    async def done(self, responder: Responder, by: str | None = None) -> None:
        await self.act(responder, intents.done, by)

    @click(turns.DONE)
    async def click_done(
        self,
        responder: Responder,
        fight_id: int,
        moment: str,
        chosen: str = NOT_CHOSEN,
        page: int = 1,
    ) -> None:
        def intent(access: Access) -> Done:
            if moment != access.fight.moment:
                raise actors.moved_on()
            if chosen != NOT_CHOSEN:
                return Done(actors.acting_names(access, chosen, moment))
            waited_for = {fighter.id for fighter in access.fight.waited_for}
            awaited = actors.candidates(access, lambda fighter: fighter.id in waited_for)
            if not awaited:
                actors.require_someone_up(access)
                raise Refusal("Nobody is waiting for a fighter of yours, so nothing changed.")
            own = [fighter for fighter in awaited if actors.is_own(access, fighter)]
            if not own or sum(fighter.owner is not None for fighter in own) > 1:
                raise AskFirst(turns.who_picker(access, fight_id, turns.DONE, awaited, page))
            return intents.done(access, None)

        await self.act_on_click(responder, intent)

    @slash(
        "GM: play the NPCs' whole turn, and pass it",
        {
            "by": from_fight(
                "Only these NPCs; a player can name their minions", suggestions.own_or_group
            ),
            "tactics": "Whom they attack: spread out (the default), the weakest, or at random",
            "pass": About("False keeps the turn with them afterwards", kind=bool),
        },
    )
    async def auto(
        self,
        responder: Responder,
        by: str | None = None,
        tactics: Literal["spread", "weakest", "random"] = "spread",
        **more: bool,
    ) -> None:
        await self.act(responder, intents.auto, by, tactics, more.get("pass", True))

    @click(turns.AUTO)
    async def click_auto(
        self,
        responder: Responder,
        fight_id: int,
        moment: str,
        chosen: str = NOT_CHOSEN,
        page: int = 1,
    ) -> None:
        """Play the NPCs' turn. In a fight that has no turns, ask the GM which NPCs act."""

        def intent(access: Access) -> Auto:
            action, fight = intents.auto(access, moment=moment), access.fight
            self._ask_if_doubled(responder, turns.AUTO, fight_id, moment)
            if chosen != NOT_CHOSEN:
                names = actors.acting_names(access, chosen, moment)
                return replace(action, by=names, grouped=names if actors.is_group(chosen) else [])
            if not fight.round:
                npcs = actors.candidates(
                    access, lambda fighter: fighter.status == "up" and not fight.players(fighter)
                )
                raise AskFirst(turns.who_picker(access, fight_id, turns.AUTO, npcs, page))
            return action

        await self.act_on_click(responder, intent)

    @slash("Take back the last command, with the answers it led to", private=True, on_party=True)
    async def undo(self, responder: Responder) -> None:
        await self.announce(responder, await history.undo(self.database, responder.caller))

    @click(turns.UNDO)
    async def click_undo(self, responder: Responder, fight_id: int, version: int) -> None:
        await self.announce(responder, await history.undo(self.database, responder.caller, version))

    @click(turns.TAKE_BACK)
    async def click_take_back(self, responder: Responder, fight_id: int, version: int) -> None:
        report = await history.take_back(self.database, responder.caller, version)
        await self.announce(responder, report)

    @slash("Restore what /undo took back, with the same dice", private=True, on_party=True)
    async def redo(self, responder: Responder) -> None:
        await self.announce(responder, await history.redo(self.database, responder.caller))
