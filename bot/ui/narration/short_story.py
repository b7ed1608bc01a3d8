"""Summarises many blows in a few lines, grouped by target. What happens to a PC is told in full.

Every number comes from `narrate`, so the summary keeps the same secrets.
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
"""Up to this many NPC targets are told one by one, as PCs are."""
_MOST_ASIDES, _MOST_ROLLS, _MOST_GROUPS = 12, 8, 12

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


def count_blows(events: Sequence[Event]) -> int:
    return sum(len(stretch.blows) for stretch in _stretches(events))


def summarise(events: Sequence[Event], voice: Voice, pcs: Sequence[str]) -> str:
    lines: list[str] = []
    for stretch in _stretches(events):
        lines.append(_opening(stretch.opening, voice))
        lines += _asides(stretch.asides, voice, pcs)
        by_target = gathered(stretch.blows, lambda blow: _concerned(blow, pcs))
        others = [name for name in by_target if name not in pcs]
        crowd = others if others[_FEW:] else []
        for name in (*pcs, *([] if crowd else others)):
            if name in by_target:
                lines += _against(name, by_target[name], voice)
        lines += _fates([blow for name in crowd for blow in by_target[name]])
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
            stretch.blows.append(blow := _Blow(target, [event]))
        elif _is_aside(event) or not (blow or stretch.opening):
            stretch.asides.append(event)
        elif blow:
            blow.events.append(event)
        else:
            stretch.opening.append(event)
    return stretches


def _begins(event: Event, blow: _Blow | None) -> str | None:
    """Return the target if this event begins a new blow, or None if it does not."""
    if isinstance(event, e.Attacked | e.Swung) or (isinstance(event, e.Struck) and not event.back):
        return event.target
    if isinstance(event, e.Suffered | e.Quit):
        return event.name
    if isinstance(event, e.Saved | e.Healed | e.Steadied) and (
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
    return narrate(events, voice).replace("\n\n", "\n")


def _asides(events: list[Event], voice: Voice, pcs: Sequence[str]) -> list[str]:
    moved = gathered(
        (event for event in events if isinstance(event, e.Moved)), lambda event: event.area
    )
    remarks = (event for event in events if isinstance(event, e.Remarked) and _is_aside(event))
    lines = [
        _OF_MANY[remark].format(folded((event.name for event in alike), _MOST_GROUPS))
        for remark, alike in gathered(remarks, lambda event: event.remark).items()
    ]
    for area, movers in moved.items():
        lines.append(f"To {bold(area)}: {folded(event.name for event in movers)}.")
    rest = [event for event in events if not _is_aside(event)]
    shown = [event for n, event in enumerate(rest) if n < _MOST_ASIDES or _names_any(event, pcs)]
    return [*lines, _said(shown, voice), "…" if len(shown) < len(rest) else ""]


def _subject(event: Event) -> str | None:
    return getattr(event, "name", None)


def _names_any(event: Event, pcs: Sequence[str]) -> bool:
    named = _subject(event), *getattr(event, "names", ()), *getattr(event, "more", ())
    return any(name in pcs for name in named)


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


def _fates(blows: list[_Blow]) -> list[str]:
    """Return lines that group many targets by how they ended up."""
    fates = {blow.target: "unharmed" for blow in blows}
    marks: dict[str, list[str]] = {}
    for event in (event for blow in blows for event in blow.events):
        if isinstance(event, e.ConditionSet):
            mark = f"{'no longer' if event.removed else 'now'} {escape(event.condition)}"
            marks.setdefault(mark, []).extend([event.name, *event.more])
        elif (name := _subject(event)) and (fate := _fate(event)):
            fates[name] = fate
    marked = {name for names in marks.values() for name in names}
    listed = (name for name in fates if fates[name] != "unharmed" or name not in marked)
    outcomes = gathered(listed, fates.__getitem__) | marks
    return [f"**{folded(names, _MOST_GROUPS)}**: {fate}." for fate, names in outcomes.items()]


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
        case e.Saved():
            return "saved" if event.passed else "failed to save"
    return None
