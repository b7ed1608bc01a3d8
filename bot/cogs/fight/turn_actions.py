"""The one picker that stands for `/move`, `/use`, `/equip`, `/aid` and `/execute`."""

from bot.cogs.framework.feature import Feature, click
from bot.cogs.framework.responder import Responder
from bot.rules.actions import Action
from bot.services.session.access import Access
from bot.ui.fight import actors, turn_actions


class TurnActions(Feature):
    @click(turn_actions.OPEN, private=True)
    async def open(self, responder: Responder, fight_id: int, kind: str, chosen: str = "") -> None:
        await self.turn_page(responder, fight_id, kind, chosen, "", 1)

    @click(turn_actions.PAGE, private=True)
    async def turn_page(
        self, responder: Responder, fight_id: int, kind: str, chosen: str, path: str, page: int
    ) -> None:
        access = await self.access(responder)
        await responder.replace(turn_actions.picker(access, fight_id, kind, chosen, path, page))

    @click(turn_actions.CHOOSE)
    async def choose(
        self,
        responder: Responder,
        fight_id: int,
        moment: str,
        kind: str,
        chosen: str,
        path: str,
        key: str,
    ) -> None:
        """Carry out the chosen option, or show its targets if it needs one."""

        def intent(access: Access) -> Action:
            action = turn_actions.outcome(access, moment, kind, chosen, path, key)
            if isinstance(action, list):
                raise actors.moved_on()
            return action

        access = await self.access(responder)
        if isinstance(turn_actions.outcome(access, moment, kind, chosen, path, key), list):
            await responder.replace(turn_actions.picker(access, fight_id, kind, chosen, key, 1))
        else:
            await self.act_on_click(responder, intent)
