"""The tracker, which is one message that shows the whole fight."""

from itertools import groupby

from bot.rules.effects import abilities
from bot.rules.field import footing
from bot.rules.fight import Fight
from bot.rules.house_rules import PACES
from bot.rules.systems import SYSTEMS, rules_in_force
from bot.services.session.access import Access
from bot.services.session.sessions import View
from bot.ui.fight import turn_actions, turns
from bot.ui.fight.forms import JOIN
from bot.ui.fight.lineup import lineup
from bot.ui.fight.pickers import AIM
from bot.ui.fight.prompts import SHOW_QUESTION
from bot.ui.fight.setting_up import ADD_FOES
from bot.ui.fight.states import LEGENDS, victor
from bot.ui.fight.summary import END
from bot.ui.fight.waiting import whose_answer
from bot.ui.kit.folding import folded
from bot.ui.kit.message import Button, Control, Message, Panel, Row, rows_of
from bot.ui.kit.text import bold, counted, escape, mentions, names, paginate
from bot.ui.narration import Voice

TRACKER_PAGE = Control("tracker")
MORE = Control("more")

# An embed has 6,000 characters, and 25 fields of 1,024. Each entry may need a field of its own.
_PAGE, _ENTRIES, _FIELD = 2800, 24, 1024
_USUAL_SIDE = "party"
_ON_A_PHONE = 38
"""About this many letters fit in one line on a phone."""


def tracker(view: View, page: int = 1, *, for_gm: bool = False, private: bool = False) -> Message:
    """Make one page of the tracker. `for_gm` adds everyone's numbers and the hidden fighters."""
    panel, page, pages = _panel(view.fight, page, for_gm=for_gm, full=for_gm)
    rows = [] if private else _controls(view)
    if pages > 1 and (private or not view.fight.ended):
        rows.append(TRACKER_PAGE.page_buttons(page, pages, view.id))
    return Message(_heading(view), panel, rows, private=private)


def details(view: View, page: int, access: Access) -> Message:
    """Make the reply to **More**, with the numbers and buttons that the tracker leaves out."""
    panel, page, pages = _panel(view.fight, page, for_gm=access.is_gm, full=True)
    rows = rows_of(turn_actions.buttons(access, view.id))
    rows += rows_of(MORE.page_buttons(page, pages, view.id))
    # A ping makes every client show the name, and in a private message it disturbs nobody.
    return Message(_gms(view.fight), panel, rows, private=True, pings=view.fight.gms)


def is_decided(fight: Fight) -> bool:
    """Say whether the fighting is over because at most one side is still up."""
    all_fell = bool(fight.round and fight.fighters and not fight.sides_up)
    return not fight.between and (all_fell or len(fight.sides_up) < 2 <= len(fight.sides))


def _panel(fight: Fight, page: int, *, for_gm: bool, full: bool) -> tuple[Panel, int, int]:
    """Return the panel for a page, the number of that page, and the number of pages."""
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
        # Leave out the heading of the players' own side, to save a line on a phone.
        panel.description = fields.pop(0)[1]
    return panel, page, len(pages)


def _title(fight: Fight) -> str:
    if fight.ended:
        return "The fight is over"
    if winner := victor(fight):
        return f"🏆 Victory for {escape(winner)}"
    if is_decided(fight):
        side = next(iter(fight.sides_up), None)
        return f"🏁 Left standing: {escape(side)}" if side else "Nobody is left standing"
    if fight.round:
        return f"Round {fight.round} · turn: {escape(fight.turn_name(fight.turn) or 'nobody')}"
    return "Before round 1" if SYSTEMS[fight.system].has_rounds else "The fight is on"


