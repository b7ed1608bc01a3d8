"""Rolls a new character, and brings a new one into the channel's party."""

from msgspec import Struct

from bot.dice import DiceSource, GivenDice, parse_faces
from bot.rules.sheets.classes import class_remarks
from bot.rules.sheets.fields import Choice
from bot.rules.sheets.generating import Game, generate
from bot.rules.sheets.names import fighters_name
from bot.rules.sheets.sheet import FIELDS
from bot.services.caller import Caller
from bot.services.library import saved_sheets
from bot.services.library.own_card import last_system, places
from bot.services.library.saved_sheets import Card
from bot.storage.database import Database
from bot.storage.queries import parties

_GAMES = Choice(("classic", "dungeons"), {"bx": "classic", "worldofdungeons": "dungeons"})


class Rolled(Struct):
    card: Card
    notes: list[str]
    system: str
    """The channel's system. If it has none, this is the one that suits the game."""


class _NotedDice(DiceSource):
    def __init__(self, source: DiceSource) -> None:
        self.source = source
        self.faces: list[int] = []

    def roll(self, sides: int) -> int:
        self.faces.append(self.source.roll(sides))
        return self.faces[-1]


async def system_here(database: Database, caller: Caller) -> str | None:
    async with database.read() as connection:
        async for _, place in places(connection, caller):
            return place.system
    return None


async def system_to_show(database: Database, caller: Caller) -> str | None:
    """Return the system of the channel's fight, else of its party, else of its last fight."""
    async with database.read() as connection:
        async for _, place in places(connection, caller):
            return place.system
        return await last_system(connection, caller)


def usual_game(system: str | None) -> Game:
    return "dungeons" if system == "armor" else "classic"


async def has_party(database: Database, caller: Caller) -> bool:
    async with database.read() as connection:
        row = await parties.of_channel(connection, caller.home)
    return row is not None and row.ended_at is None


async def roll_character(
    database: Database,
    dice: DiceSource,
    caller: Caller,
    name: str,
    class_name: str | None,
    game: str | None,
    rolls: str | None,
) -> Rolled:
    """Roll a character of level 1, save it and make it the active one."""
    name, class_name = fighters_name(name), FIELDS["class"].read(class_name or "fighter", "class")
    system, library = await system_here(database, caller), saved_sheets.characters(caller)
    is_classic = _GAMES.read(game or usual_game(system), "game") == "classic"
    faces = parse_faces(rolls or "")
    given = GivenDice(faces, dice)
    noted = _NotedDice(given)
    async with database.write(caller.user_id) as connection:
        await saved_sheets.require_unused(connection, library, name)
        character = generate(name, class_name, "classic" if is_classic else "dungeons", noted)
        card = await saved_sheets.add(connection, library, character)
    notes = [_dice_shown(noted.faces, is_classic, character.sheet.hd), *class_remarks(class_name)]
    if faces:
        notes.append(f"the first {len(faces) - len(given.spare)} faces were given")
    if given.spare:
        notes.append(f"spare faces, not used: {' '.join(map(str, list(given.spare)[:30]))}")
    shown = await system_to_show(database, caller) or ("hp" if is_classic else "armor")
    return Rolled(card, notes, shown)


def _dice_shown(faces: list[int], is_classic: bool, hit_die: int) -> str:
    def added(start: int, count: int) -> str:
        return "+".join(map(str, faces[start : start + count]))

    count = 3 if is_classic else 2
    stats = ", ".join(added(place * count, count) for place in range(6))
    if is_classic:
        return f"Classic: 3d6 in order {stats} · d{hit_die} {faces[18]} · gold {added(19, 3)}"
    return f"Dungeons: 2d6 in order {stats}"
