"""Writes a fight as a JSON file of readable facts and its state, and reads such a file back."""

from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.importers import exported, to_row
from bot.importers.files.text import decode
from bot.refusal import Refusal
from bot.rules.effects.abilities import uses_left
from bot.rules.exploring.state import Wandering
from bot.rules.fight import Fight, Fighter, inconsistency
from bot.rules.harm import harm_model_of
from bot.rules.secrets import is_known
from bot.rules.sheets.options import read_option
from bot.services.caller import Caller
from bot.services.formats.documents import UNREADABLE
from bot.services.formats.upgrades import FORMAT, upgraded
from bot.services.party import parties
from bot.services.party.session import NoParty
from bot.services.session.access import Access
from bot.services.session.base import View
from bot.services.session.sessions import NoFight, look
from bot.storage.database import Database

_NO_SECRET = ("stance", "recovering")


def document(view: View, caller: Caller) -> dict[str, Any]:
    fight, question, access = view.fight, view.fight.question, Access(view.fight, caller)
    rules = {**fight.rules.spelled, "remind": fight.rules.remind, "timeout": fight.rules.timeout}
    facts = {
        "format": FORMAT,
        "system": fight.system,
        "title": fight.title,
        "rules": rules,
        "round": fight.round,
        "turn": fight.turn_name(fight.turn),
        "question": question
        and {"kind": question.kind, "fighter": question.fighter, "choices": question.choices},
        "waiting": view.waiting + (view.unseen if access.is_gm else 0),
        "fighters": fighters(fight, access.hidden, dark=access.secrets_apply),
    }
    if access.secrets_apply:
        return facts
    state = fight if access.is_gm else _for_players(fight)
    return facts | {"state": msgspec.to_builtins(state, str_keys=True)}


def _for_players(fight: Fight) -> Fight:
    """Return a copy of the fight without its hidden fighters or the GM's notes on NPCs."""
    state = fight.copy()
    if state.pending and "hidden" in state.pending.rewind:
        state.pending = None
    state.hidden, state.last_id = {}, max(state.fighters, default=0)
    state.delve = replace(state.delve, wandering=Wandering())
    for fighter in state.fighters.values():
        fighter.master = fighter.master if state.master_of(fighter) else None
        if not state.players(fighter):
            fighter.sheet.notes = ""
    return state


def fighters(fight: Fight, hidden: list[Fighter], *, dark: bool = False) -> list[dict[str, object]]:
    everyone = sorted([*fight.fighters.values(), *hidden], key=lambda it: it.id)
    return [_fighter(fight, it, dark and not is_known(fight, it)) for it in everyone]


def _fighter(fight: Fight, fighter: Fighter, veiled: bool) -> dict[str, object]:
    master, hidden = fight.master_of(fighter), fighter.id in fight.hidden
    master = master or (fight.hidden.get(fighter.master or 0) if hidden else None)
    seen = {
        "name": fighter.name,
        "system": fight.system_of(fighter),
        "side": fighter.side,
        "area": fighter.area,
        "status": fighter.status,
        "hidden": hidden,
        "acted": fighter.acted,
        "holding": fighter.holding,
        "engaged": [other.name for other in fight.engaged_with(fighter)],
        "conditions": list(fighter.conditions),
        "master": master and master.name,
        "weapon": fighter.sheet.weapon,
    }
    facts = harm_model_of(fight, fighter).facts(fight, fighter)
    if veiled:
        return seen | {key: facts[key] for key in _NO_SECRET if key in facts}
    abilities = fighter.sheet.abilities
    uses = {it.name: uses_left(fighter, it) for it in abilities if it.uses is not None}
    held = {"ac": fighter.ac, "abilities": [it.name for it in abilities], "uses": uses}
    return seen | exported(fighter) | held | facts | fighter.stats


async def for_gm(database: Database, channel_id: int) -> dict[str, Any] | None:
    caller = Caller(0, 0, channel_id, manages_server=True)
    try:
        return document(await look(database, caller, with_wealth=True), caller)
    except NoFight:
        return None


async def party_for_gm(
    database: Database, channel_id: int, parent_id: int | None
) -> dict[str, Any] | None:
    caller = Caller(0, 0, channel_id, manages_server=True, parent_id=parent_id)
    try:
        view = (await parties.show(database, caller)).view
    except NoParty:
        return None
    facts = document(view, caller)
    shown = ("system", "question", "waiting", "fighters")
    delve = {"turns": view.fight.delve.turns, "light": view.fight.delve.light}
    pack = view.fight.pack
    goods = {"gp": pack.gp, "sp": pack.sp, "cp": pack.cp, "gear": pack.gear.splitlines()}
    return {"name": view.fight.title, **{key: facts[key] for key in shown}, **delve, **goods}


class _Export(Struct, tag_field="format", tag=FORMAT):
    state: Fight
    fighters: list[dict[str, object]] = []


def read(data: bytes) -> tuple[Fight, bool]:
    """Read an exported fight, which someone may have edited.

    Also return whether the file's readable facts still agree with its state.
    """
    try:
        plain = upgraded(msgspec.json.decode(decode(data)[0], type=dict[str, Any]))
        file = msgspec.convert(plain, _Export, str_keys=True)
    except UNREADABLE as error:
        raise Refusal(
            f"That is not a whole exported fight: {error}. Use /fight export, as a GM if the "
            "fight has secrets."
        ) from None
    fight = file.state
    if problem := inconsistency(fight):
        raise Refusal(f"That fight cannot be played: {problem}. Export it again.")
    for fighter in fight.fighters.values():
        row = to_row(fighter)
        for option in ("hd", "hp", "wounds", "resilience", "arts"):
            read_option(option, row[option])
        fighter.bear(fighter.harm)
    # An older file has fewer keys, so only the keys that it has are compared.
    facts = fighters(fight, list(fight.hidden.values()))
    pairs = zip(file.fighters, facts, strict=False)
    agree = all(ours | theirs == ours for theirs, ours in pairs)
    return fight, agree and len(facts) == len(file.fighters)
