"""Find what advice is asked about, and carry the advice out.

A button works only while the fight is still as it was when the advice was given.
"""

from contextlib import suppress

from msgspec import UNSET, Struct, to_builtins
from msgspec.structs import replace

from bot.dice import DiceSource
from bot.importers import stock
from bot.odds import opposition
from bot.odds.opposition import Opposition
from bot.refusal import Refusal
from bot.rules.fight import Fight, Fighter
from bot.rules.sheets.names import UnknownName, fold, listed, matching, near_misses, tidy
from bot.rules.tactics.legal import legal_moves
from bot.services.advice.fingerprints import fingerprint
from bot.services.caller import Caller
from bot.services.library import saved_sheets
from bot.services.party import parties
from bot.services.party.session import NoParty
from bot.services.session import commands, play
from bot.services.session.access import Access
from bot.services.session.base import Report
from bot.services.session.sessions import NoFight, look, open_session
from bot.storage.database import Connection, Database
from bot.storage.queries import sheets

_MOVED_ON = "Things have moved on since that advice, so nothing changed. Ask for it again."


class Scene(Struct):
    """The caller is allowed to see the odds of this fight."""

    access: Access
    fight_id: int
    """This is 0 for a party that is not yet in a fight."""

    @property
    def fight(self) -> Fight:
        return self.access.fight


def stamp(fight: Fight, *more: object) -> str:
    """Return a fingerprint that changes whenever anything visible in the fight changes.

    Hidden fighters are left out. Otherwise a button that stops working would give them away.
    """
    seen = replace(fight, hidden={}, last_id=0, pending=None)
    # Buttons that are already posted must keep their stamps. Those were made without the pack, and
    # with under 16 house rules. From 16 fields on, a struct is encoded with a longer header.
    seen = replace(seen, pack=UNSET, rules=to_builtins(fight.rules))
    return fingerprint(seen, fight.question, *more)


async def scene(database: Database, caller: Caller) -> Scene:
    view = await look(database, caller)
    return _allowed(Scene(Access(view.fight, caller), view.id))


async def scene_or_party(database: Database, caller: Caller) -> Scene:
    try:
        return await scene(database, caller)
    except NoFight:
        pass
    try:
        return _allowed(Scene(Access(await parties.as_fight(database, caller), caller), 0))
    except NoParty:
        raise Refusal(
            "This channel has no fight and no party to weigh them against. Use /fight start and "
            "/join, or /party create."
        ) from None


def _allowed(scene: Scene) -> Scene:
    if scene.access.secrets_apply:
        raise Refusal("Odds would give away this fight's secrets, so only a GM can see them.")
    return scene


def onlooker(access: Access) -> Access:
    """Let the caller name any fighter whom they can see. Asking for odds changes nothing."""
    free = Access(access.fight if access.is_gm else replace(access.fight, hidden={}), access.caller)
    free.is_gm = True
    return free


def advised(access: Access, by: str | None) -> Fighter:
    """Return the fighter to advise. While a question is open, that is whoever must answer it."""
    named = access.one(by) if by else None
    if question := access.fight.question:
        return access.fight.named(question.fighter)
    fighter = named or access.own(None)
    if fighter.id in access.fight.hidden:
        raise Refusal(f"{fighter.name} is hidden, and so left out of odds. /fight reveal first.")
    return fighter


async def make_move(
    database: Database, dice: DiceSource, caller: Caller, made_at: str, by: int, move: str
) -> Report:
    """Make the advised move for the fighter whose id is `by`.

    `made_at` is the fight's stamp when the advice was given, and `move` is the fingerprint of one
    of that fighter's legal moves.
    """
    async with open_session(database, caller) as session:
        fight = session.record.fight
        if stamp(fight) == made_at:
            for action in legal_moves(fight, session.access.require_runs(fight.fighters[by])):
                if fingerprint(action) == move:
                    return await commands.submit(session, dice, action)
        raise Refusal(_MOVED_ON)


