"""The tracker: one message that shows the whole fight, folded and paged to fit."""

from itertools import groupby

from bot.rules.effects import abilities
from bot.rules.field import footing
from bot.rules.fight import Fight
from bot.rules.house_rules import PACES
from bot.rules.systems import SYSTEMS, rules_in_force
from bot.services.session.sessions import View
from bot.ui.fight.lineup import lineup
from bot.ui.fight.prompts import answerers
from bot.ui.fight.states import LEGENDS
from bot.ui.kit.folding import folded
from bot.ui.kit.message import Button, Message, Panel, Select, address, page_buttons, rows_of
from bot.ui.kit.text import bold, counted, escape, mentions, names, paginate
from bot.ui.narration import Voice

# An embed has 6,000 characters, and 25 fields of 1,024. Each entry may need a field of its own.
_PAGE, _ENTRIES, _FIELD = 2800, 24, 1024
_USUAL_SIDE = "party"
_ON_A_PHONE = 38
"""About how many letters make a line."""


def tracker(view: View, page: int = 1, *, for_gm: bool = False, private: bool = False) -> Message:
    """A GM's own copy has everyone's numbers, and those who are hidden."""
    panel, page, pages = _panel(view.fight, page, for_gm=for_gm, full=for_gm)
    rows = [] if private else _controls(view)
    if pages > 1 and (private or not view.fight.ended):
        rows.append(page_buttons(page, pages, "tracker", view.id))
    return Message(_heading(view), panel, rows, private=private)


def numbers(view: View, page: int, deeds: list[Button], *, for_gm: bool) -> Message:
    """Behind **More**: all that the short tracker leaves out."""
    panel, page, pages = _panel(view.fight, page, for_gm=for_gm, full=True)
    rows = rows_of(deeds) + rows_of(page_buttons(page, pages, "more", view.id))
    return Message(_gms(view.fight), panel, rows, private=True)


def is_decided(fight: Fight) -> bool:
    contested = len(fight.sides) > 1 or bool(fight.round and fight.fighters)
    return contested and len(fight.sides_up) < 2 and not fight.between


def _panel(fight: Fight, page: int, *, for_gm: bool, full: bool) -> tuple[Panel, int, int]:
    entries = lineup(fight, Voice(fight, for_gm=for_gm), full=full)
    pages = paginate((line for _, line in entries), _PAGE, _ENTRIES)
    page = min(page, len(pages))
    on_page = zip(entries[sum(map(len, pages[: page - 1])) :], pages[page - 1], strict=False)
    fields = [
        (heading, "\n".join(part))
        for heading, lines in groupby(on_page, lambda pair: pair[0][0])
        for part in paginate((line for _, line in lines), _FIELD)
    ]
    panel = Panel(_title(fight), _outlook(fight), _footer(fight, page, len(pages)), fields)
    if not panel.description and fields[1:] and fields[0][0] == _USUAL_SIDE != fields[1][0]:
        # The players know who they are, and a phone has no line to spare.
        panel.description = fields.pop(0)[1]
    return panel, page, len(pages)


def _title(fight: Fight) -> str:
    if fight.ended:
        return "The fight is over"
    if is_decided(fight):
        winner = next(iter(fight.sides_up), None)
        return f"🏆 Victory for {escape(winner)}" if winner else "Nobody is left standing"
    if fight.round:
        return f"Round {fight.round} · turn: {escape(fight.turn_name(fight.turn) or 'nobody')}"
    return "Before round 1" if SYSTEMS[fight.system].has_rounds else "The fight is on"


def _heading(view: View) -> str:
    """Outside the embed, where a mention shows as a name on every client. It pings no one."""
    fight = view.fight
    if question := fight.question:
        line = f" {counted(view.waiting, 'command')} in line." if view.waiting else ""
        who = mentions(answerers(fight, question))
        return f"❓ Waiting for {who} to answer for {bold(question.fighter)}.{line}"
    if fight.ended or not fight.round or is_decided(fight):
        return _gms(fight)
    awaited = [it.name for it in fight.waited_for]
    if not awaited:
        return "Waiting for **Next**"
    lines = [f"Waiting for {folded(awaited, most)}" for most in (4, 3, 2, 1)]
    if awaited[1:]:
        lines.append(f"Waiting for {len(awaited)} of {escape(fight.turn_name(fight.turn) or '')}")
    return next((line for line in lines if len(line) <= _ON_A_PHONE), lines[-1])


