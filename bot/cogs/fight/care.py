"""The commands that heal, repair, and set or remove conditions."""

from typing import Literal

from bot.cogs.framework import options as shared
from bot.cogs.framework.feature import About, slash
from bot.cogs.framework.options import ROLLS, Duration, Modifier, from_fight, in_fight, suggest
from bot.cogs.framework.responder import Responder
from bot.cogs.party.lone_character import LoneCharacterFeature
from bot.rules.sheets.ability import Effect, Save, Until
from bot.services.fight import intents
from bot.ui.fight import suggestions

_PATIENT = About(
    "A fighter; between fights, one of the party or a saved character of yours",
    suggest(in_fight(suggestions.allies), shared.characters),
)


class Care(LoneCharacterFeature):
    @slash(
        "Heal someone and bring them back up, or remove a debility",
        {
            "target": _PATIENT,
            "amount": "Dice or a number; in full without it",
            "debility": "Remove one debility of this stat, and heal nothing else",
            "rolls": ROLLS,
        },
        on_party=True,
    )
    async def heal(
        self,
        responder: Responder,
        target: str,
        amount: str | None = None,
        debility: Literal["str", "dex", "con", "int", "wis", "cha"] | None = None,
        rolls: str | None = None,
    ) -> None:
        await self.tend(
            responder,
            [target],
            lambda access: intents.heal(access, target, amount, debility),
            rolls,
        )

    @slash(
        "Mend broken armor, shields and weapons",
        {
            "target": _PATIENT,
            "piece": About(
                "shield, armor, resilience or a weapon; everything without it",
                suggest(in_fight(suggestions.pieces), shared.saved_pieces),
            ),
            "amount": "Mend only this many armor dice",
        },
        on_party=True,
    )
    async def repair(
        self,
        responder: Responder,
        target: str,
        piece: str | None = None,
        amount: Duration | None = None,
    ) -> None:
        await self.tend(
            responder, [target], lambda access: intents.repair(access, target, piece, amount)
        )

    @slash(
        "Put a condition on fighters, or take one off",
        {
            "target": from_fight("A fighter, a group or a side", suggestions.anyone_or_group),
            "name": from_fight("Such as stunned; any word will do", suggestions.conditions),
            "turns": "It lasts through this many of their turns: a number or dice",
            "damage": "Taken as each of their turns begins",
            "attack": "Added to their attack rolls; negative for a penalty",
            "ac": "Added to their armor class; negative for a penalty",
            "effect": "What it stops; stunned, asleep, paralysed and entangled have their own",
            "lasting": "It outlasts the fight",
            "rounds": "It ends at the start of their Nth turn from now",
            "remove": "Take it off instead",
            "until": "It also ends when they are hurt, or on a save as each of their turns ends",
            "vs": "The save for until:save; by default the usual one for its name, or spells",
            "rolls": ROLLS,
        },
        on_party=True,
    )
    async def condition(
        self,
        responder: Responder,
        target: str,
        name: str,
        turns: str | None = None,
        damage: str | None = None,
        attack: Modifier = 0,
        ac: Modifier = 0,
        effect: Effect | None = None,
        lasting: bool = False,
        rounds: Duration | None = None,
        remove: bool = False,
        until: Until | None = None,
        vs: Save | None = None,
        rolls: str | None = None,
    ) -> None:
        details = turns, damage, attack, ac, effect, lasting, until, vs
        await self.tend(
            responder,
            [target],
            lambda access: intents.condition(access, target, name, rounds, remove, *details),
            rolls,
        )
