"""Summarises many blows in a few lines, grouped by target. What happens to a PC is told in full.

Only the routine events of a blow are ever left out. Any other kind of event is told with its whole
blow, so a new feature needs no change here. Every number comes from `narrate`, so the summary
keeps the same secrets.
"""

from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from bot.rules import events as e
from bot.rules.events import Event
from bot.ui.kit.folding import folded, gathered
from bot.ui.kit.text import bold, escape, plain
from bot.ui.narration import Voice, narrate
from bot.ui.narration.voice import health

_FEW = 3
"""Up to this many NPC targets are described one by one, in the same way as PCs."""
_MOST_ROLLS, _MOST_GROUPS = 8, 12

_BETWEEN_BLOWS = (
    e.RoundBegan,
    e.TurnBegan,
    e.MoraleRolled,
    e.Decided,
    e.PassedOver,
    e.Caught,
    e.SelfPlayed,
    e.SpareFaces,
)
_ROUTINE = (
    *(e.Attacked, e.Swung, e.Struck, e.Suffered, e.Saved),
    *(e.DamageRolled, e.Wounding, e.Protected, e.Blocked, e.ArmorRolled),
    *(e.Damaged, e.Wounded, e.Staggered, e.Contested, e.Healed, e.Steadied),
    *(e.ConditionSet, e.Fell, e.Quit),
)
"""The events whose outcome `_fates` can tell for a crowd."""
_OF_MANY: dict[e.Remark, str] = {
    "out-of-turn": "⚠️ Acting out of turn: {}.",
    "acted-twice": "⚠️ Acting twice this round: {}.",
    "cannot-act": "⚠️ Acting against a condition: {}.",
    "out-of-reach": "Out of reach, and still to act: {}.",
    "no-target": "With no foe in reach: {}.",
}


class _Blow(Struct):
    target: str
    events: list[Event]


class _Stretch(Struct):
    """The events between two lines that must keep their place, such as the start of a turn."""

    opening: list[Event]
    asides: list[Event] = []
    blows: list[_Blow] = []
    follows_blow: bool = False
    """Whether the opening is a blow that caused the blows of this stretch."""


def count_blows(events: Sequence[Event]) -> int:
    return sum(len(stretch.blows) + stretch.follows_blow for stretch in _stretches(events))


def summarise(events: Sequence[Event], voice: Voice, pcs: Sequence[str]) -> str:
    lines: list[str] = []
    for stretch in _stretches(events):
        lines.append(_opening(stretch.opening, voice))
        lines += _asides(stretch.asides)
        by_target = gathered(stretch.blows, lambda blow: _concerned(blow, pcs))
        routine = [
            name
            for name, blows in by_target.items()
            if name not in pcs and all(_is_routine(blow, voice) for blow in blows)
        ]
        crowd = routine if routine[_FEW:] else []
        for name, blows in by_target.items():
            if name not in crowd:
                lines += _against(name, blows, voice)
            elif name == crowd[0]:
                together = [blow for member in crowd for blow in by_target[member]]
                lines += [*_strikes(together, stretch), *_fates(together, voice)]
    return "\n".join(filter(None, lines))


def _stretches(events: Sequence[Event]) -> list[_Stretch]:
    stretches, blow = [_Stretch([])], None
    # Turns that played themselves one after another are told as one.
    last: dict[type, Event] = {
        type(event): event for event in events if isinstance(event, e.RoundBegan | e.TurnBegan)
    }
    for event in events:
        stretch = stretches[-1]
        if last.get(type(event), event) is not event:
            blow = None
        elif isinstance(event, _BETWEEN_BLOWS) or (isinstance(event, e.Invoked) and event.ordered):
            stretches.append(_Stretch([event]))
            blow = None
        elif target := _begins(event, blow):
            if blow and _sets_off(blow, event):
                stretches.append(_Stretch(stretch.blows.pop().events, follows_blow=True))
            elif stretch.follows_blow and isinstance(event, e.Attacked | e.Swung):
                stretches.append(_Stretch([]))
            stretches[-1].blows.append(blow := _Blow(target, [event]))
        elif _is_aside(event):
            stretch.asides.append(event)
        elif blow:
            blow.events.append(event)
        elif not stretch.blows:
            stretch.opening.append(event)
        elif name := _subject(event):
            stretch.blows.append(blow := _Blow(name, [event]))
        else:
            stretches.append(_Stretch([event]))
    return stretches


