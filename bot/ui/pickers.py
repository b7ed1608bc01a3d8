"""Play without typing: whom to attack, with whom, and the form for joining."""

import zlib

from bot.refusal import Refusal
from bot.rules.attacks.orders import reaches
from bot.rules.fight import Fight, Fighter
from bot.rules.sheets.names import LONGEST_NAME, split_number
from bot.services.seat import Seat
from bot.ui.message import Button, Field, Form, Message, Select, address, rows_of
from bot.ui.narration import Voice
from bot.ui.narration.voice import a
from bot.ui.states import state
from bot.ui.text import bold, clip, escape

_BUTTONS, _SELECT = 10, 25

_FIELDS = {
    "stagger": [
        Field("class", "Class", "fighter, cleric, thief or magic-user"),
        Field("ac", "Armor class", "12"),
        Field("arts", "Sword-Breaker King techniques known", "0 to 5"),
    ],
    "hp": [
        Field("hp", "Hit points", "8"),
        Field("ac", "Armor class", "12"),
        Field("arts", "Sword-Breaker King techniques known", "0 to 5"),
    ],
    "armor": [
        Field("armor", "Armor", "none, light, heavy or trollskin"),
        Field("shield", "Shield", "yes or no"),
        Field("str", "STR modifier", "0"),
    ],
}


def token(fighter: Fighter) -> str:
    """A fighter in an address. An undo frees an id for someone else, so the name counts too."""
    return f"{fighter.id}x{zlib.crc32(fighter.name.encode()):x}"


def join_form(fight: Fight, fight_id: int, member: str) -> Form:
    name = Field("name", "Name", "Your fighter's name", clip(member, LONGEST_NAME), required=True)
    fields = [name, Field("weapon", "Weapon", "sword"), *_FIELDS.get(fight.system, ())]
    return Form("Join the fight", address("joined", fight_id), fields)


def brief(seat: Seat, fighter: Fighter, actor: Fighter | None = None) -> str:
    """Plain text that only this seat sees."""
    veiled = Voice(seat.fight, for_gm=seat.is_gm).veils(fighter.name)
    notes = [state(seat.fight, fighter, veiled).words]
    if actor and fighter.id in actor.engaged:
        notes.append("engaged")
    elif seat.fight.areas and (not actor or actor.area != fighter.area):
        notes.append(f"in {fighter.area}")
    return " · ".join(notes)


def likely_targets(fight: Fight, actor: Fighter | None) -> list[Fighter]:
    """Standing foes first: those engaged, then those in reach."""

    def rank(other: Fighter) -> tuple[bool, ...]:
        if actor is None:
            return (other.status != "up",)
        foe, engaged = other.side != actor.side, other.id in actor.engaged
        return other.status != "up", not foe, not engaged, not reaches(actor, other)

    return sorted((f for f in fight.fighters.values() if f is not actor), key=rank)


def group_of(attackers: list[Fighter], leader: Fighter) -> list[Fighter]:
    stem, number = split_number(leader.name)
    return [f for f in attackers if number and split_number(f.name)[0] == stem] or [leader]


def attack_picker(seat: Seat, fight_id: int, chosen: str | None = None) -> Message:
    """`chosen` is a fighter's token, with a + for their whole group."""
    fight = seat.fight
    able = seat.likeliest(lambda fighter: fighter.status == "up")
    if not able:
        raise Refusal("You have no fighter who is up. Press Join, or ask an ally to /heal yours.")
    chosen = chosen or token(able[0])
    actor = next((f for f in able if token(f) == chosen.rstrip("+")), able[0])
    group = group_of(able, actor) if chosen.endswith("+") else [actor]
    chosen = f"{token(actor)}{'+' * (len(group) > 1)}"
    foes = [f for f in likely_targets(fight, actor) if f.status == "up" and f.side != actor.side]
    near = [foe for foe in foes if any(reaches(attacker, foe) for attacker in group)]
    if not near and len(able) == 1:
        where = f"Use /move area:{foes[0].area} first." if foes else "The GM can /fight end."
        raise Refusal(f"No foe of {actor.name} is up and within reach. {where}")
    who = bold(actor.name) + (f" and {len(group) - 1} more attack" if group[1:] else " attacks")
    lines = [f"{who} with {a(actor.sheet.weapon)}. {'Whom?' if near else 'No foe is in reach.'}"]
    here = (fight_id, fight.moment, chosen)
    first, rest = near[:_BUTTONS], _one_of_each_first(near[_BUTTONS:])[:_SELECT]
    lines += [f"-# {bold(foe.name)} {escape(brief(seat, foe, actor))}" for foe in first]
    rows = rows_of([Button(f.name, address("attack", *here, token(f)), "danger") for f in first])
    if rest:
        options = [(foe.name, token(foe), brief(seat, foe, actor)) for foe in rest]
        rows.append(Select("Another target", address("attack", *here), [*options]))
    if len(able) > 1:
        rows.append(Select("Attack with someone else", address("aim", fight_id), _attackers(able)))
    if len(near) > _BUTTONS + _SELECT or len(able) > _SELECT // 2:
        lines.insert(1, "For anyone who is not listed, use /attack.")
    return Message(clip("\n".join(lines), 2000), rows=rows, private=True)


def _attackers(able: list[Fighter]) -> list[tuple[str, str, str | None]]:
    groups: list[tuple[str, str, str | None]] = [
        (f"All {len(group)}: {split_number(fighter.name)[0]}", f"{token(fighter)}+", None)
        for fighter in able
        if len(group := group_of(able, fighter)) > 1 and group[0] is fighter
    ]
    singly = ((it.name, token(it), None) for it in _one_of_each_first(able))
    return [*groups, *singly][:_SELECT]


def _one_of_each_first(fighters: list[Fighter]) -> list[Fighter]:
    """So that a crowd does not push its chief off a short list."""
    firsts = {split_number(it.name)[0]: it.id for it in reversed(fighters)}.values()
    return sorted(fighters, key=lambda it: it.id not in firsts) if fighters[_SELECT:] else fighters


def breath_picker(fight: Fight, fight_id: int, winded: list[Fighter]) -> Message:
    buttons = [Button(f.name, address("breath", fight_id, fight.moment, token(f))) for f in winded]
    return Message("Who catches breath?", rows=rows_of(buttons[:25]), private=True)
