"""The card that the whole party sees, and the wandering checks that only its GM sees."""

from bot.rules.exploring.state import Delve
from bot.services.exploring.checks import Checks
from bot.services.session.base import Report
from bot.ui.kit.message import Control, Message, Panel
from bot.ui.kit.text import bold, counted, escape
from bot.ui.narration import Voice, narrate
from bot.ui.tables import results

NEXT_TURN = Control("next-turn")
LIGHT_TORCH = Control("torch")

_MINUTES_A_TURN = 10
_CHECKS_SHOWN = 12


def card(report: Report) -> Message:
    """Nothing here may depend on a wandering check."""
    party, party_id = report.view.fight, report.view.id
    story = "\n".join(narrate(entry.events, Voice(party)) for entry in report.entries)
    lines = [f"🕰️ {_time(party.delve.turns)}", _lights(party.delve)]
    panel = Panel(f"{escape(party.title)} · turn {party.delve.turns}", "\n".join(lines))
    buttons = [
        NEXT_TURN.button("Next turn", party_id, style="primary"),
        LIGHT_TORCH.button("Light a torch", party_id),
    ]
    return Message(story, panel, [buttons])


def for_gm(checks: Checks, with_settings: bool) -> Message:
    wandering = checks.wandering
    lines = []
    if wandering.table is None:
        lines.append("No wandering checks are made. /explore table: starts them.")
    elif with_settings or not checks.faces:
        often = "turn" if wandering.every == 1 else f"{wandering.every} turns"
        lines.append(
            f"Every {often}, there is a {wandering.chance} in 6 chance of a roll on "
            f"{bold(checks.table_name)}. Only a GM sees the checks."
        )
    if checks.faces:
        shown = [f"turn {turn} d6 **{face}**" for turn, face in checks.faces.items()]
        if len(shown) > _CHECKS_SHOWN:
            shown = ["…", *shown[-_CHECKS_SHOWN:]]
        outcome = "**An encounter!** Time stops here." if checks.encounter else "Nothing comes."
        lines.append(f"👁️ Wandering check: {', '.join(shown)}. {outcome}")
    if checks.encounter:
        return results.rolled(checks.encounter, private=True, before="\n".join(lines))
    return Message("\n".join(lines), private=True)


def _time(turns: int) -> str:
    hours, minutes = divmod(turns * _MINUTES_A_TURN, 60)
    parts = [counted(hours, "hour")] if hours else []
    if minutes or not hours:
        parts.append(counted(minutes, "minute"))
    return f"{' '.join(parts)} of exploring"


def _lights(delve: Delve) -> str:
    longest_first = sorted(delve.lights, key=lambda light: -light.turns_left)
    lines = [
        f"🔥 {light.kind.title()}: {counted(light.turns_left, 'turn')} left"
        for light in longest_first
    ]
    return "\n".join(lines) or "🌑 No light"
