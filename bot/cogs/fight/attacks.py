"""Attacking, and answering the questions that it raises."""

from typing import Literal

from bot.cogs.framework.feature import About, Feature, one_of, slash
from bot.cogs.framework.options import ATTACK, BY, ROLLS, Bonus, from_fight
from bot.cogs.framework.responder import Responder
from bot.rules.questions import KINDS
from bot.services.fight import intents
from bot.services.session import play
from bot.services.session.sessions import access_of
from bot.ui.fight import settings, suggestions
from bot.ui.fight.questions import WORDS

_HELPLESS = {"target": from_fight("Who is helpless", suggestions.helpless), "by": BY}


class Attacks(Feature):
    @slash(
        "Attack: the roll, the damage and all that follows",
        {**ATTACK, "sunder": "Iron Rain's answer in advance: what a hit breaks", "rolls": ROLLS},
    )
    async def attack(
        self,
        responder: Responder,
        target: str,
        by: str | None = None,
        weapon: str | None = None,
        bonus: Bonus = 0,
        position: bool = False,
        sunder: Literal["damage", "weapon", "shield"] | None = None,
        rolls: str | None = None,
    ) -> None:
        await self.dispatcher.act(
            responder,
            lambda access: intents.attack(access, target, by, weapon, bonus, position, sunder),
            rolls,
        )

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
            self.database, self.dispatcher.dice, responder.caller, choice, note=note, rolls=rolls
        )
        await self.dispatcher.announce(responder, report)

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
            await self.dispatcher.act(
                responder, lambda access: intents.policy(access, fighter, answers, name)
            )
        else:
            access = await access_of(self.database, responder.caller)
            first, *_ = access.own_many(fighter, "fighter").fighters
            await responder.send(settings.standing_answers(first))

    @slash("In stagger: catch breath, to be solid again", {"by": BY, "rolls": ROLLS})
    async def breath(
        self, responder: Responder, by: str | None = None, rolls: str | None = None
    ) -> None:
        await self.dispatcher.act(responder, lambda access: intents.breath(access, by), rolls)

    @slash("Spend a turn to help a helpless ally up", _HELPLESS)
    async def aid(self, responder: Responder, target: str, by: str | None = None) -> None:
        await self.dispatcher.act(responder, lambda access: intents.aid(access, target, by))

    @slash("Spend a turn to begin finishing off a helpless foe", _HELPLESS)
    async def execute(self, responder: Responder, target: str, by: str | None = None) -> None:
        await self.dispatcher.act(responder, lambda access: intents.execute(access, target, by))
