"""Options that several commands share, and their autocomplete."""

from collections.abc import Callable

from discord import app_commands

from bot.cogs.framework.feature import About, one_of
from bot.cogs.framework.suggesting import Source, Suggester
from bot.rules.sheets.classes import CLASSES
from bot.rules.sheets.fields import Choice
from bot.rules.sheets.names import same_as
from bot.rules.sheets.options import SHEET_OPTIONS
from bot.services.caller import Caller
from bot.services.library import saved_sheets
from bot.services.rolls import rolling
from bot.services.session.access import Access
from bot.services.session.sessions import access_of
from bot.storage.database import Database
from bot.ui.fight import suggestions
from bot.ui.help import manual
from bot.ui.kit.offers import MOST, TYPED, Filled, Offer


def suggest(*sources: Source) -> Suggester:
    return Suggester(sources)


def in_fight(offer: Callable[[Access, Filled], list[Offer]]) -> Source:
    """Make a source of suggestions from a function that looks at the caller's fight."""

    async def source(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
        return offer(await access_of(database, caller), filled)

    source.looks_at_fight = True  # type: ignore[attr-defined]
    return source


def from_fight(description: str, offer: Callable[[Access, Filled], list[Offer]]) -> About:
    return About(description, suggest(in_fight(offer)))


async def characters(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    cards = await saved_sheets.browse(database, saved_sheets.characters(caller))
    cards.sort(key=lambda card: not card.active)
    return [(card.character.name, "active character" if card.active else "saved") for card in cards]


async def bestiary(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    found = await saved_sheets.bestiary(caller).search(database, filled[TYPED], MOST)
    return [(entry.name, entry.sheet.weapon) for entry in found]


async def saved_pieces(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    saved = (await saved_sheets.characters(caller).browse(database)).items
    meant = (each for each in saved if same_as(filled.get("target", ""), [each.name]))
    return [offer for character in meant for offer in suggestions.pieces_of(character)]


async def saved_weapons(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    card = await saved_sheets.show(database, saved_sheets.characters(caller), filled.get("name"))
    return [(weapon.name, "carried") for weapon in card.character.sheet.weapons]


async def known_weapons(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    return suggestions.known_weapons()


async def classes(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    return [(name, f"Hit Die d{CLASSES[name].hit_die}") for name in CLASSES]


async def recent_rolls(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    # The typed text comes first. Otherwise Enter would pick a longer roll that begins with it.
    rolls = [filled.get("dice", ""), *await rolling.recent(database, caller.user_id)]
    return [(text, "") for text in (*rolls, "1d20", "2d6", "4d6kh3", "d20+5 adv")]


async def topics(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    return [(title, "") for title in manual.topics()]


ALL_SHEET = {
    name: About(
        field.option,
        {"weapon": suggest(known_weapons), "class": suggest(classes)}.get(name),
        one_of(field.kind.choices) if isinstance(field.kind, Choice) else field.kind.option_type,
    )
    for name, field in SHEET_OPTIONS.items()
}
# Discord allows a command 25 options, so this leaves out the four stats that no rule reads.
SHEET = {name: ALL_SHEET[name] for name in ALL_SHEET if name not in ("con", "int", "wis", "cha")}

SHEET["stats"] = About(
    "A whole stat line, or options by name: AC 6 [13], HD 4, Att 2 x claw (1d3), system armor",
    kind=str,
)

BY = from_fight("Who does it; by default your own fighter", suggestions.own)
SIDE = from_fight("Their side; any name will do", suggestions.sides)
AREA = from_fight("Where they stand; any name will do (field)", suggestions.areas)
ROLLS = "Faces of real dice in the order rolled, as in 15 5 6; the bot rolls the rest"
DICE = About("Such as 2d6+1, d20+5 adv or 6x 4d6kh3", suggest(recent_rolls))
ATTACK: dict[str, About | str] = {
    "target": from_fight("Who is attacked; several share out the attackers", suggestions.foes),
    "by": from_fight("A fighter or a whole group; by default your own", suggestions.own_or_group),
    "weapon": from_fight("Switch to this weapon first", suggestions.weapons),
    "bonus": "Added to the attack roll; negative for a penalty",
    "position": "In armor: a good position, from which a raw weapon wounds",
}
Bonus = app_commands.Range[int, -999, 999]
Modifier = app_commands.Range[int, -99, 99]
Duration = app_commands.Range[int, 1, 999]
