"""The commands and buttons for attacking, catching breath, aiding and executing."""

from typing import Literal

from bot.cogs.framework.feature import Feature, click, slash
from bot.cogs.framework.options import ATTACK, BY, ROLLS, Bonus, from_fight
from bot.cogs.framework.responder import Responder
from bot.cogs.framework.single_use import AskFirst
from bot.refusal import Refusal
from bot.rules.actions import Attack, Breath, Edge, SetRules
from bot.services.fight import intents
from bot.services.session.access import Access
from bot.ui.fight import actors, pickers, riders, suggestions, turns

ROLL_AND_DAMAGE = {
    "roll": "The better or worse of two d20; in armor, the best or worst two of 3d6",
    "damage": "Changes each hit's damage or wounds: x2, half, +1d6 or -1",
}
_HELPLESS = {"target": from_fight("Who is helpless", suggestions.helpless), "by": BY}


class Attacks(Feature):
    @slash(
        "Attack: the roll, the damage and all that follows",
        {
            **ATTACK,
            **ROLL_AND_DAMAGE,
            "sunder": "Iron Rain's answer in advance: what a hit breaks",
            "rolls": ROLLS,
        },
    )
    async def attack(
        self,
        responder: Responder,
        target: str,
        by: str | None = None,
        weapon: str | None = None,
        bonus: Bonus = 0,
        position: bool = False,
        roll: Edge | None = None,
        damage: str | None = None,
        sunder: Literal["damage", "weapon", "shield"] | None = None,
        rolls: str | None = None,
    ) -> None:
        details = weapon, bonus, position, sunder, roll, damage
        await self.act(responder, intents.attack, target, by, *details, rolls=rolls)

    @click(pickers.AIM, private=True)
    async def click_aim(
        self, responder: Responder, fight_id: int, chosen: str = "", page: int = 1
    ) -> None:
        access = await self.access(responder)
        await responder.replace(pickers.attack_picker(access, fight_id, chosen, page))

    @click(pickers.ATTACK)
    async def click_attack(
        self, responder: Responder, fight_id: int, moment: str, by: str, target: str
    ) -> None:
        def intent(access: Access) -> Attack:
            names = actors.acting_names(access, by, moment)
            foe = actors.chosen_fighters(access, target)[0]
            return Attack(names, foe.name, grouped=names if actors.is_group(by) else [])

        await self.act_on_click(responder, intent)

    @click(riders.ROLL_RIDERS)
    async def click_roll_riders(self, responder: Responder, fight_id: int) -> None:
        def intent(access: Access) -> SetRules:
            action = intents.house_rules(access, {"riders": "roll"})
            if access.fight.rules.riders == "roll":
                raise Refusal("Riders are rolled already. /fight rules riders:remind stops that.")
            return action

        await self.act(responder, intent)

    @slash("In stagger: catch breath, to be solid again", {"by": BY, "rolls": ROLLS}, on_party=True)
    async def breath(
        self, responder: Responder, by: str | None = None, rolls: str | None = None
    ) -> None:
        await self.act(responder, intents.breath, by, rolls=rolls)

    @click(turns.BREATH)
    async def click_breath(
        self, responder: Responder, fight_id: int, moment: str, chosen: str, page: int = 1
    ) -> None:
        def intent(access: Access) -> Breath:
            if chosen != turns.NOT_CHOSEN:
                return Breath(actors.acting_names(access, chosen, moment)[0])
            winded = turns.winded(access)
            if not winded:
                actors.require_someone_up(access)
                raise Refusal("No fighter of yours has breath to catch: that is for the staggered.")
            if len(winded) > 1 or not actors.is_own(access, winded[0]):
                raise AskFirst(turns.who_picker(access, fight_id, turns.BREATH, winded, page))
            return Breath(actors.acting_names(access, actors.token(winded[0]), moment)[0])

        await self.act_on_click(responder, intent)

    @slash("Spend a turn to help a helpless ally up", _HELPLESS)
    async def aid(self, responder: Responder, target: str, by: str | None = None) -> None:
        await self.act(responder, intents.aid, target, by)

    @slash("Spend a turn to begin finishing off a helpless foe", _HELPLESS)
    async def execute(self, responder: Responder, target: str, by: str | None = None) -> None:
        await self.act(responder, intents.execute, target, by)
