"""The closing summary, and the log."""

from bot.rules.fight import Fight, Fighter
from bot.rules.sheets.sheet import Character, Harm
from bot.services.history import Logged
from bot.services.sitting import View
from bot.ui.message import Button, File, Message, Panel, address, page_buttons
from bot.ui.narration import Voice, narrate
from bot.ui.states import debilities, state
from bot.ui.text import bold, counted, escape, names, paginate

_PAGE = 3000
# Discord takes 10 MiB, which is some 50,000 commands. Past that, the newest are kept.
_LARGEST_FILE = 10_000_000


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


def log(view: View, commands: list[Logged], page: int | None, *, for_gm: bool) -> Message:
    """Private, since it may hold a GM's secrets. Without a page: the last one, and the file."""
    voice = Voice(view.fight, for_gm=for_gm)
    stories = []
    for command in reversed(commands):
        story = list(filter(None, narrate(command.events, voice.at(command.known)).splitlines()))
        if command.undone:
            story = [f"↩️ **Undone:** {escape(command.label)}", *(f"> {line}" for line in story)]
        else:
            voice.go_back(command.events)
        stories.append(story)
    lines = [line for story in reversed(stories) for line in (*story, "")]
    pages = paginate(lines, _PAGE)
    shown = min(page or len(pages), len(pages))
    panel = Panel("The log", "\n".join(pages[shown - 1]).strip(), f"page {shown} of {len(pages)}")
    message = Message(panel=panel, private=True)
    if buttons := page_buttons(shown, len(pages), "log", view.id):
        message.rows = [buttons]
    if page is None:
        body = "\n".join(f"{line}  " if line else "" for line in lines)
        heading = f"# {escape(view.fight.title or 'A fight')}\n\n"
        message.files = [File("fight-log.md", (heading + body).encode()[-_LARGEST_FILE:])]
    return message