def _sets_off(blow: _Blow, following: Event) -> bool:
    """Return whether a blow may have caused the next one, which must then be told after it."""
    if isinstance(following, e.Attacked | e.Swung):
        last = blow.events[-1]
        return isinstance(last, e.Invoked) and following.attacker == last.name
    is_attack = isinstance(blow.events[0], e.Attacked | e.Swung)
    return any(
        isinstance(event, e.Invoked) or (is_attack and not isinstance(event, _ROUTINE))
        for event in blow.events
    )


def _is_routine(blow: _Blow, voice: Voice) -> bool:
    return not narrate([event for event in blow.events if not isinstance(event, _ROUTINE)], voice)


def _begins(event: Event, blow: _Blow | None) -> str | None:
    """Return the target if this event begins a new blow, or None if it does not."""
    if isinstance(event, e.Attacked | e.Swung) or (isinstance(event, e.Struck) and not event.back):
        return event.target
    if isinstance(event, e.Suffered | e.Quit):
        return event.name
    if isinstance(event, e.Saved | e.Protected | e.Healed | e.Steadied) and (
        blow is None or blow.target != event.name
    ):
        return event.name
    return None


def _is_aside(event: Event) -> bool:
    return isinstance(event, e.Moved) or (
        isinstance(event, e.Remarked) and event.remark in _OF_MANY
    )


def _opening(events: list[Event], voice: Voice) -> str:
    match events:
        case [e.RoundBegan(round=number, order=order), *rest] if order[_MOST_ROLLS:]:
            return f"**Round {number}.** {_said(rest, voice)}".strip()
        case [e.Caught() as caught, *rest]:
            everyone = plain(folded(caught.names, _MOST_GROUPS))
            return _said([replace(caught, names=[everyone]), *rest], voice)
    return _said(events, voice)


def _said(events: Sequence[Event], voice: Voice) -> str:
    """Narrate events. A condition that several get or lose in a row is told once."""
    merged: list[Event] = []
    for event in events:
        before = merged[-1] if merged else None
        if (
            isinstance(event, e.ConditionSet)
            and isinstance(before, e.ConditionSet)
            and replace(event, name=before.name, more=before.more) == before
        ):
            merged[-1] = replace(before, more=[*before.more, event.name, *event.more])
        else:
            merged.append(event)
    return narrate(merged, voice).replace("\n\n", "\n")


def _asides(events: list[Event]) -> list[str]:
    moved = gathered(
        (event for event in events if isinstance(event, e.Moved)), lambda event: event.area
    )
    remarks = (event for event in events if isinstance(event, e.Remarked))
    lines = [
        _OF_MANY[remark].format(folded((event.name for event in alike), _MOST_GROUPS))
        for remark, alike in gathered(remarks, lambda event: event.remark).items()
    ]
    for area, movers in moved.items():
        lines.append(f"To {bold(area)}: {folded(event.name for event in movers)}.")
    return lines


def _subject(event: Event) -> str | None:
    return getattr(event, "name", None)


def _concerned(blow: _Blow, pcs: Sequence[str]) -> str:
    """Return the name under which a blow is told. If it harms a PC, that is the PC's name."""
    if blow.target in pcs:
        return blow.target
    return next((name for name in map(_subject, blow.events) if name and name in pcs), blow.target)


def _against(name: str, blows: list[_Blow], voice: Voice) -> list[str]:
    misses = [blow.events[0] for blow in blows if _is_plain_miss(blow)]
    rest = [blow for blow in blows if not _is_plain_miss(blow)]
    if not misses and not any(map(_attacker, rest)):
        return [_said(blow.events, voice).replace("\n", " ") for blow in rest]
    hitters = set(map(_attacker, rest))
    missers = [event.attacker for event in misses if isinstance(event, e.Attacked)]
    missers = [misser for misser in missers if misser not in hitters]
    missed = f" is missed by {folded(missers)}." if missers else ""
    lines = [f"🎯 {bold(name)}{missed}"]
    for alike, together in groupby(rest, lambda blow: _is_plain_hit(blow, name)):
        run = list(together)
        lines += [_summed(run, voice)] if alike else [_told(blow, name, voice) for blow in run]
    return lines


def _attacker(blow: _Blow) -> str | None:
    first = blow.events[0]
    return first.attacker if isinstance(first, e.Attacked | e.Struck) else None


