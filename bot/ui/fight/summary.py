"""The summary that closes a fight, and the button that ends one."""

from collections.abc import Sequence

from bot.rules import death, experience
from bot.rules.events import Decided, PartyNews
from bot.rules.fight import Fight, Fighter
from bot.rules.sheets.sheet import Character, Harm
from bot.services.session.sessions import View
from bot.ui.fight.event_buttons import buttons_for, offers_buttons
from bot.ui.fight.log import FIGHT_LOG
from bot.ui.fight.states import debilities, state
from bot.ui.fight.turns import UNDO
from bot.ui.kit.message import Button, Control, Message, Panel, rows_of
from bot.ui.kit.text import bold, counted, escape, names, paginate
from bot.ui.narration import Voice, narrate

END = Control("end")
AWARD = Control("award")


@offers_buttons(Decided)
def _offer_to_end(event: Decided, view: View, voice: Voice) -> list[Button]:
    if view.fight.question or len(view.fight.sides_up) > 1:
        return []
    return [END.button("End the fight", view.id, style="danger")]


def summary(view: View, extra: Sequence[Button] = ()) -> Message:
    """Make the message that closes a fight. The `extra` buttons follow its own."""
    fight, voice = view.fight, Voice(view.fight)
    if fight.between:
        return Message(narrate([PartyNews("disbanded")], voice))
    lines = [f"{bold(fight.title)}\n"] if fight.title else []
    lasted = f" after {counted(fight.round, 'round')}" if fight.round else ""
    standing = fight.sides_up_in_order
    if len(standing) == 1 and len(fight.sides) > 1:
        lines.append(f"🏆 Victory for {bold(standing[0])}{lasted}.\n")
    else:
        lines.append(f"It ends{lasted} with {names(standing) or 'nobody'} still standing.\n")
    foremost = sorted(
        fight.fighters.values(), key=lambda fighter: (fighter.owner is None, -fighter.tally.felled)
    )
    lines.append(_first_lines([_record(fight, fighter, voice) for fighter in foremost], 2000, 15))
    fields = [
        (name, _first_lines(found)) for name, found in _aftermath(fight, voice).items() if found
    ]
    buttons = []
    if xp := experience.earned_in(fight):
        foes = counted(len(experience.foes_down(fight)), "foe")
        fields.append(("Experience", f"{xp:,} XP for {foes}"))
        if experience.earners(fight):
            buttons.append(AWARD.button("Award", view.id, style="success"))
    if dead := [fighter for fighter in fight.fighters.values() if fighter.sheet.dead]:
        lines.append(f"\n{narrate([death.news_of(dead)], voice)}")
        buttons += buttons_for([death.news_of(dead)], view, voice)
    buttons += [
        FIGHT_LOG.button("Read the log", view.id, 1),
        UNDO.button("Undo", view.id, view.version),
        *extra,
    ]
    return Message(
        panel=Panel("The fight is over", "\n".join(lines), "", fields), rows=rows_of(buttons)
    )


def _first_lines(lines: list[str], room: int = 1000, most: int = 1000) -> str:
    """Join as many lines as fit in `room` characters, and count the rest."""
    first, *rest = paginate(lines, room, most)
    if rest:
        first.append(f"… and {sum(map(len, rest))} more.")
    return "\n".join(first)


def _aftermath(fight: Fight, voice: Voice) -> dict[str, list[str]]:
    """List what outlasts the fight and what ends with it, under headings.

    This reads what was saved to the sheets, which can differ from the fighters' final state.
    """
    carried, lasting, ended = [], [], []
    for fighter in fight.fighters.values():
        name, left = bold(fighter.name), fighter.origin and fighter.origin.left
        if fighter.sheet.dead:
            continue
        if not left:
            if fighter.conditions and fight.players(fighter):
                unsaved = any(condition.lasting for condition in fighter.conditions.values())
                why = " (there is no saved character to keep any)" if unsaved else ""
                ended.append(f"{name}: {names(list(fighter.conditions), most=10)}{why}")
            continue
        if not voice.veils(fighter.name):
            harm = lasting_harm(Character(fighter.name, fighter.sheet, left.harm))
            harm = ", ".join(filter(None, (left.footing, harm)))
            carried.append(f"{name}: {harm or 'no lasting harm'}")
        if left.conditions:
            lasting.append(f"{name}: {names(list(left.conditions), most=10)}")
        if gone := [held for held in fighter.conditions if held not in left.conditions]:
            ended.append(f"{name}: {names(gone, most=10)}")
    return {
        "Saved until /heal or /repair": carried,
        "Conditions that last": lasting,
        "Conditions that ended": ended,
    }


def _record(fight: Fight, fighter: Fighter, voice: Voice) -> str:
    now, tally = state(fight, fighter, voice.veils(fighter.name)), fighter.tally
    facts = [now.words]
    if tally.attacks:
        facts.append(f"hit {tally.hits} of {tally.attacks}")
    if tally.felled:
        facts.append(f"felled {tally.felled}")
    if tally.falls and fighter.status == "up":
        facts.append("fell and rose again")
    return f"{now.mark} {bold(fighter.name)} {' · '.join(facts)}"


def lasting_harm(character: Character) -> str:
    """Describe the harm that a saved character carries, or return an empty string."""
    harm = character.harm
    if harm == Harm():
        return ""
    parts = [f"{harm.hp} hp lost"] if harm.hp else []
    parts += [f"{counted(harm.wounds, 'wound')} taken"] if harm.wounds else []
    broken = ["shield"] if harm.shield else []
    for piece, dice in (("armor", harm.armor), ("resilience", harm.resilience)):
        broken += [counted(dice, f"{piece} die", f"{piece} dice")] if dice else []
    if broken := broken + harm.weapons:
        parts.append(f"{names(broken)} broken")
    used = [f"{escape(name)} used {counted(n, 'time')}" for name, n in harm.used.items() if n]
    return ", ".join(parts + debilities(character) + used)
