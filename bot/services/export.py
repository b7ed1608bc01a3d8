"""A fight as a JSON file: readable facts, and for a GM the whole state as well."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from bot.bestiary import spreadsheets
from bot.bestiary.sheet_rows import to_row
from bot.refusal import Refusal
from bot.rules.fight import Fight, Fighter
from bot.rules.sheets.options import read_option
from bot.rules.systems import SYSTEMS
from bot.services.caller import Caller
from bot.services.documents import FORMAT
from bot.services.seat import Seat
from bot.services.sitting import NoFight, View, look
from bot.storage.database import Database

_NO_SECRET = ("stance", "recovering")


def document(view: View, caller: Caller) -> dict[str, Any]:
    fight, question = view.fight, view.fight.question
    dark = Seat(fight, caller).kept_in_the_dark
    facts = {
        "format": FORMAT,
        "system": fight.system,
        "title": fight.title,
        "rules": msgspec.structs.asdict(fight.rules),
        "round": fight.round,
        "turn": fight.turn_name(fight.turn),
        "question": question
        and {"kind": question.kind, "fighter": question.fighter, "choices": question.choices},
        "waiting": view.waiting,
        "fighters": [
            _fighter(fight, fighter, dark and not fight.players(fighter))
            for fighter in fight.fighters.values()
        ],
    }
    return facts if dark else facts | {"state": msgspec.to_builtins(fight, str_keys=True)}


def _fighter(fight: Fight, fighter: Fighter, veiled: bool) -> dict[str, object]:
    seen = {
        "name": fighter.name,
        "side": fighter.side,
        "area": fighter.area,
        "status": fighter.status,
        "acted": fighter.acted,
        "holding": fighter.holding,
        "engaged": [other.name for other in fight.engaged_with(fighter)],
        "conditions": list(fighter.conditions),
        "master": fighter.master and fight.fighters[fighter.master].name,
        "weapon": fighter.sheet.weapon,
    }
    facts = SYSTEMS[fight.system].facts(fight, fighter)
    if veiled:
        return seen | {key: facts[key] for key in _NO_SECRET if key in facts}
    return seen | {"ac": fighter.ac} | facts | fighter.stats


async def for_gm(database: Database, channel_id: int) -> dict[str, Any] | None:
    caller = Caller(0, 0, channel_id, manages_server=True)
    try:
        return document(await look(database, caller), caller)
    except NoFight:
        return None


class _Export(Struct):
    format: Literal[1]
    state: Fight
    fighters: object = None


def read(data: bytes) -> tuple[Fight, bool]:
    """The fight in a file that someone may have edited, and whether its facts agree with it."""
    try:
        exported = msgspec.json.decode(spreadsheets.decode(data), type=_Export)
    except msgspec.MsgspecError as error:
        raise Refusal(
            f"That is not a whole exported fight: {error}. Use /fight export, as a GM if the "
            "fight has secrets."
        ) from None
    fight = exported.state
    if problem := _inconsistency(fight):
        raise Refusal(f"That fight cannot be played: {problem}. Export it again.")
    for fighter in fight.fighters.values():
        row = to_row(fighter)
        for option in ("hd", "hp", "wounds", "resilience", "arts"):
            read_option(option, row[option])
        fighter.bear(fighter.harm)
    return fight, exported.fighters == [_fighter(fight, f, False) for f in fight.fighters.values()]


def _inconsistency(fight: Fight) -> str | None:
    if fight.system not in SYSTEMS:
        return f"there is no system called {fight.system}"
    if fight.round and not 0 <= fight.place < len(fight.order):
        return "its turn is not in its order of turns"
    for key, fighter in fight.fighters.items():
        named = [*fighter.engaged, fighter.master or key]
        if key != fighter.id or any(other not in fight.fighters for other in named):
            return f"{fighter.name} refers to a fighter who is not there"
        if any(key not in fight.fighters[other].engaged for other in fighter.engaged):
            return f"{fighter.name} is engaged with someone who is not engaged with them"
        if fighter.sheet.weapon not in fighter.sheet.arsenal:
            return f"{fighter.name} holds a weapon that they do not have"
    return None
