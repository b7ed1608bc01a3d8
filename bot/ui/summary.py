"""The closing summary."""

from bot.rules.fight import Fight, Fighter
from bot.rules.sheets.sheet import Character, Harm
from bot.services.sitting import View
from bot.ui.message import Button, Message, Panel, address
from bot.ui.narration import Voice
from bot.ui.states import debilities, state
from bot.ui.text import bold, counted, names, paginate


def summary(view: View) -> Message:
    fight, voice = view.fight, Voice(view.fight)
    lines = [f"{bold(fight.title)}\n"] if fight.title else []
    lasted = f" after {counted(fight.round, 'round')}" if fight.round else ""
    standing = fight.sides_up_in_order
    if len(standing) == 1 and len(fight.sides) > 1:
        lines.append(f"🏆 Victory for {bold(standing[0])}{lasted}.\n")
    else:
        lines.append(f"It ends{lasted} with {names(standing) or 'nobody'} still standing.\n")
    foremost = sorted(fight.fighters.values(), key=lambda f: (f.owner is None, -f.tally.felled))
    first, *rest = paginate((_deeds(fight, fighter, voice) for fighter in foremost), 2000, 15)
    lines += first + [f"… and {sum(map(len, rest))} more."] * bool(rest)
    saved = [fighter for fighter in fight.fighters.values() if fighter.origin]
    carried = [f"{bold(f.name)}: {lasting_harm(f) or 'no lasting harm'}" for f in saved]
    fields = []
    if saved:
        fields = [("Saved until /heal or /repair", "\n".join(paginate(carried, 1000)[0]))]
    buttons = [
        Button("Read the log", address("log", view.id, 1)),
        Button("Undo", address("undo", view.id, view.version)),
    ]
    return Message(panel=Panel("The fight is over", "\n".join(lines), "", fields), rows=[buttons])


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
    return ", ".join(parts + debilities(character))
