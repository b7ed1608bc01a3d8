"""`/gear`, with the buttons and the form of its list."""

from bot.cogs.framework.feature import About, Feature, click, slash
from bot.cogs.framework.forms import correctable, reopen
from bot.cogs.framework.options import characters, suggest
from bot.cogs.framework.responder import Responder
from bot.cogs.party.outcomes import post_outcome
from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.party import gear
from bot.services.party.ledger import load_ledger
from bot.storage.database import Database
from bot.ui.kit.offers import Filled, Offer
from bot.ui.party.gear import CHANGE_GEAR, OPEN_FORM, SHOW_GEAR, gear_form, gear_list


async def companions(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    """Suggest the party, its members, and the saved characters in the channel's fight."""
    async with database.read() as connection:
        ledger = await load_ledger(connection, caller, lock=False)
    names = [*([gear.PACK] if ledger.party else []), *(each.name for each in ledger.everyone)]
    return [(name, "") for name in names] if ledger.takes_part else []


class Gear(Feature):
    @slash(
        "Show, add, take away, hand over or split coins and gear",
        {
            "items": "Such as 35 gp, 3 torches, 2d6x10 sp. A minus takes away: -1 torch",
            "who": About(
                "A character, or party for the shared pack", suggest(companions, characters)
            ),
            "from": About("Move the items from here", suggest(companions, characters), str),
            "split": "Share coins evenly among the living PCs; the rest stays in the pack",
        },
    )
    async def gear(
        self,
        responder: Responder,
        items: str | None = None,
        who: str | None = None,
        split: bool = False,
        **options: str,
    ) -> None:
        caller, source = responder.caller, options.get("from")
        if items or split:
            outcome = await gear.change(self.database, self.dice, caller, items, who, source, split)
            await post_outcome(self, responder, outcome)
        else:
            await responder.send(gear_list(await gear.show(self.database, caller, who or source)))

    @click(SHOW_GEAR, private=True)
    async def show_gear(self, responder: Responder, key: int, page: int = 0) -> None:
        message = gear_list(await gear.show(self.database, responder.caller, key), page or 1)
        await (responder.replace if page else responder.send)(message)

    @click(OPEN_FORM, private=True)
    async def open_form(self, responder: Responder, key: int) -> None:
        await reopen(responder, gear_form(key))

    @click(CHANGE_GEAR)
    async def submit_form(self, responder: Responder, key: int) -> None:
        typed = responder.form_values
        async with correctable(responder, OPEN_FORM.address(key)):
            if "from" in typed and "to" in typed:
                raise Refusal("Fill in either whom to take it from, or whom to give it to.")
            who, source = (typed["to"], key) if "to" in typed else (key, typed.get("from"))
            outcome = await gear.change(
                self.database, self.dice, responder.caller, typed.get("items"), who, source
            )
            await post_outcome(self, responder, outcome)
