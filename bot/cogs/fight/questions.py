"""The commands and buttons that answer a question, either now or in advance."""

from bot.cogs.framework.feature import About, Feature, click, one_of, slash
from bot.cogs.framework.options import ROLLS, from_fight
from bot.cogs.framework.responder import Responder
from bot.cogs.framework.single_use import close_picker
from bot.refusal import Refusal
from bot.rules.questions import KINDS
from bot.services.fight import intents
from bot.services.session import play
from bot.ui.fight import prompts, settings, suggestions
from bot.ui.fight.questions import WORDS


class Questions(Feature):
    @slash(
        "Answer the open question",
        {
            "choice": from_fight("One of the answers on offer", suggestions.answers),
            "note": "A few words for the log, such as what the advantage or cost is",
            "rolls": ROLLS,
        },
        on_party=True,
    )
    async def answer(
        self, responder: Responder, choice: str, note: str | None = None, rolls: str | None = None
    ) -> None:
        report = await play.answer(
            self.database, self.dice, responder.caller, choice, note=note, rolls=rolls
        )
        await self.announce(responder, report)

    @click(prompts.SHOW_QUESTION, private=True)
    async def show_question(self, responder: Responder, fight_id: int) -> None:
        access = await self.access(responder)
        if not access.fight.question:
            raise Refusal("That question has been answered or taken back.")
        message = prompts.prompt(access.fight, fight_id, for_gm=access.is_gm)
        message.private, message.pings = True, []
        message_id = await responder.send(message)
        self.dispatcher.announcer.remember_copy(responder, fight_id, access.fight, message_id)

    @click(prompts.ANSWER)
    async def click_answer(
        self, responder: Responder, fight_id: int, serial: int, *rest: str
    ) -> None:
        """Give the answer whose index comes last, from either a button or a select."""
        await self._answer(responder, serial, int(rest[-1]), always=False)

    @slash(
        "Show or set standing answers, so that a question is not asked",
        {
            "fighter": from_fight("Whose; by default your own", suggestions.own_or_group),
            **{
                name: About(WORDS[name].about, kind=one_of(("ask", *KINDS[name].standing)))
                for name in sorted(KINDS)
            },
            "name": from_fight(
                "With ability: which one; by default all", suggestions.asking_abilities
            ),
        },
        on_party=True,
    )
    async def policy(
        self,
        responder: Responder,
        fighter: str | None = None,
        name: str | None = None,
        **answers: str,
    ) -> None:
        if answers or name:
            await self.act(responder, intents.policy, fighter, answers, name)
        else:
            access = await self.access(responder)
            first, *_ = access.own_many(fighter, "fighter").fighters
            await responder.send(settings.standing_answers(access.fight, first))

    @click(prompts.ALWAYS)
    async def click_always(
        self, responder: Responder, fight_id: int, serial: int, standing: str
    ) -> None:
        await self._answer(responder, serial, standing, always=True)

    async def _answer(
        self, responder: Responder, serial: int, choice: str | int, *, always: bool
    ) -> None:
        report = await play.answer(
            self.database, self.dice, responder.caller, choice, always=always, serial=serial
        )
        await close_picker(responder)
        await self.announce(responder, report)
