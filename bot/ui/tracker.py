"""The tracker: one message that shows the whole fight, folded and paged to fit."""

from itertools import groupby

from bot.rules.fight import IN_PLAY, Fight, Fighter
from bot.rules.sheets.names import split_number
from bot.rules.systems import SYSTEMS, rules_in_force
from bot.services.sitting import View
from bot.ui.message import Button, Message, Panel, address, page_buttons
from bot.ui.narration import Voice
from bot.ui.narration.effects import effects_of
from bot.ui.prompts import answerers
from bot.ui.states import LEGENDS, state
from bot.ui.text import bold, counted, escape, mentions, names, paginate

# An embed has 6,000 characters, and 25 fields of 1,024. Each entry may need a field of its own.
_PAGE, _ENTRIES, _FIELD = 2800, 24, 1024


def tracker(view: View, page: int = 1, *, for_gm: bool = False, private: bool = False) -> Message:
    fight = view.fight
    sides, entries = _entries(fight, Voice(fight, for_gm=for_gm))
    pages = paginate(entries, _PAGE, _ENTRIES)
    page = min(page, len(pages))
    on_page = zip(sides[sum(map(len, pages[: page - 1])) :], pages[page - 1], strict=False)
    fields = [
        (escape(side), "\n".join(part))
        for side, members in groupby(on_page, lambda pair: pair[0])
        for part in paginate((entry for _, entry in members), _FIELD)
    ]
    rows = [
        [] if private else _controls(view),
        [] if fight.ended and not private else page_buttons(page, len(pages), "tracker", view.id),
    ]
    panel = Panel(_title(fight), _outlook(fight), _footer(fight, page, len(pages)), fields)
    return Message(_people(view), panel, [row for row in rows if row], private=private)


def _title(fight: Fight) -> str:
    if fight.ended:
        return "The fight is over"
    if fight.round:
        return f"Round {fight.round} · turn: {escape(fight.turn_name(fight.turn) or 'nobody')}"
    return "Before round 1" if SYSTEMS[fight.system].has_rounds else "The fight is on"


def _people(view: View) -> str:
    """Outside the embed, where a mention shows as a name on every client. It pings no one."""
    fight = view.fight
    gms = f"GM {mentions(fight.gms) or 'gone'}"
    lines = [f"{bold(fight.title)} · {gms}" if fight.title else gms]
    if question := fight.question:
        line = f" {counted(view.waiting, 'command')} in line." if view.waiting else ""
        who = mentions(answerers(fight, question))
        lines.append(f"❓ Waiting for {who} to answer for {bold(question.fighter)}.{line}")
    return "\n".join(lines)


def _outlook(fight: Fight) -> str:
    if fight.ended:
        return ""
    if not fight.fighters:
        return "Nobody is here yet. Players press **Join**; the GM uses /fight add."
    if len(fight.order) < 3:
        return ""
    later = [
        fight.turn_name(t) or "" for t in fight.order[fight.place + 1 :][:20] if fight.takers(t)
    ]
    return f"Then: {names(later[:4])}" if later else ""


def _entries(fight: Fight, voice: Voice) -> tuple[list[str], list[str]]:
    """The side of each entry, and its text."""
    sides, entries = [], []
    for side in fight.sides:
        members = [fighter for fighter in fight.fighters.values() if fighter.side == side]
        for (stem, mark, rest), run in groupby(members, lambda f: _entry(fight, f, voice)):
            sides.append(side)
            entries.append(f"{mark} **{_folded(stem, [fighter.name for fighter in run])}** {rest}")
    return sides, entries


def _folded(stem: str, alike: list[str]) -> str:
    if len(alike) == 1:
        return escape(alike[0])
    numbers = [split_number(name)[1] for name in alike]
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    spans = (f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"{escape(stem)} {', '.join(spans)}"


def _entry(fight: Fight, fighter: Fighter, voice: Voice) -> tuple[str, str, str]:
    """Equal for members of a group who can share a line."""
    stem, number = split_number(fighter.name)
    now = state(fight, fighter, voice.veils(fighter.name))
    rest = now.words
    if fighter.status == "up" and fight.round and not fight.ended:
        if fighter.acted:
            rest += " · acted"
        elif fight.turn in (fighter.side, fighter.id):
            rest += " · **to act**"
    if fighter.status in IN_PLAY:
        rest += f"\n└ {' · '.join(now.numbers + _situation(fight, fighter))}"
    return stem if number else f"{stem}\n", now.mark, rest


def _situation(fight: Fight, fighter: Fighter) -> list[str]:
    notes = [escape(fighter.sheet.weapon)]
    if fighter.dropped:
        notes.append(f"dropped {names(fighter.dropped, 3)}")
    if broken := fighter.harm.weapons + ["shield"] * (
        fighter.harm.shield and fight.system_of(fighter) != "armor"
    ):
        notes.append(f"broken {names(broken, 3)}")
    if master := fight.master_of(fighter):
        notes.append(f"minion of {escape(master.name)}")
    if fight.areas or fighter.holding:
        notes.append(f"{'holding' if fighter.holding else 'in'} {escape(fighter.area)}")
    if fighter.engaged:
        engaged = [other.name for other in fight.engaged_with(fighter)]
        notes.append(f"engaged with {names(engaged, 4)}")
    if fighter.executing:
        notes.append(f"**executing** {escape(fight.fighters[fighter.executing.target].name)}")
    for name, condition in fighter.conditions.items():
        words = effects_of(condition)
        words += [counted(condition.rounds, "round")] if condition.rounds else []
        words += [counted(condition.turns, "turn")] if condition.turns else []
        words += ["ends this turn"] * (condition.turns == 0)
        notes.append(bold(name) + (f" ({', '.join(words)})" if words else ""))
    return notes


def _footer(fight: Fight, page: int, pages: int) -> str:
    parts = [f"{fight.system} rules"]
    changed, applying = fight.rules.changed, rules_in_force(fight)
    parts += [f"{rule}:{changed[rule]}" for rule in applying if rule in changed]
    harmed = {fight.system, *map(fight.system_of, fight.fighters.values())}
    parts += [legend for system, legend in LEGENDS.items() if system in harmed]
    if pages > 1:
        parts.append(f"page {page} of {pages}")
    return " · ".join(parts)


def _controls(view: View) -> list[Button]:
    fight = view.fight
    if fight.ended:
        return []
    buttons = [Button("Join", address("join", view.id), "success")]
    if len(fight.sides_up) > 1:
        buttons.append(Button("Attack", address("aim", view.id), "danger"))
    if any(fighter.staggered and fighter.status != "out" for fighter in fight.fighters.values()):
        buttons.append(Button("Catch breath", address("breath", view.id, fight.moment, 0)))
    if fight.question:
        buttons.append(Button("Answer", address("question", view.id), "primary"))
    elif SYSTEMS[fight.system].has_rounds and fight.fighters:
        buttons.append(Button("Next", address("next", view.id, fight.moment), "primary"))
    if view.can_undo:
        buttons.append(Button("Undo", address("undo", view.id, view.version)))
    return buttons