async def foes_called(database: Database, scene: Scene, typed: str) -> Opposition:
    async with database.read() as connection:
        return await _foes(connection, scene.fight, scene.access.caller, typed)


async def _foes(connection: Connection, fight: Fight, caller: Caller, typed: str) -> Opposition:
    """Find the foes that `typed` names, in the fight, in the bestiary or in the stock.

    A whole name wins over a part of a name. After that, the fight wins over the bestiary.
    """
    library, folded = saved_sheets.bestiary(caller), fold(tidy(typed))
    if folded in map(opposition.stem_of, fight.names):
        return opposition.of_group(fight, typed)
    if row := await sheets.called(connection, library, folded):
        return opposition.of_entry(fight, saved_sheets.character_of(row))
    if monster := stock.called(typed, fight.system):
        return opposition.of_entry(fight, monster)
    try:
        return opposition.of_group(fight, typed)
    except UnknownName:
        rows = {row.folded_name: row for row in await sheets.in_library(connection, library)}
    if len(meant := matching(folded, list(rows))) == 1:
        return opposition.of_entry(fight, saved_sheets.character_of(rows[meant[0]]))
    similar = meant[:8] or near_misses(typed, [*rows])
    near = [saved_sheets.character_of(rows[name]).name for name in similar]
    near = near or [label for label in stock.labels() if fold(_without_source(label)) == folded]
    advice = f"Did you mean {listed(near, 'or')}?" if near else "/bestiary save makes an entry."
    raise Refusal(f"“{tidy(typed)[:40]}” is no group here and no entry in your bestiary. {advice}")


def _without_source(label: str) -> str:
    """Return `Ogre` for `Ogre (stock)`."""
    return label.rpartition(" (")[0]


def foes_stamp(fight: Fight, foes: Opposition) -> str:
    return stamp(fight, foes.recruit)


def foes_key(foes: Opposition) -> str:
    return fingerprint(fold(foes.name))


async def bring_to(
    database: Database, dice: DiceSource, caller: Caller, made_at: str, key: str, count: int
) -> Report:
    """Add or remove foes, so that there are `count` of them."""
    async with open_session(database, caller) as session:
        session.access.require_gm("add or remove NPCs")
        fight = session.record.fight
        foes = await _unchanged_foes(session.connection, fight, caller, made_at, key)
        if (change := foes.change(count)) is None:
            raise Refusal(_MOVED_ON)
        return await commands.submit(session, dice, change)


async def start_with(
    database: Database, dice: DiceSource, caller: Caller, made_at: str, key: str, count: int
) -> list[Report]:
    """Start the party's fight, and add the foes to it."""
    party = await scene_or_party(database, caller)
    if party.fight_id:
        raise Refusal(_MOVED_ON)
    async with database.read() as connection:
        change = (await _unchanged_foes(connection, party.fight, caller, made_at, key)).change(
            count
        )
    assert change
    started = await parties.start_fight(database, dice, caller, party.fight.system, None, {})
    at_fight = replace(caller, fight_id=started.view.id, receipt=None)
    return [started, await play.act(database, dice, at_fight, lambda access: change)]


async def _unchanged_foes(
    connection: Connection, fight: Fight, caller: Caller, made_at: str, key: str
) -> Opposition:
    """Find the foes whose name has the fingerprint `key`. Refuse if they or the fight changed."""
    saved = await sheets.in_library(connection, saved_sheets.bestiary(caller))
    names = [*map(opposition.stem_of, fight.names), *(row.folded_name for row in saved)]
    meant = {name for name in names if fingerprint(name) == key}
    meant |= {label for label in stock.labels() if fingerprint(fold(_without_source(label))) == key}
    for typed in sorted(meant):
        with suppress(Refusal):
            foes = await _foes(connection, fight, caller, typed)
            if foes_stamp(fight, foes) == made_at:
                return foes
    raise Refusal(_MOVED_ON)
