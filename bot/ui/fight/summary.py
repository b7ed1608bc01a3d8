"""The closing summary."""

from collections.abc import Sequence

from bot.rules.events import Decided, PartyNews
from bot.rules.fight import Fight, Fighter
from bot.rules.sheets.sheet import Character, Harm
from bot.services.session.sessions import View
from bot.ui.fight.event_buttons import offers_buttons
from bot.ui.fight.log import FIGHT_LOG
from bot.ui.fight.states import debilities, state
from bot.ui.fight.turns import UNDO
from bot.ui.kit.message import Button, Control, Message, Panel, rows_of
from bot.ui.kit.text import bold, counted, escape, names, paginate
from bot.ui.narration import Voice, narrate

END = Control("end")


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
    foremost = sorted(fight.fighters.values(), key=lambda f: (f.owner is None, -f.tally.felled))
    lines.append(_some([_deeds(fight, fighter, voice) for fighter in foremost], 2000, 15))
    fields = [(name, _some(found)) for name, found in _aftermath(fight, voice).items() if found]
    buttons = [
        FIGHT_LOG.button("Read the log", view.id, 1),
        UNDO.button("Undo", view.id, view.version),
        *extra,
    ]
    return Message(
        panel=Panel("The fight is over", "\n".join(lines), "", fields), rows=rows_of(buttons)
    )


def _some(lines: list[str], room: int = 1000, most: int = 1000) -> str:
    first, *rest = paginate(lines, room, most)
    return "\n".join(first + [f"… and {sum(map(len, rest))} more."] * bool(rest))


def _aftermath(fight: Fight, voice: Voice) -> dict[str, list[str]]:
    """Told from what the sheets were given, which may differ from how the fighters stand."""
    carried, lasting, ended = [], [], []
    for fighter in fight.fighters.values():
        name, left = bold(fighter.name), fighter.origin and fighter.origin.left
        if not left:
            if fighter.conditions and fight.players(fighter):
                unsaved = any(it.lasting for it in fighter.conditions.values())
                why = " (there is no saved character to keep any)" * unsaved
                ended.append(f"{name}: {names(list(fighter.conditions), most=10)}{why}")
            continue
        if not voice.veils(fighter.name):
            harm = lasting_harm(Character(fighter.name, fighter.sheet, left.harm))
            harm = ", ".join(filter(None, (left.footing, harm)))
            carried.append(f"{name}: {harm or 'no lasting harm'}")
        if left.conditions:
            lasting.append(f"{name}: {names(list(left.conditions), most=10)}")
        if gone := [it for it in fighter.conditions if it not in left.conditions]:
            ended.append(f"{name}: {names(gone, most=10)}")
    return {
        "Saved until /heal or /repair": carried,
        "Conditions that last": lasting,
        "Conditions that ended": ended,
    }


def _deeds(fight: Fight, fighter: Fighter, voice: Voice) -> str:
    now, tally = state(fight, fighter, voice.veils(fighter.name)), fighter.tally
    deeds = [now.words]
    if tally.attacks:
        deeds.append(f"hit {tally.hits} of {tally.attacks}")
    if tally.felled:
        deeds.append(f"felled {tally.felled}")
    if tally.falls and fighter.status == "up":
        deeds.append("fell and rose again")
    return f"{now.mark} {bold(fighter.name)} {' · '.join(deeds)}"


def lasting_harm(character: Character) -> str:
    harm = character.harm
    if harm == Harm():
        return ""
    parts = [f"{harm.hp} hp lost"] * bool(harm.hp)
    parts += [f"{counted(harm.wounds, 'wound')} taken"] * bool(harm.wounds)
    broken = ["shield"] * harm.shield
    for piece, dice in (("armor", harm.armor), ("resilience", harm.resilience)):
        broken += [counted(dice, f"{piece} die", f"{piece} dice")] * bool(dice)
    if broken := broken + harm.weapons:
        parts.append(f"{names(broken)} broken")
    used = [f"{escape(name)} used {counted(n, 'time')}" for name, n in harm.used.items() if n]
    return ", ".join(parts + debilities(character) + used)
