"""Handle the `/odds` commands, and the buttons that carry out their advice."""

import random
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Literal

from discord import app_commands
from discord.ext import commands
from msgspec.structs import replace

from bot.cogs.fight.attacks import ROLL_AND_DAMAGE
from bot.cogs.fight.stock_offers import stock_offers
from bot.cogs.framework import options as shared
from bot.cogs.framework.feature import About, Feature, click, slash
from bot.cogs.framework.options import ATTACK, DICE, Bonus, from_fight, in_fight, suggest
from bot.cogs.framework.responder import Responder
from bot.odds import attack, balance, best, simulation
from bot.odds.balance import USUAL_CHANCE
from bot.odds.job import Result, work_out
from bot.odds.opposition import as_seen
from bot.odds.roll import solve
from bot.rules.actions import Edge, Enlist
from bot.rules.field.encounters import Encounter
from bot.rules.fight import Fight, Fighter
from bot.rules.questions import KINDS
from bot.rules.sheets.names import split_number
from bot.services.advice import advising
from bot.services.advice.advising import Scene
from bot.services.fight import intents
from bot.services.rolls import rolling
from bot.services.session.access import Access
from bot.ui.advice import odds
from bot.ui.advice.recommendations import CHANGE_FOES, MAKE_MOVE, Asked, best_move, fair_fight
from bot.ui.advice.roll_odds import roll_odds
from bot.ui.fight import suggestions
from bot.ui.kit.message import Message
from bot.ui.kit.offers import Filled, Offer

Chosen = Literal["attack", "careful", "smart"]

_TACTICS = "attack; careful also catches breath; smart also heals, aids and uses abilities"
_OR_AUTO = (
    "How all play on: attack, careful or smart. By default PCs attack, and NPCs play as /auto"
)


