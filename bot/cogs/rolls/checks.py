"""`/check`, and the Check button of a character's card."""

from discord import app_commands
from msgspec.structs import replace

from bot.cogs.framework import options as shared
from bot.cogs.framework.feature import About, Feature, click, slash
from bot.cogs.framework.options import ROLLS, Modifier, in_fight, suggest
from bot.cogs.framework.responder import Responder
from bot.cogs.rolls.rolling import SECRET
from bot.dice import STATS
from bot.services.caller import Caller
from bot.services.rolls import checking
from bot.storage.database import Database
from bot.ui.fight import suggestions
from bot.ui.kit.offers import Filled, Offer
from bot.ui.narration import Voice
from bot.ui.rolls import checks


async def _of_checkers(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    found = await checking.checkers(database, caller, filled.get("by"))
    fighters = found.fighters
    if len(fighters) == 1:
        return [*checks.stat_offers(fighters[0]), *fighters[0].sheet.skills.items()]
    return [(skill, "") for fighter in fighters for skill in fighter.sheet.skills]


async def _stats(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    return [(stat.upper(), "") for stat in STATS]


class Checks(Feature):
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    @slash(
        "Check a stat or a skill",
        {
            "what": About("A stat such as str, or a skill", suggest(_of_checkers, _stats)),
            "by": About(
                "By default your own character; a GM can name several, or party",
                suggest(in_fight(suggestions.own_or_group), shared.characters),
            ),
            "vs": "Roll d20 plus the modifier, and succeed on this number or more",
            "bonus": "Makes it easier; negative for harder",
            "secret": SECRET,
            "rolls": ROLLS,
        },
        on_party=True,
    )
    async def check(
        self,
        responder: Responder,
        what: str,
        by: str | None = None,
        vs: Modifier | None = None,
        bonus: Modifier = 0,
        secret: bool = False,
        rolls: str | None = None,
    ) -> None:
        await self._check(responder, what, by, vs, bonus, secret, rolls)

    @click(checks.OPEN, private=True)
    async def offer(self, responder: Responder, *name: str) -> None:
        """Show the picker. A colon in the character's name has split it into several arguments."""
        found = await checking.checkers(self.database, responder.caller, ":".join(name))
        await responder.send(checks.picker(found.fighters[0]))

    @click(checks.PICK)
    async def picked(self, responder: Responder, kind: str, *name_and_choice: str) -> None:
        *name, what = name_and_choice
        responder.caller = replace(responder.caller, reaches_party=True)
        await self._check(responder, what, ":".join(name))

    async def _check(
        self,
        responder: Responder,
        what: str,
        by: str | None,
        vs: int | None = None,
        bonus: int = 0,
        secret: bool = False,
        rolls: str | None = None,
    ) -> None:
        responder.private |= secret
        found = await checking.checkers(self.database, responder.caller, by)
        if found.is_recorded and not secret:
            await self.act(responder, checking.check, found.by, what, vs, bonus, rolls=rolls)
            return
        action = checking.check(found.access, found.by, what, vs, bonus)
        events = checking.roll_unrecorded(found.access, action, self.dice, rolls)
        # Even a secret reply keeps the NPCs' numbers out, because Reveal shows it to everyone.
        await responder.send(checks.unrecorded(events, Voice(found.access.fight), secret))
