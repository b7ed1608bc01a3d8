"""`/odds`, and the buttons that take its advice."""

import random
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.cogs import options as shared
from bot.cogs.feature import About, Feature, click, slash
from bot.cogs.options import ATTACK, DICE, Bonus, from_fight, in_fight, suggest
from bot.cogs.visit import Visit
from bot.dice import parse
from bot.odds import attack, balance, best, simulation
from bot.odds.balance import USUAL_CHANCE
from bot.odds.job import Result, work_out
from bot.odds.roll import solve
from bot.rules.fight import Fighter
from bot.rules.questions import KINDS
from bot.rules.sheets.names import split_number
from bot.services import advice, intents, rolling
from bot.services.advice import Scene
from bot.services.seat import Seat
from bot.ui import odds, suggestions
from bot.ui.advice import Asked, best_move, fair_fight
from bot.ui.message import Message
from bot.ui.offers import Filled, Offer
from bot.ui.roll_odds import roll_odds

Chosen = Literal["attack", "careful", "smart"]

_TACTICS = "attack; careful also catches breath; smart also heals, aids and uses abilities"
_OR_AUTO = (
    "How all play on: attack, careful or smart. By default PCs attack, and NPCs play as /auto"
)


def _groups(seat: Seat, filled: Filled) -> list[Offer]:
    fighters = seat.fight.fighters.values()
    party = {it.side for it in fighters if it.owner is not None}
    stems = Counter(split_number(it.name)[0] for it in fighters if it.side not in party)
    return [(stem, f"{count} in the fight") for stem, count in stems.items()]


@app_commands.allowed_installs(guilds=True, users=True)
@app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
class Odds(Feature, commands.GroupCog, group_name="odds"):
    """The chances of a roll, an attack or a fight; the best move; a fair fight"""

    @slash(
        "The exact chance of each total, with a chart",
        {"dice": DICE, "target": "Also give the chance of reaching this total"},
    )
    async def roll(self, visit: Visit, dice: str, target: int | None = None) -> None:
        stats = None
        if parse(dice).uses_stats:
            stats = (await rolling.roller(self.database, visit.caller)).stats
        await self._work_out(visit, partial(solve, dice, stats, target), partial(roll_odds, dice))

    @slash("The exact chance of each outcome of an attack; only you see it", ATTACK, private=True)
    async def attack(
        self,
        visit: Visit,
        target: str,
        by: str | None = None,
        weapon: str | None = None,
        bonus: Bonus = 0,
        position: bool = False,
    ) -> None:
        seat = (await advice.scene(self.database, visit.caller)).seat
        seat = advice.onlooker(seat) if by else seat
        action = intents.attack(seat, target, by, weapon, bonus, position)
        calculate = partial(attack.odds, seat.fight, action)
        present = partial(odds.attack_odds, seat.fight, action)
        await self._work_out(visit, calculate, present)

    @slash("Who wins from here, how long it takes, and who goes down", {"tactics": _TACTICS})
    async def fight(self, visit: Visit, tactics: Chosen = "attack") -> None:
        fight = (await advice.scene(self.database, visit.caller)).fight
        simulation.require_playable(fight)
        visit.private = fight.rules.secrets == "on"
        calculate = partial(simulation.simulate, fight, tactics, seed=random.getrandbits(32))
        present = partial(odds.fight_odds, fight, tactics)
        await self._work_out(visit, calculate, present)

    @slash(
        "Rank a fighter's moves, or the answers to the open question; only you see it",
        {"by": from_fight("Whose move; by default your own", suggestions.own), "tactics": _OR_AUTO},
        private=True,
    )
    async def best(
        self, visit: Visit, by: str | None = None, tactics: Chosen | None = None
    ) -> None:
        scene = await advice.scene(self.database, visit.caller)
        fight, fighter = scene.fight, advice.advised(scene.seat, by)
        asked, seed = Asked(fight, tactics or "auto", scene.seat.is_gm), random.getrandbits(32)
        calculate = partial(best.rank, fight, fighter.name, asked.tactics, seed=seed)
        present = partial(best_move, asked, _button(scene, fighter))
        await self._work_out(visit, calculate, present)

    @slash(
        "How many of a foe make a fair fight for this party; only you see it",
        {
            "name": About(
                "A bestiary entry, or a group in the fight",
                suggest(in_fight(_groups), shared.bestiary),
            ),
            "chance": f"The party's chance of winning, in per cent ({USUAL_CHANCE})",
            "tactics": _OR_AUTO,
        },
        private=True,
    )
    async def balance(
        self,
        visit: Visit,
        name: str,
        chance: app_commands.Range[int, 1, 99] = USUAL_CHANCE,
        tactics: Chosen | None = None,
    ) -> None:
        scene = await advice.scene_or_party(self.database, visit.caller)
        foes = await advice.foes_called(self.database, scene, name)
        asked = Asked(scene.fight, tactics or "auto", scene.seat.is_gm)
        button = scene.fight_id, advice.foes_stamp(scene.fight, foes), advice.foes_key(foes)
        seed = random.getrandbits(32)
        calculate = partial(balance.balance, foes, chance, asked.tactics, seed=seed)
        present = partial(fair_fight, asked, foes, chance, button)
        await self._work_out(visit, calculate, present)

    @click("advised")
    async def advised(self, visit: Visit, fight: str, stamp: str, by: str, move: str) -> None:
        caller = visit.at_fight(fight, once=True)
        report = await advice.make_move(self.database, self.desk.dice, caller, stamp, int(by), move)
        await visit.retire_controls()
        await self.desk.announce(visit, report)

    @click("balanced")
    async def balanced(self, visit: Visit, fight: str, stamp: str, key: str, count: str) -> None:
        database, dice = self.database, self.desk.dice
        if int(fight):
            caller = visit.at_fight(fight, once=True)
            reports = [await advice.bring_to(database, dice, caller, stamp, key, int(count))]
        else:
            reports = await advice.start_with(database, dice, visit.caller, stamp, key, int(count))
        await visit.retire_controls()
        for report in reports:
            await self.desk.announce(visit, report)

    async def _work_out(
        self, visit: Visit, calculate: Callable[[], Result], present: Callable[[Result], Message]
    ) -> None:
        await visit.defer()
        job = partial(work_out, calculate, present)
        message = await self.desk.workers.run(visit.caller.user_id, job)
        message.private = visit.private
        await visit.send(message)


def _button(scene: Scene, fighter: Fighter) -> tuple[int, str, int] | None:
    """What a click needs besides the move; None if the caller could not make it."""
    seat, question = scene.seat, scene.fight.question
    if not seat.runs(fighter) or (question and KINDS[question.kind].gm_only and not seat.is_gm):
        return None
    return scene.fight_id, advice.stamp(scene.fight), fighter.id
