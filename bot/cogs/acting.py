"""Attacking, and answering the questions that it raises."""

from typing import Literal

from bot.cogs.feature import About, Feature, one_of, slash
from bot.cogs.options import ATTACK, BY, ROLLS, Bonus, from_fight
from bot.cogs.visit import Visit
from bot.rules.questions import KINDS
from bot.services import intents, play
from bot.services.sitting import seat_of
from bot.ui import settings, suggestions
from bot.ui.questions import WORDS

_HELPLESS = {"target": from_fight("Who is helpless", suggestions.helpless), "by": BY}


class Acting(Feature):
    @slash(
        "Attack: the roll, the damage and all that follows",
        {**ATTACK, "sunder": "Iron Rain's answer in advance: what a hit breaks", "rolls": ROLLS},
    )
    async def attack(
        self,
        visit: Visit,
        target: str,
        by: str | None = None,
        weapon: str | None = None,
        bonus: Bonus = 0,
        position: bool = False,
        sunder: Literal["damage", "weapon", "shield"] | None = None,
        rolls: str | None = None,
    ) -> None:
        await self.desk.act(
            visit,
            lambda seat: intents.attack(seat, target, by, weapon, bonus, position, sunder),
            rolls,
        )

    @slash(
        "Answer the open question",
        {
            "choice": from_fight("One of the answers on offer", suggestions.answers),
            "note": "A few words for the log, such as what the advantage or cost is",
            "rolls": ROLLS,
        },
    )
    async def answer(
        self, visit: Visit, choice: str, note: str | None = None, rolls: str | None = None
    ) -> None:
        report = await play.answer(
            self.database, self.desk.dice, visit.caller, choice, note=note, rolls=rolls
        )
        await self.desk.announce(visit, report)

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
    )
    async def policy(
        self, visit: Visit, fighter: str | None = None, name: str | None = None, **answers: str
    ) -> None:
        if answers or name:
            await self.desk.act(visit, lambda seat: intents.policy(seat, fighter, answers, name))
        else:
            seat = await seat_of(self.database, visit.caller)
            first, *_ = seat.own_many(fighter, "fighter").fighters
            await visit.send(settings.standing_answers(first))

    @slash("In stagger: catch breath, to be solid again", {"by": BY, "rolls": ROLLS})
    async def breath(self, visit: Visit, by: str | None = None, rolls: str | None = None) -> None:
        await self.desk.act(visit, lambda seat: intents.breath(seat, by), rolls)

    @slash("Spend a turn to help a helpless ally up", _HELPLESS)
    async def aid(self, visit: Visit, target: str, by: str | None = None) -> None:
        await self.desk.act(visit, lambda seat: intents.aid(seat, target, by))

    @slash("Spend a turn to begin finishing off a helpless foe", _HELPLESS)
    async def execute(self, visit: Visit, target: str, by: str | None = None) -> None:
        await self.desk.act(visit, lambda seat: intents.execute(seat, target, by))
