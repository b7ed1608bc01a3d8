"""The fighters' lines on the tracker, either short or in full with their numbers."""

from collections.abc import Callable, Hashable

from msgspec import Struct

from bot.rules.fight import IN_PLAY, Fight, Fighter
from bot.rules.sheets.ability import Condition
from bot.rules.sheets.names import split_number
from bot.ui.fight.states import BROKEN, STONE, WHOLE, State, debilities, state
from bot.ui.kit.folding import folded, gathered, group_name
from bot.ui.kit.text import bold, counted, escape, names, plain
from bot.ui.narration import Voice
from bot.ui.narration.effects import effects_of

_LISTED = 8
_PC_LINE = 38
_ACTED, _ENGAGED = "✓", "⚔️"
_WORST_LAST = f"🟢🟡🟠{STONE}"


class _Shown(Struct):
    """What the tracker shows about one fighter."""

    fighter: Fighter
    now: State
    notes: list[str]
    points: bool
    """Whether the state consists only of hit points that the reader may see."""


def lineup(fight: Fight, voice: Voice, *, full: bool) -> list[tuple[str, str]]:
    """Return each line together with its heading.

    NPCs share a line when they look the same to the reader, so the grouping gives no secret away.
    """
    pcs = gathered(
        (fighter for fighter in fight.fighters.values() if fighter.owner is not None), _side
    )
    npcs = gathered(
        (fighter for fighter in fight.fighters.values() if fighter.owner is None), _side
    )
    sections = [(escape(side), members) for side, members in pcs.items()]
    # NPCs on the side of the last PCs come first, so that the two share a heading.
    for side in sorted(npcs, key=lambda name: name not in list(pcs)[-1:]):
        sections.append((escape(side), npcs[side]))
    if voice.for_gm:
        hidden = gathered(fight.hidden.values(), _side)
        sections += [(f"🙈 {escape(side)}, hidden", members) for side, members in hidden.items()]
    areas = {
        fighter.area for _, members in sections for fighter in members if fighter.status in IN_PLAY
    }
    placed = len(areas) > 1 or (full and bool(fight.areas))
    return [
        (heading, line)
        for heading, members in sections
        for line in _lines(
            [_show(fight, fighter, voice, full, placed) for fighter in members], _line_key(full)
        )
    ]


def _side(fighter: Fighter) -> str:
    return fighter.side


def _show(fight: Fight, fighter: Fighter, voice: Voice, full: bool, placed: bool) -> _Shown:
    """Work out what to show about a fighter. `placed` says whether to name the area."""
    veiled = voice.veils(fighter.name)
    now = state(fight, fighter, veiled)
    if fighter.status not in IN_PLAY:
        hint = [] if fighter.owner is None or fighter.sheet.dead else ["/heal gets them up"]
        return _Shown(fighter, now, hint, False)
    points = now.words == f"{fighter.hp}/{fighter.sheet.hp} hp"
    notes = _situation(fight, fighter, placed)
    conditions = [_condition(*held, veiled, voice) for held in fighter.conditions.items()]
    if full:
        return _Shown(fighter, now, _in_full(fight, fighter, now) + notes + conditions, points)
    glance = _at_a_glance(fight, fighter, veiled)
    if fighter.owner is None:
        return _Shown(fighter, now, glance + notes + conditions, points)
    # A PC's line should fit a phone. **More** has whatever is left out to achieve that.
    by_name, by_number = _engagement(fight, fighter)
    labels = [bold(name) for name in fighter.conditions]
    for ending in (
        by_name + notes + conditions,
        by_number + notes + conditions,
        by_number + notes + labels,
        notes + labels if labels else by_number + notes,
    ):
        shown = _Shown(fighter, now, glance + ending, points)
        if len(plain(_line([shown]))) <= _PC_LINE:
            break
    return shown


def _engagement(fight: Fight, fighter: Fighter) -> tuple[list[str], list[str]]:
    """Return the note on whom a PC is engaged with, by name and then only by number."""
    foes = [other.name for other in fight.engaged_with(fighter)]
    if not foes:
        return [], []
    return [f"{_ENGAGED} {folded(foes, 4)}"], [f"{_ENGAGED}×{len(foes)}"]


