"""The commands for automatic hits, saves, using abilities, morale and fleeing."""

from typing import Literal

from bot.cogs.framework.feature import slash
from bot.cogs.framework.options import BY, ROLLS, Duration, Modifier, from_fight
from bot.cogs.framework.responder import Responder
from bot.cogs.party.lone_character import LoneCharacterFeature
from bot.rules.actions import Kind
from bot.services.fight import intents
from bot.ui.fight import suggestions

Against = Literal["death", "poison", "wands", "paralysis", "breath", "spells"]

_SEVERAL = from_fight("A fighter, a group, a range or a side", suggestions.anyone_or_group)
_OWN = from_fight("A fighter or a group; by default your own", suggestions.own_or_group)


class Effects(LoneCharacterFeature):
    @slash(
        "GM: an automatic hit, by a fighter or a hazard",
        {
            "target": _SEVERAL,
            "by": from_fight("Whose weapon hits", suggestions.anyone),
            "damage": "Dice or a number; in armor, wounds",
            "kind": "What hits: Shield Arm stops only weapon and arms",
            "save": "Each target may save against this; the damage is rolled once",
            "saved": "What one who saves takes (half)",
            "once": "Roll the damage once for all the targets",
            "pierce": "Roll no armor dice",
            "condition": from_fight("Given to each who does not save", suggestions.conditions),
            "turns": "How many of their turns the condition lasts",
            "rolls": ROLLS,
        },
        on_party=True,
    )
    async def hit(
        self,
        responder: Responder,
        target: str,
        by: str | None = None,
        damage: str | None = None,
        kind: Kind | None = None,
        save: Against | None = None,
        saved: Literal["half", "none"] | None = None,
        once: bool = False,
        pierce: bool = False,
        condition: str | None = None,
        turns: Duration | None = None,
        rolls: str | None = None,
    ) -> None:
        details = kind, save, saved, once, pierce, condition, turns
        await self.act(responder, intents.hit, target, by, damage, *details, rolls=rolls)

    @slash(
        "Roll a save",
        {
            "target": _OWN,
            "vs": "What it is against (breath)",
            "bonus": "Added to the roll; negative for a penalty",
            "rolls": ROLLS,
        },
        on_party=True,
    )
    async def save(
        self,
        responder: Responder,
        target: str | None = None,
        vs: Against = "breath",
        bonus: Modifier = 0,
        rolls: str | None = None,
    ) -> None:
        await self.tend(
            responder, [target], lambda access: intents.save(access, target, vs, bonus), rolls
        )

    @slash(
        "Spend the turn on a spell or another ability",
        {
            "ability": from_fight("Which one", suggestions.abilities),
            "target": _SEVERAL,
            "by": BY,
            "rolls": ROLLS,
        },
        on_party=True,
    )
    async def use(
        self,
        responder: Responder,
        ability: str,
        target: str | None = None,
        by: str | None = None,
        rolls: str | None = None,
    ) -> None:
        named = [by, target] if target else [by]
        await self.tend(
            responder, named, lambda access: intents.use(access, ability, target, by), rolls
        )

    @slash(
        "GM: check morale now",
        {"target": _SEVERAL, "bonus": "Added to their morale", "rolls": ROLLS},
    )
    async def morale(
        self, responder: Responder, target: str, bonus: Modifier = 0, rolls: str | None = None
    ) -> None:
        await self.act(responder, intents.morale, target, bonus, rolls=rolls)

    @slash(
        "Leave the fight; engaged foes may take a free attack",
        {"by": _OWN, "surrender": "Give up instead, and face no attack"},
    )
    async def flee(
        self, responder: Responder, by: str | None = None, surrender: bool = False
    ) -> None:
        await self.act(responder, intents.flee, by, surrender)