def _is_plain_miss(blow: _Blow) -> bool:
    first = blow.events[0]
    return isinstance(first, e.Attacked) and not first.hit and not blow.events[1:]


def _is_plain_hit(blow: _Blow, name: str) -> bool:
    match blow.events:
        case [e.Attacked(), e.DamageRolled(), e.Damaged(name=hurt), *rest]:
            return hurt == blow.target == name and all(isinstance(event, e.Fell) for event in rest)
    return False


def _summed(hits: list[_Blow], voice: Voice) -> str:
    events = [event for hit in hits for event in hit.events]
    losses = [event for event in events if isinstance(event, e.Damaged)]
    total = replace(losses[-1], amount=sum(event.amount for event in losses))
    by = folded(event.attacker for event in events if isinstance(event, e.Attacked))
    times = f" {len(hits)} times" if len(set(map(_attacker, hits))) < len(hits) else ""
    return f"Hit{times} by {by}. {_said([total, *hits[-1].events[3:]], voice)}"


def _told(blow: _Blow, name: str, voice: Voice) -> str:
    first, *rest = blow.events
    if not (attacker := _attacker(blow)):
        return _said(blow.events, voice).replace("\n", " ")
    whom = f" {escape(blow.target)}" if blow.target != name else ""
    missed = isinstance(first, e.Attacked) and not first.hit
    opening = f"{escape(attacker)} {'misses' if missed else 'hits'}{whom}."
    return f"{opening} {_said(rest, voice)}".replace("\n", " ").strip()


def _strikes(blows: list[_Blow], stretch: _Stretch) -> list[str]:
    """Say who struck at a crowd, unless the opening of the stretch has said so."""
    if any(isinstance(event, e.Caught | e.Invoked) for event in stretch.opening):
        return []
    firsts = [blow.events[0] for blow in blows]
    strikes = [event for event in firsts if isinstance(event, e.Attacked | e.Swung | e.Struck)]
    targets = folded((event.target for event in strikes), _MOST_GROUPS)
    if not (attackers := {event.attacker: None for event in strikes if event.attacker}):
        return [f"A hit on {targets}."] if strikes else []
    verb = "hit" if all(isinstance(event, e.Struck) for event in strikes) else "attack"
    verb += "s" if len(attackers) == 1 else ""
    return [f"**{folded(attackers, _MOST_GROUPS)}** {verb} {targets}."]


def _fates(blows: list[_Blow], voice: Voice) -> list[str]:
    """Return lines that group many targets by how they ended up."""
    fates = {blow.target: "unharmed" for blow in blows}
    marks: dict[str, list[str]] = {}
    defences: dict[str, list[str]] = {}
    for event in (event for blow in blows for event in blow.events):
        if isinstance(event, e.ConditionSet):
            mark = f"{'no longer' if event.removed else 'now'} {escape(event.condition)}"
            marks.setdefault(mark, []).extend([event.name, *event.more])
        elif isinstance(event, e.ArmorRolled) and event.broke:
            defences.setdefault("armor breaks", []).append(event.name)
        elif isinstance(event, e.Protected):
            defences.setdefault(_protection(event, voice), []).append(event.name)
        elif isinstance(event, e.Saved):
            if fates.get(event.name, "unharmed") == "unharmed":
                fates[event.name] = "saved" if event.passed else "failed to save"
        elif (name := _subject(event)) and (fate := _fate(event)):
            fates[name] = fate
    marked = {name for names in (defences | marks).values() for name in names}
    listed = (name for name in fates if fates[name] != "unharmed" or name not in marked)
    outcomes = defences | gathered(listed, fates.__getitem__) | marks
    return [f"**{folded(names, _MOST_GROUPS)}**: {fate}." for fate, names in outcomes.items()]


def _protection(event: e.Protected, voice: Voice) -> str:
    if voice.veils(event.name):
        return "less effect" if event.left else "no effect"
    how = "immune" if event.how == "immune" else "resistant"
    return f"{how} ({escape(', '.join(event.words))})"


def _fate(event: Event) -> str | None:
    match event:
        case e.Fell():
            return "helpless" if event.helpless else "out"
        case e.Quit():
            return event.how
        case e.Staggered():
            return "staggered"
        case e.Contested(survived=True):
            return "holding on"
        case e.Steadied():
            return "solid"
        case e.Damaged() | e.Wounded():
            return health(event.left, event.most)
        case e.Healed():
            return "healed"
    return None