def _line_key(full: bool) -> Callable[[_Shown], Hashable]:
    """Make a function whose result is equal for the fighters who can share a line."""

    def kind(shown: _Shown) -> Hashable:
        if shown.fighter.owner is not None:
            return shown.fighter.id
        if shown.fighter.status not in IN_PLAY:
            return "fallen"
        words = bool(shown.fighter.harm.hp) if shown.points and not full else shown.now.words
        return words, *shown.notes

    return kind


def _lines(members: list[_Shown], kind: Callable[[_Shown], Hashable]) -> list[str]:
    lines: list[str] = []
    for group in gathered(members, lambda shown: group_name(shown.fighter.name)).values():
        group.sort(key=lambda shown: split_number(shown.fighter.name)[1])
        kinds = gathered(group, kind)
        fallen = kinds.pop("fallen", [])
        lines += map(_line, kinds.values())
        if fates := gathered(fallen, lambda shown: shown.now.words).values():
            lines.append(" · ".join(map(_line, fates)))
    return lines


def _line(alike: list[_Shown]) -> str:
    first = alike[0]
    mark, words = first.now.mark, first.now.words
    if any(shown.now.words != words for shown in alike):
        mark = max((shown.now.mark for shown in alike), key=_WORST_LAST.index)
        words = _hit_points([shown.fighter for shown in alike])
    who = folded(shown.fighter.name for shown in alike)
    # The dot keeps a group's numbers apart from its hit points.
    gap = " · " if who[-1].isdecimal() and words[0].isdecimal() else " "
    notes = (
        f" {note}" if note.startswith((_ACTED, _ENGAGED)) else f" · {note}" for note in first.notes
    )
    return f"{mark} **{who}**{gap}{words}{''.join(notes)}"


def _hit_points(group: list[Fighter]) -> str:
    left, most = [fighter.hp for fighter in group], {fighter.sheet.hp for fighter in group}
    shown = ", ".join(map(str, left))
    if len(left) > _LISTED:
        shown = f"{min(left)} to {max(left)}" if min(left) < max(left) else str(left[0])
    return f"{shown} of {most.pop()} hp" if len(most) == 1 else f"{shown} hp"


def _at_a_glance(fight: Fight, fighter: Fighter, veiled: bool) -> list[str]:
    """List the notes for a short line."""
    notes: list[str] = []
    if fight.system_of(fighter) == "armor" and fighter.status == "up" and not veiled:
        harm = fighter.harm
        dice = WHOLE * fighter.unbroken_dice + BROKEN * (harm.shield + harm.armor + harm.resilience)
        notes += filter(None, [dice, *debilities(fighter)])
    if fighter.owner is not None and fighter.acted and fight.round and not fight.ended:
        notes.append(_ACTED)
    return notes


def _in_full(fight: Fight, fighter: Fighter, now: State) -> list[str]:
    notes = [*now.numbers, escape(fighter.sheet.weapon)]
    if fighter.engaged:
        notes.append(
            f"engaged with {folded((other.name for other in fight.engaged_with(fighter)), 4)}"
        )
    return [*notes, "acted"] if fighter.acted and fight.round else notes


def _situation(fight: Fight, fighter: Fighter, placed: bool) -> list[str]:
    """List the notes that both the short and the full line have."""
    notes = []
    if fighter.dropped:
        notes.append(f"dropped {names(fighter.dropped, 3)}")
    broken = list(fighter.harm.weapons)
    if fighter.harm.shield and fight.system_of(fighter) != "armor":
        broken.append("shield")
    if broken:
        notes.append(f"broken {names(broken, 3)}")
    if master := fight.master_of(fighter):
        notes.append(f"minion of {escape(master.name)}")
    if placed or fighter.holding:
        notes.append(f"{'holding' if fighter.holding else 'in'} {escape(fighter.area)}")
    if fighter.executing:
        notes.append(f"**executing** {escape(fight.fighters[fighter.executing.target].name)}")
    return notes


def _condition(name: str, condition: Condition, veiled: bool, voice: Voice) -> str:
    words = effects_of(condition, veiled, voice)
    words += [counted(condition.rounds, "round")] if condition.rounds else []
    words += [counted(condition.turns, "turn")] if condition.turns else []
    words += ["ends this turn"] if condition.turns == 0 else []
    return bold(name) + (f" ({', '.join(words)})" if words else "")
