"""A whole fight without typing. Every click is authorised as its command would be."""

from msgspec.structs import replace

from bot.cogs.feature import Feature, click
from bot.cogs.single_use import used_up
from bot.cogs.visit import Visit
from bot.refusal import Refusal
from bot.rules.actions import Action, Attack, Auto, Breath, Done
from bot.services import history, intents, play, retelling
from bot.services.seat import Seat
from bot.services.sitting import look, seat_of
from bot.ui import actors, deeds, pickers, replies, tracker
from bot.ui.message import Message
from bot.ui.prompts import prompt

_UNCHOSEN = "0"


class Buttons(Feature):
    @click("aim", private=True)
    async def aim(self, visit: Visit, fight: str, chosen: str = "", page: str = "1") -> None:
        seat = await self._seat(visit, fight)
        await visit.replace(pickers.attack_picker(seat, int(fight), chosen, int(page)))

    @click("attack")
    async def attack(self, visit: Visit, fight: str, moment: str, by: str, target: str) -> None:
        def intent(seat: Seat) -> Attack:
            names = _own(seat, by, moment)
            foe = actors.meant(seat, target)[0]
            return Attack(names, foe.name, grouped=names * by.endswith("+"))

        await self._act(visit, fight, intent)

    @click("breath")
    async def breath(
        self, visit: Visit, fight: str, moment: str, chosen: str, page: str = "1"
    ) -> None:
        def intent(seat: Seat) -> Breath:
            if chosen != _UNCHOSEN:
                return Breath(_own(seat, chosen, moment)[0])
            winded = deeds.winded(seat)
            if not winded:
                actors.require_someone_up(seat)
                raise Refusal("No fighter of yours has breath to catch: that is for the staggered.")
            if winded[1:] or not actors.is_own(seat, winded[0]):
                asks = "Who catches breath?"
                raise _AskFirst(
                    deeds.who_picker(seat, int(fight), "breath", asks, winded, int(page))
                )
            return Breath(_own(seat, actors.token(winded[0]), moment)[0])

        await self._act(visit, fight, intent)

    @click("done")
    async def done(
        self, visit: Visit, fight: str, moment: str, chosen: str = _UNCHOSEN, page: str = "1"
    ) -> None:
        def intent(seat: Seat) -> Done:
            if moment != seat.fight.moment:
                raise actors.moved_on()
            if chosen != _UNCHOSEN:
                return Done(_own(seat, chosen, moment))
            waited_for = {it.id for it in seat.fight.waited_for}
            awaited = actors.candidates(seat, lambda it: it.id in waited_for)
            if not awaited:
                actors.require_someone_up(seat)
                raise Refusal("Nobody is waiting for a fighter of yours, so nothing changed.")
            own = [it for it in awaited if actors.is_own(seat, it)]
            if not own or sum(it.owner is not None for it in own) > 1:
                asks = "Who is done?"
                raise _AskFirst(
                    deeds.who_picker(seat, int(fight), "done", asks, awaited, int(page))
                )
            return intents.done(seat, None)

        await self._act(visit, fight, intent)

    @click("deed", private=True)
    async def deed(self, visit: Visit, fight: str, verb: str, chosen: str = "") -> None:
        await self.deed_page(visit, fight, verb, chosen, "", "1")

    @click("deeds", private=True)
    async def deed_page(
        self, visit: Visit, fight: str, verb: str, chosen: str, path: str, page: str
    ) -> None:
        seat = await self._seat(visit, fight)
        await visit.replace(deeds.deed_picker(seat, int(fight), verb, chosen, path, int(page)))

    @click("do")
    async def do(
        self, visit: Visit, fight: str, moment: str, verb: str, chosen: str, path: str, key: str
    ) -> None:
        def intent(seat: Seat) -> Action:
            action = deeds.outcome(seat, moment, verb, chosen, path, key)
            if isinstance(action, list):
                raise actors.moved_on()
            return action

        seat = await self._seat(visit, fight)
        if isinstance(deeds.outcome(seat, moment, verb, chosen, path, key), list):
            await visit.replace(deeds.deed_picker(seat, int(fight), verb, chosen, key, 1))
        else:
            await self._act(visit, fight, intent)

    @click("more", private=True)
    async def more(self, visit: Visit, fight: str, page: str) -> None:
        view = await look(self.database, visit.at_fight(fight))
        seat = Seat(view.fight, visit.caller)
        offered = deeds.buttons(seat, view.id)
        await visit.replace(tracker.numbers(view, int(page), offered, for_gm=seat.is_gm))

    @click("dice", private=True)
    async def dice(self, visit: Visit, fight: str, first: str, last: str, page: str) -> None:
        caller = visit.at_fight(fight)
        report = await retelling.recall(self.database, caller, int(first), int(last))
        for_gm = Seat(report.view.fight, caller).is_gm
        await visit.replace(replies.dice_page(report, int(first), int(page), for_gm=for_gm))

    @click("auto")
    async def auto(
        self, visit: Visit, fight: str, moment: str, chosen: str = _UNCHOSEN, page: str = "1"
    ) -> None:
        """Where there are no turns, the GM says which NPCs act."""

        def intent(seat: Seat) -> Auto:
            action = intents.auto(seat, moment=moment)
            if chosen != _UNCHOSEN:
                names = _own(seat, chosen, moment)
                return replace(action, by=names, grouped=names * chosen.endswith("+"))
            if not seat.fight.round:
                players = seat.fight.players
                npcs = actors.candidates(seat, lambda it: it.status == "up" and not players(it))
                asks = "Which NPCs strike?"
                raise _AskFirst(deeds.who_picker(seat, int(fight), "auto", asks, npcs, int(page)))
            return action

        await self._act(visit, fight, intent)

    @click("next")
    async def next(self, visit: Visit, fight: str, moment: str, sure: str = "") -> None:
        def intent(seat: Seat) -> Action:
            action = intents.next_turn(seat, moment)
            if not sure and (teammates := actors.teammates_awaited(seat)):
                raise _AskFirst(deeds.second_thoughts(int(fight), moment, teammates))
            return action

        await self._act(visit, fight, intent)

    @click("wait", private=True)
    async def wait(self, visit: Visit) -> None:
        await visit.replace(Message("You have not passed the turn.", private=True))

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
        self.desk.announcer.note_copy(visit, int(fight), seat.fight, await visit.send(message))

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

    async def _act(self, visit: Visit, fight: str, intent: play.Intent) -> None:
        try:
            async with used_up(visit, fight) as caller:
                report = await play.act(self.database, self.desk.dice, caller, intent)
        except _AskFirst as doubt:
            await visit.replace(doubt.question)
        else:
            await self.desk.announce(visit, report)

    async def _seat(self, visit: Visit, fight: str) -> Seat:
        return await seat_of(self.database, visit.at_fight(fight))


class _AskFirst(Exception):
    """Raised by an intent, so that the question and the deed are judged on one state."""

    def __init__(self, question: Message) -> None:
        self.question = question


def _own(seat: Seat, chosen: str, moment: str) -> list[str]:
    return [seat.require_runs(it).name for it in actors.meant(seat, chosen, moment)]
