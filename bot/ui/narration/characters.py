"""Sentences for a saved sheet that changes for good."""

from bot.rules.advancement import LeveledUp, SheetChanged
from bot.rules.events import Roll
from bot.ui.kit.text import bold, counted, escape
from bot.ui.narration.voice import LINE, Voice, dice, plus, tells


@tells(SheetChanged, LINE)
def _(event: SheetChanged, voice: Voice) -> str:
    return f"{bold(event.name)}'s sheet changes: {escape(event.differences)}."


@tells(LeveledUp, LINE)
def _(event: LeveledUp, voice: Voice) -> str:
    gain = f", and gains {counted(event.hp, 'hit point')}" if event.hp else ""
    if event.face:
        roll = Roll(f"1d{event.die}", (event.face,), event.face, int(event.given))
        least = ", at least 1" if event.face + event.con < 1 else ""
        gain += f": {dice(roll)}{plus(event.con, 'CON')}{least}"
    lines = [f"⭐ {bold(event.name)} is now level **{event.level}**{gain}."]
    if event.level == 1:
        lines.append("They had no level. From now on, STR and DEX count in their d20 attacks.")
    if event.xp_lacking:
        lines.append(f"They are {event.xp_lacking:,} XP short of that level.")
    if event.differences:
        lines.append(f"-# {escape(event.differences)}")
    return "\n".join(lines)
