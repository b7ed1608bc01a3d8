"""A whole fight without typing. Every click is authorised as its command would be."""

from msgspec.structs import replace

from bot.cogs.framework.feature import Feature, click
from bot.cogs.framework.responder import Responder
from bot.cogs.framework.single_use import used_up
from bot.refusal import Refusal
from bot.rules.actions import Action, Attack, Auto, Breath, Done
from bot.services.fight import intents
from bot.services.session import history, play, retelling
from bot.services.session.access import Access
from bot.services.session.sessions import access_of, look
from bot.ui.fight import actors, pickers, replies, tracker, turn_actions
from bot.ui.fight.prompts import prompt
from bot.ui.kit.message import Message

_UNCHOSEN = "0"


class Buttons(Feature):
    @click("aim", private=True)
    async def aim(
        self, responder: Responder, fight: str, chosen: str = "", page: str = "1"
    ) -> None:
        access = await self._access(responder, fight)
        await responder.replace(pickers.attack_picker(access, int(fight), chosen, int(page)))

    @click("attack")
    async def attack(
        self, responder: Responder, fight: str, moment: str, by: str, target: str
    ) -> None:
        def intent(access: Access) -> Attack:
            names = _own(access, by, moment)
            foe = actors.meant(access, target)[0]
            return Attack(names, foe.name, grouped=names * by.endswith("+"))

        await self._act(responder, fight, intent)

    @click("breath")
    async def breath(
        self, responder: Responder, fight: str, moment: str, chosen: str, page: str = "1"
    ) -> None:
        def intent(access: Access) -> Breath:
            if chosen != _UNCHOSEN:
                return Breath(_own(access, chosen, moment)[0])
            winded = turn_actions.winded(access)
            if not winded:
                actors.require_someone_up(access)
                raise Refusal("No fighter of yours has breath to catch: that is for the staggered.")
            if winded[1:] or not actors.is_own(access, winded[0]):
                asks = "Who catches breath?"
                raise _AskFirst(
                    turn_actions.who_picker(access, int(fight), "breath", asks, winded, int(page))
                )
            return Breath(_own(access, actors.token(winded[0]), moment)[0])

        await self._act(responder, fight, intent)

    @click("done")
    async def done(
        self,
        responder: Responder,
        fight: str,
        moment: str,
        chosen: str = _UNCHOSEN,
        page: str = "1",
    ) -> None:
        def intent(access: Access) -> Done:
            if moment != access.fight.moment:
                raise actors.moved_on()
            if chosen != _UNCHOSEN:
                return Done(_own(access, chosen, moment))
            waited_for = {it.id for it in access.fight.waited_for}
            awaited = actors.candidates(access, lambda it: it.id in waited_for)
            if not awaited:
                actors.require_someone_up(access)
                raise Refusal("Nobody is waiting for a fighter of yours, so nothing changed.")
            own = [it for it in awaited if actors.is_own(access, it)]
            if not own or sum(it.owner is not None for it in own) > 1:
                asks = "Who is done?"
                raise _AskFirst(
                    turn_actions.who_picker(access, int(fight), "done", asks, awaited, int(page))
                )
            return intents.done(access, None)

        await self._act(responder, fight, intent)

    @click("deed", private=True)
    async def deed(self, responder: Responder, fight: str, verb: str, chosen: str = "") -> None:
        await self.deed_page(responder, fight, verb, chosen, "", "1")

    @click("deeds", private=True)
    async def deed_page(
        self, responder: Responder, fight: str, verb: str, chosen: str, path: str, page: str
    ) -> None:
        access = await self._access(responder, fight)
        await responder.replace(
            turn_actions.deed_picker(access, int(fight), verb, chosen, path, int(page))
        )

    @click("do")
    async def do(
        self,
        responder: Responder,
        fight: str,
        moment: str,
        verb: str,
        chosen: str,
        path: str,
        key: str,
    ) -> None:
        def intent(access: Access) -> Action:
            action = turn_actions.outcome(access, moment, verb, chosen, path, key)
            if isinstance(action, list):
                raise actors.moved_on()
            return action

        access = await self._access(responder, fight)
        if isinstance(turn_actions.outcome(access, moment, verb, chosen, path, key), list):
            await responder.replace(
                turn_actions.deed_picker(access, int(fight), verb, chosen, key, 1)
            )
        else:
            await self._act(responder, fight, intent)

    @click("more", private=True)
    async def more(self, responder: Responder, fight: str, page: str) -> None:
        view = await look(self.database, responder.at_fight(fight))
        access = Access(view.fight, responder.caller)
        offered = turn_actions.buttons(access, view.id)
        await responder.replace(tracker.numbers(view, int(page), offered, for_gm=access.is_gm))

    @click("dice", private=True)
    async def all_dice(
        self, responder: Responder, fight: str, first: str, last: str, page: str
    ) -> None:
        caller = responder.at_fight(fight)
        report = await retelling.recall(self.database, caller, int(first), int(last))
        for_gm = Access(report.view.fight, caller).is_gm
        await responder.replace(replies.dice_page(report, int(first), int(page), for_gm=for_gm))

    @click("auto")
    async def auto(
        self,
        responder: Responder,
        fight: str,
        moment: str,
        chosen: str = _UNCHOSEN,
        page: str = "1",
    ) -> None:
        """Where there are no turns, the GM says which NPCs act."""

        def intent(access: Access) -> Auto:
            action = intents.auto(access, moment=moment)
            if chosen != _UNCHOSEN:
                names = _own(access, chosen, moment)
                return replace(action, by=names, grouped=names * chosen.endswith("+"))
            if not access.fight.round:
                players = access.fight.players
                npcs = actors.candidates(access, lambda it: it.status == "up" and not players(it))
                asks = "Which NPCs strike?"
                raise _AskFirst(
                    turn_actions.who_picker(access, int(fight), "auto", asks, npcs, int(page))
                )
            return action

        await self._act(responder, fight, intent)

    @click("next")
    async def next(self, responder: Responder, fight: str, moment: str, sure: str = "") -> None:
        def intent(access: Access) -> Action:
            action = intents.next_turn(access, moment)
            if not sure and (teammates := actors.teammates_awaited(access)):
                raise _AskFirst(turn_actions.second_thoughts(int(fight), moment, teammates))
            return action

        await self._act(responder, fight, intent)

    @click("wait", private=True)
    async def wait(self, responder: Responder) -> None:
        await responder.replace(Message("You have not passed the turn.", private=True))

    @click("undo")
    async def undo(self, responder: Responder, fight: str, version: str) -> None:
        report = await history.undo(self.database, responder.at_fight(fight), int(version))
        await self.dispatcher.announce(responder, report)

    @click("end")
    async def end(self, responder: Responder, fight: str) -> None:
        report = await play.end(self.database, responder.at_fight(fight), only_if_decided=True)
        await self.dispatcher.announce(responder, report)

    @click("question", private=True)
    async def question(self, responder: Responder, fight: str) -> None:
        access = await self._access(responder, fight)
        if not access.fight.question:
            raise Refusal("That question has been answered or taken back.")
        message = prompt(access.fight, int(fight), for_gm=access.is_gm)
        message.private, message.pings = True, []
        self.dispatcher.announcer.note_copy(
            responder, int(fight), access.fight, await responder.send(message)
        )

    @click("answer")
    async def answer(self, responder: Responder, fight: str, serial: str, *place: str) -> None:
        await self._answer(responder, fight, serial, int(place[-1]), always=False)

    @click("always")
    async def always(self, responder: Responder, fight: str, serial: str, standing: str) -> None:
        await self._answer(responder, fight, serial, standing, always=True)

    async def _answer(
        self, responder: Responder, fight: str, serial: str, choice: str | int, *, always: bool
    ) -> None:
        caller = responder.at_fight(fight)
        report = await play.answer(
            self.database, self.dispatcher.dice, caller, choice, always=always, serial=int(serial)
        )
        await responder.retire_controls()
        await self.dispatcher.announce(responder, report)

    async def _act(self, responder: Responder, fight: str, intent: play.Intent) -> None:
        try:
            async with used_up(responder, fight) as caller:
                report = await play.act(self.database, self.dispatcher.dice, caller, intent)
        except _AskFirst as doubt:
            await responder.replace(doubt.question)
        else:
            await self.dispatcher.announce(responder, report)

    async def _access(self, responder: Responder, fight: str) -> Access:
        return await access_of(self.database, responder.at_fight(fight))


class _AskFirst(Exception):
    """Raised by an intent, so that the question and the deed are judged on one state."""

    def __init__(self, question: Message) -> None:
        self.question = question


def _own(access: Access, chosen: str, moment: str) -> list[str]:
    return [access.require_runs(it).name for it in actors.meant(access, chosen, moment)]