def _groups(access: Access, filled: Filled) -> list[Offer]:
    fighters = access.fight.fighters.values()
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
    async def roll(self, responder: Responder, dice: str, target: int | None = None) -> None:
        request = await rolling.understand(self.database, responder.caller, dice)
        dice, stats = request.command.text, request.roller.stats
        await _work_out(
            self, responder, partial(solve, dice, stats, target), partial(roll_odds, dice)
        )

    @slash(
        "The exact chance of each outcome of an attack; only you see it",
        ATTACK | ROLL_AND_DAMAGE,
        private=True,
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
    ) -> None:
        access = (await advising.scene(self.database, responder.caller)).access
        access = advising.onlooker(access) if by else access
        action = intents.attack(access, target, by, weapon, bonus, position, None, roll, damage)
        calculate = partial(attack.odds, access.fight, action)
        present = partial(odds.attack_odds, access.fight, action)
        await _work_out(self, responder, calculate, present)

    @slash("Who wins from here, how long it takes, and who goes down", {"tactics": _TACTICS})
    async def fight(self, responder: Responder, tactics: Chosen = "attack") -> None:
        fight = (await advising.scene(self.database, responder.caller)).fight
        simulation.require_playable(fight)
        responder.private = fight.rules.secrets == "on"
        calculate = partial(simulation.simulate, fight, tactics, seed=random.getrandbits(32))
        present = partial(odds.fight_odds, fight, tactics)
        await _work_out(self, responder, calculate, present, in_parts=True)

    @slash(
        "Rank a fighter's moves, or the answers to the open question; only you see it",
        {"by": from_fight("Whose move; by default your own", suggestions.own), "tactics": _OR_AUTO},
        private=True,
    )
    async def best(
        self, responder: Responder, by: str | None = None, tactics: Chosen | None = None
    ) -> None:
        scene = await advising.scene(self.database, responder.caller)
        fight, fighter = scene.fight, advising.advised(scene.access, by)
        asked, seed = Asked(fight, tactics or "auto", scene.access.is_gm), random.getrandbits(32)
        calculate = partial(best.rank, fight, fighter.name, asked.tactics, seed=seed)
        present = partial(best_move, asked, _button(scene, fighter))
        await _work_out(self, responder, calculate, present, in_parts=True)

    @slash(
        "How many of a foe make a fair fight for this party; only you see it",
        {
            "name": About(
                "A bestiary entry, a stock monster, or a group in the fight",
                suggest(in_fight(_groups), shared.bestiary, stock_offers),
            ),
            "chance": f"The party's chance of winning, in per cent ({USUAL_CHANCE})",
            "tactics": _OR_AUTO,
        },
        private=True,
    )
    async def balance(
        self,
        responder: Responder,
        name: str,
        chance: app_commands.Range[int, 1, 99] = USUAL_CHANCE,
        tactics: Chosen | None = None,
    ) -> None:
        scene = await advising.scene_or_party(self.database, responder.caller)
        foes = await advising.foes_called(self.database, scene, name)
        asked = Asked(scene.fight, tactics or "auto", scene.access.is_gm)
        button = scene.fight_id, advising.foes_stamp(scene.fight, foes), advising.foes_key(foes)
        seed = random.getrandbits(32)
        calculate = partial(balance.balance, foes, chance, asked.tactics, seed=seed)
        present = partial(fair_fight, asked, foes, chance, button)
        await _work_out(self, responder, calculate, present)

    @click(MAKE_MOVE)
    async def make_move(
        self, responder: Responder, fight_id: int, stamp: str, by: int, move: str
    ) -> None:
        caller = responder.at_fight(fight_id, once=True)
        report = await advising.make_move(self.database, self.dice, caller, stamp, by, move)
        await responder.retire_controls()
        await self.announce(responder, report)

    @click(CHANGE_FOES)
    async def change_foes(
        self, responder: Responder, fight: int, stamp: str, key: str, count: int
    ) -> None:
        """Add or remove foes. `fight` is the fight's id, or 0 if a party must first start one."""
        database, dice = self.database, self.dice
        if fight:
            caller = responder.at_fight(fight, once=True)
            reports = [await advising.bring_to(database, dice, caller, stamp, key, count)]
        else:
            reports = await advising.start_with(database, dice, responder.caller, stamp, key, count)
        await responder.retire_controls()
        for report in reports:
            await self.announce(responder, report)


async def show_odds_against(
    feature: Feature, responder: Responder, fight: Fight, groups: list[Enlist]
) -> None:
    """Show privately how a fight would go if these foes joined it. Only a GM should see this."""
    fight, responder.private = as_seen(fight), True
    arrival = Encounter([replace(group, hidden=False) for group in groups])
    seed = random.getrandbits(32)
    calculate = partial(simulation.simulate, fight, "auto", seed=seed, arrival=arrival)
    present = partial(odds.fight_odds, fight, "auto")
    await _work_out(feature, responder, calculate, present, in_parts=True)


async def _work_out(
    feature: Feature,
    responder: Responder,
    calculate: Callable[[], Result],
    present: Callable[[Result], Message],
    *,
    in_parts: bool = False,
) -> None:
    """Have the workers make the answer. With `in_parts`, `calculate` must take a `mapper`."""
    await responder.defer()
    workers, user_id = feature.dispatcher.workers, responder.caller.user_id
    if in_parts:
        message = await workers.run_in_parts(user_id, calculate, present)
    else:
        message = await workers.run(user_id, partial(work_out, calculate, present))
    message.private = responder.private
    await responder.send(message)


def _button(scene: Scene, fighter: Fighter) -> tuple[int, str, int] | None:
    """Return the fight's id, its stamp and the fighter's id, which a move's button needs.

    Return None if the caller is not allowed to make the move.
    """
    access, question = scene.access, scene.fight.question
    if not access.runs(fighter) or (question and KINDS[question.kind].gm_only and not access.is_gm):
        return None
    return scene.fight_id, advising.stamp(scene.fight), fighter.id
