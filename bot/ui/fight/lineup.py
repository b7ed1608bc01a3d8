"""The fighters' lines on the tracker: short for the table, or in full with their numbers."""

from collections.abc import Callable, Hashable

from msgspec import Struct

from bot.rules.fight import IN_PLAY, Fight, Fighter
from bot.rules.sheets.ability import Condition
from bot.rules.sheets.names import split_number
from bot.ui.fight.states import BROKEN, WHOLE, State, debilities, state
from bot.ui.kit.folding import folded, gathered, group_name
from bot.ui.kit.text import bold, counted, escape, names
from bot.ui.narration import Voice
from bot.ui.narration.effects import effects_of

_LISTED = 8
_ACTED, _ENGAGED = "✓", "⚔️"
_WORST_LAST = "🟢🟡🟠"


class _Seen(Struct):
    fighter: Fighter
    now: State
    notes: list[str]
    points: bool
    """Their hit points are in sight, and all that their state says."""


def lineup(fight: Fight, voice: Voice, *, full: bool) -> list[tuple[str, str]]:
    """Each line with its heading. Only what a line shows decides who shares it."""
    pcs = gathered((it for it in fight.fighters.values() if it.owner is not None), _side)
    npcs = gathered((it for it in fight.fighters.values() if it.owner is None), _side)
    sections = [(escape(side), members) for side, members in pcs.items()]
    for side in sorted(npcs, key=lambda it: it not in list(pcs)[-1:]):
        sections.append((escape(side), npcs[side]))
    if voice.for_gm:
        hidden = gathered(fight.hidden.values(), _side)
        sections += [(f"🙈 {escape(side)}, hidden", members) for side, members in hidden.items()]
    areas = {it.area for _, members in sections for it in members if it.status in IN_PLAY}
    placed = len(areas) > 1 or (full and bool(fight.areas))
    return [
        (heading, line)
        for heading, members in sections
        for line in _lines([_see(fight, it, voice, full, placed) for it in members], _kind(full))
    ]


def _side(fighter: Fighter) -> str:
    return fighter.side


def _see(fight: Fight, fighter: Fighter, voice: Voice, full: bool, placed: bool) -> _Seen:
    """With `placed`, it matters who is where."""
    veiled = voice.veils(fighter.name)
    now = state(fight, fighter, veiled)
    if fighter.status not in IN_PLAY:
        return _Seen(fighter, now, ["/heal gets them up"] * (fighter.owner is not None), False)
    notes = _situation(fight, fighter, veiled, placed)
    if full:
        notes = _in_full(fight, fighter, now) + notes
    else:
        notes = _at_a_glance(fight, fighter, veiled) + notes
    return _Seen(fighter, now, notes, now.words == f"{fighter.hp}/{fighter.sheet.hp} hp")


def _kind(full: bool) -> Callable[[_Seen], Hashable]:
    def kind(it: _Seen) -> Hashable:
        if it.fighter.owner is not None:
            return it.fighter.id
        if it.fighter.status not in IN_PLAY:
            return "fallen"
        words = bool(it.fighter.harm.hp) if it.points and not full else it.now.words
        return words, *it.notes

    return kind


def _lines(members: list[_Seen], kind: Callable[[_Seen], Hashable]) -> list[str]:
    lines: list[str] = []
    for group in gathered(members, lambda it: group_name(it.fighter.name)).values():
        group.sort(key=lambda it: split_number(it.fighter.name)[1])
        kinds = gathered(group, kind)
        fallen = kinds.pop("fallen", [])
        lines += map(_line, kinds.values())
        if fates := gathered(fallen, lambda it: it.fighter.status).values():
            lines.append(" · ".join(map(_line, fates)))
    return lines


def _line(alike: list[_Seen]) -> str:
    first = alike[0]
    mark, words = first.now.mark, first.now.words
    if any(it.now.words != words for it in alike):
        mark = max((it.now.mark for it in alike), key=_WORST_LAST.index)
        words = _hit_points([it.fighter for it in alike])
    who = folded(it.fighter.name for it in alike)
    # Without it, the numbers of a group would run into its hit points.
    gap = " · " if who[-1].isdecimal() and words[0].isdecimal() else " "
    notes = (
        f" {note}" if note.startswith((_ACTED, _ENGAGED)) else f" · {note}" for note in first.notes
    )
    return f"{mark} **{who}**{gap}{words}{''.join(notes)}"


def _hit_points(group: list[Fighter]) -> str:
    left, most = [it.hp for it in group], {it.sheet.hp for it in group}
    shown = ", ".join(map(str, left))
    if len(left) > _LISTED:
        shown = f"{min(left)} to {max(left)}" if min(left) < max(left) else str(left[0])
    return f"{shown} of {most.pop()} hp" if len(most) == 1 else f"{shown} hp"


def _at_a_glance(fight: Fight, fighter: Fighter, veiled: bool) -> list[str]:
    """An engagement stands once, on the PC's line."""
    notes = []
    if fight.system_of(fighter) == "armor" and fighter.status == "up" and not veiled:
        harm = fighter.harm
        dice = WHOLE * fighter.unbroken_dice + BROKEN * (harm.shield + harm.armor + harm.resilience)
        notes += [dice] * bool(dice) + debilities(fighter)
    if fighter.owner is not None and fighter.acted and fight.round and not fight.ended:
        notes.append(_ACTED)
    if fighter.owner is not None and fighter.engaged:
        notes.append(f"{_ENGAGED} {folded((it.name for it in fight.engaged_with(fighter)), 4)}")
    return notes


def _in_full(fight: Fight, fighter: Fighter, now: State) -> list[str]:
    notes = [*now.numbers, escape(fighter.sheet.weapon)]
    if fighter.engaged:
        notes.append(f"engaged with {folded((it.name for it in fight.engaged_with(fighter)), 4)}")
    return notes + ["acted"] * bool(fighter.acted and fight.round)


def _situation(fight: Fight, fighter: Fighter, veiled: bool, placed: bool) -> list[str]:
    notes = []
    if fighter.dropped:
        notes.append(f"dropped {names(fighter.dropped, 3)}")
    if broken := fighter.harm.weapons + ["shield"] * (
        fighter.harm.shield and fight.system_of(fighter) != "armor"
    ):
        notes.append(f"broken {names(broken, 3)}")
    if master := fight.master_of(fighter):
        notes.append(f"minion of {escape(master.name)}")
    if placed or fighter.holding:
        notes.append(f"{'holding' if fighter.holding else 'in'} {escape(fighter.area)}")
    if fighter.executing:
        notes.append(f"**executing** {escape(fight.fighters[fighter.executing.target].name)}")
    return notes + [_condition(name, it, veiled) for name, it in fighter.conditions.items()]


def _condition(name: str, condition: Condition, veiled: bool) -> str:
    words = effects_of(condition, veiled)
    words += [counted(condition.rounds, "round")] if condition.rounds else []
    words += [counted(condition.turns, "turn")] if condition.turns else []
    words += ["ends this turn"] * (condition.turns == 0)
    return bold(name) + (f" ({', '.join(words)})" if words else "")
