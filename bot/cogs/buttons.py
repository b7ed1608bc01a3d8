"""A whole fight without typing. Every click is authorised as its command would be."""

from typing import Any

from bot.cogs.feature import Feature, click
from bot.cogs.visit import Visit
from bot.refusal import Refusal
from bot.rules.actions import Attack, Breath
from bot.rules.fight import Fighter
from bot.services import history, intents, joining, play, shelves
from bot.services.seat import Seat
from bot.services.sitting import seat_of
from bot.ui import pickers
from bot.ui.prompts import prompt


class Buttons(Feature):
    @click("join")
    async def join(self, visit: Visit, fight: str) -> None:
        seat = await self._seat(visit, fight)
        _require_newcomer(seat)
        cards = await shelves.browse(self.database, shelves.characters(visit.caller))
        if any(card.active and not card.fighting_in for card in cards):
            report = await joining.join(self.database, self.desk.dice, visit.caller)
            await self.desk.announce(visit, report)
        else:
            await visit.show(pickers.join_form(seat.fight, int(fight), visit.caller.name))

    @click("joined")
    async def joined(self, visit: Visit, fight: str) -> None:
        typed = _typed_in(visit.interaction.data)
        name = typed.pop("name", None)
        caller = visit.at_fight(fight)
        report = await joining.join(self.database, self.desk.dice, caller, name, typed=typed)
        await self.desk.announce(visit, report)

    @click("aim", private=True)
    async def aim(self, visit: Visit, fight: str, chosen: str | None = None) -> None:
        await visit.replace(
            pickers.attack_picker(await self._seat(visit, fight), int(fight), chosen)
        )

    @click("attack")
    async def attack(self, visit: Visit, fight: str, moment: str, by: str, target: str) -> None:
        def intent(seat: Seat) -> Attack:
            attackers = [_fighter(seat, moment, by.rstrip("+"))]
            if by.endswith("+"):
                able = seat.likeliest(lambda fighter: fighter.status == "up")
                attackers = pickers.group_of(able, attackers[0])
            names = [seat.require_runs(fighter).name for fighter in attackers]
            return Attack(
                names, _fighter(seat, moment, target).name, grouped=names * (by[-1] == "+")
            )

        visit.at_fight(fight, once=True)
        await self.desk.act(visit, intent)

    @click("breath")
    async def breath(self, visit: Visit, fight: str, moment: str, chosen: str) -> None:
        if chosen == "0":
            seat = await self._seat(visit, fight)
            winded = seat.likeliest(lambda fighter: fighter.staggered and fighter.status != "out")
            if not winded:
                raise Refusal("No fighter of yours is staggered, so there is no breath to catch.")
            if len(winded) > 1:
                await visit.send(pickers.breath_picker(seat.fight, int(fight), winded))
                return
            chosen = pickers.token(winded[0])
        visit.at_fight(fight)
        await self.desk.act(
            visit, lambda seat: Breath(seat.require_runs(_fighter(seat, moment, chosen)).name)
        )

    @click("next")
    async def next(self, visit: Visit, fight: str, moment: str) -> None:
        visit.at_fight(fight)
        await self.desk.act(visit, lambda seat: intents.next_turn(seat, moment))

    @click("undo")
    async def undo(self, visit: Visit, fight: str, version: str) -> None:
        report = await history.undo(self.database, visit.at_fight(fight), int(version))
        await self.desk.announce(visit, report)

    @click("end")
    async def end(self, visit: Visit, fight: str) -> None:
        report = await play.end(self.database, visit.at_fight(fight), only_if_decided=True)
        await self.desk.announce(visit, report)

    @click("question", private=True)
    async def question(self, visit: Visit, fight: str) -> None:
        seat = await self._seat(visit, fight)
        if not seat.fight.question:
            raise Refusal("That question has been answered or taken back.")
        message = prompt(seat.fight, int(fight), for_gm=seat.is_gm)
        message.private, message.pings = True, []
        await visit.send(message)

    @click("answer")
    async def answer(self, visit: Visit, fight: str, serial: str, *place: str) -> None:
        await self._answer(visit, fight, serial, int(place[-1]), always=False)

    @click("always")
    async def always(self, visit: Visit, fight: str, serial: str, standing: str) -> None:
        await self._answer(visit, fight, serial, standing, always=True)

    async def _answer(
        self, visit: Visit, fight: str, serial: str, choice: str | int, *, always: bool
    ) -> None:
        caller = visit.at_fight(fight)
        report = await play.answer(
            self.database, self.desk.dice, caller, choice, always=always, serial=int(serial)
        )
        await visit.retire_controls()
        await self.desk.announce(visit, report)

    async def _seat(self, visit: Visit, fight: str) -> Seat:
        return await seat_of(self.database, visit.at_fight(fight))


def _require_newcomer(seat: Seat) -> None:
    for fighter in seat.fight.fighters.values():
        if fighter.owner == seat.caller.user_id:
            raise Refusal(
                f"You are already in this fight, as {fighter.name}. To bring a second fighter, "
                "use /join name: with another name."
            )


def _fighter(seat: Seat, moment: str, token: str) -> Fighter:
    fighter = next((it for it in seat.fight.fighters.values() if pickers.token(it) == token), None)
    if fighter is None or moment != seat.fight.moment:
        raise Refusal(
            "The fight has moved on since that button was made, so nothing changed. /fight show "
            "posts fresh ones."
        )
    return fighter


def _typed_in(form: Any) -> dict[str, str]:
    boxes = (label["component"] for label in form["components"])
    return {box["custom_id"]: box["value"] for box in boxes if (box.get("value") or "").strip()}