def _gms(fight: Fight) -> str:
    gms = f"GM {mentions(fight.gms) or 'gone'}"
    return f"{bold(fight.title)} · {gms}" if fight.title else gms


def _outlook(fight: Fight) -> str:
    if fight.ended:
        return ""
    if not fight.fighters:
        return "Nobody is here yet. Players press **Join**, and the GM **Add foes**."
    if len(fight.order) < 3 or is_decided(fight):
        return ""
    later = [
        fight.turn_name(t) or "" for t in fight.order[fight.place + 1 :][:20] if fight.takers(t)
    ]
    return f"Then: {names(later[:3])}" if later else ""


def _footer(fight: Fight, page: int, pages: int) -> str:
    parts = [f"{fight.system} rules"]
    changed, spelled = fight.rules.changed, fight.rules.spelled
    for pace, rules in PACES.items():
        if rules.items() <= spelled.items() and rules.keys() & changed.keys():
            parts.append(f"pace:{pace}")
            changed = {rule: value for rule, value in changed.items() if rule not in rules}
    parts += [f"{rule}:{changed[rule]}" for rule in rules_in_force(fight) if rule in changed]
    harmed = {fight.system, *map(fight.system_of, fight.fighters.values())}
    parts += [legend for system, legend in LEGENDS.items() if system in harmed]
    if pages > 1:
        parts.append(f"page {page} of {pages}")
    return " · ".join(parts)


def _controls(view: View) -> list[list[Button] | Select]:
    """Only what the moment calls for, in rows that fit a phone. The rest is behind **More**."""
    fight = view.fight
    if fight.ended:
        return []
    opposed, decided = len(fight.sides_up) > 1, is_decided(fight)
    has_rounds = SYSTEMS[fight.system].has_rounds
    upper = [Button("End", address("end", view.id), "danger")] * decided
    if not opposed or (has_rounds and not fight.round):
        upper.append(Button("Add foes", address("foes", view.id)))
    upper += _deeds(view) if opposed else []
    lower, helpless = [], any(it.status == "helpless" for it in fight.fighters.values())
    if fight.question:
        lower.append(Button("Answer", address("question", view.id), "primary"))
    elif has_rounds and fight.fighters and (helpless or not decided):
        lower.append(Button("Next", address("next", view.id, fight.moment), "primary"))
    if view.can_undo:
        lower.append(Button("Undo", address("undo", view.id, view.version)))
    lower.append(
        Button("Join", address("join", view.id), "secondary" if fight.round else "success")
    )
    lower += [Button("More", address("more", view.id, 1))] * bool(fight.fighters)
    return rows_of(upper) + rows_of(lower)


def _deeds(view: View) -> list[Button]:
    fight, here = view.fight, (view.id, view.fight.moment)
    everyone, awaited, voice = fight.fighters.values(), fight.waited_for, Voice(fight)
    buttons = []
    acting = awaited if fight.round else [it for it in everyone if it.status == "up"]
    under_way = fight.round or not SYSTEMS[fight.system].has_rounds
    if under_way and not fight.question and not all(map(fight.players, acting)):
        buttons.append(Button("Auto", address("auto", *here), "success"))
    buttons.append(Button("Attack", address("aim", view.id), "danger"))
    winded = (it for it in everyone if footing.can_catch_breath(fight, it))
    if any(fight.players(it) or fight.turn in (None, it.side, it.id) for it in winded):
        buttons.append(Button("Catch breath", address("breath", *here, 0)))
    # Whether an NPC has an ability left is a secret too.
    if any(abilities.usable(it) and not voice.veils(it.name) for it in acting):
        buttons.append(Button("Use", address("deed", view.id, "use")))
    if len({it.area for it in everyone if it.status == "up"}) > 1:
        buttons.append(Button("Move", address("deed", view.id, "move")))
    if any(map(fight.players, awaited)):
        buttons.append(Button("Done", address("done", *here)))
    return buttons