def _heading(view: View) -> str:
    """Say whom the fight is waiting for. The tracker pings nobody, so it mentions nobody."""
    fight = view.fight
    if fight.question:
        line = f" {counted(view.waiting, 'command')} in line." if view.waiting else ""
        return f"❓ Waiting for {whose_answer(fight)}.{line}"
    if fight.ended or not fight.round or is_decided(fight):
        return bold(fight.title) if fight.title else ""
    awaited = [fighter.name for fighter in fight.waited_for]
    if not awaited:
        return "Waiting for **Next**"
    lines = [f"Waiting for {folded(awaited, most)}" for most in (4, 3, 2, 1)]
    if len(awaited) > 1:
        lines.append(f"Waiting for {len(awaited)} of {escape(fight.turn_name(fight.turn) or '')}")
    return next((line for line in lines if len(line) <= _ON_A_PHONE), lines[-1])


def _gms(fight: Fight) -> str:
    gms = f"GM {mentions(fight.gms) or 'gone'}"
    return f"{bold(fight.title)} · {gms}" if fight.title else gms


def _outlook(fight: Fight) -> str:
    """Say whose turns come next, or how to begin if the fight is empty."""
    if fight.ended:
        return ""
    if not fight.fighters:
        return "Nobody is here yet. Players press **Join**, and the GM **Add foes**."
    if len(fight.order) < 3 or is_decided(fight):
        return ""
    coming = fight.order[fight.place + 1 :][:20]
    later = [fight.turn_name(turn) or "" for turn in coming if fight.takers(turn)]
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


def _controls(view: View) -> list[Row]:
    """Make only the buttons that are useful now, in rows that fit a phone."""
    fight = view.fight
    if fight.ended:
        return []
    opposed, decided = len(fight.sides_up) > 1, is_decided(fight)
    has_rounds = SYSTEMS[fight.system].has_rounds
    upper = [END.button("End", view.id, style="danger")] if decided else []
    if not opposed or (has_rounds and not fight.round):
        upper.append(ADD_FOES.button("Add foes", view.id))
    if opposed:
        upper += _action_buttons(view)
    if view.can_undo and fight.round and fight.rules.npcs == "auto":
        upper.append(turns.TAKE_BACK.button("Take back", view.id, view.version))
    lower = []
    helpless = any(fighter.status == "helpless" for fighter in fight.fighters.values())
    if fight.question:
        lower.append(SHOW_QUESTION.button("Answer", view.id, style="primary"))
    elif has_rounds and fight.fighters and (helpless or not decided):
        lower.append(turns.NEXT.button("Next", view.id, fight.moment, style="primary"))
    if view.can_undo:
        lower.append(turns.UNDO.button("Undo", view.id, view.version))
    lower.append(JOIN.button("Join", view.id, style="secondary" if fight.round else "success"))
    if fight.fighters:
        lower.append(MORE.button("More", view.id, 1))
    return rows_of(upper) + rows_of(lower)


def _action_buttons(view: View) -> list[Button]:
    fight, awaited, voice = view.fight, view.fight.waited_for, Voice(view.fight)
    standing = [fighter for fighter in fight.fighters.values() if fighter.status == "up"]
    acting = awaited if fight.round else standing
    under_way = fight.round or not SYSTEMS[fight.system].has_rounds
    buttons = []
    if under_way and not fight.question and not all(map(fight.players, acting)):
        buttons.append(turns.AUTO.button("Auto", view.id, fight.moment, style="success"))
    buttons.append(AIM.button("Attack", view.id, style="danger"))
    if any(
        fight.players(fighter) or fight.turn in (None, fighter.side, fighter.id)
        for fighter in fight.fighters.values()
        if footing.can_catch_breath(fight, fighter)
    ):
        buttons.append(turns.BREATH.button("Catch breath", view.id, fight.moment, turns.NOT_CHOSEN))
    # The button must not give away that a secret NPC has an ability left.
    if any(abilities.usable(fighter) and not voice.veils(fighter.name) for fighter in acting):
        buttons.append(turn_actions.OPEN.button("Use", view.id, "use"))
    if len({fighter.area for fighter in standing}) > 1:
        buttons.append(turn_actions.OPEN.button("Move", view.id, "move"))
    if any(map(fight.players, awaited)):
        buttons.append(turns.DONE.button("Done", view.id, fight.moment))
    return buttons
