"""Sentences for what happens to a party and to saved characters outside a fight."""

from bot.rules import events as e
from bot.rules.systems import SYSTEMS
from bot.ui.kit.text import bold, escape, mentions, names
from bot.ui.narration.voice import LINE, Voice, tells


@tells(e.PartyNews, LINE)
def _(event: e.PartyNews, voice: Voice) -> str:
    who, several = f"**{names(event.names)}**", len(event.names) > 1
    s = "" if several else "s"
    match event.tiding:
        case "formed":
            return (
                f"🏕️ A party forms: {bold(event.title or 'nameless')}, in **{event.other}** "
                f"({SYSTEMS[event.other].summary}).\nPlayers: bring a saved character with /party "
                "join. GM: /hit springs a trap, and /fight start party:true brings everyone in."
            )
        case "adopted":
            return f"🏕️ The party is now at home in <#{event.other}> too."
        case "joined":
            master = (
                f" as {escape(event.other)}'s minion{'s' if several else ''}" if event.other else ""
            )
            return f"{who} join{s} the party{master}."
        case "left":
            return f"{who} leave{s} the party."
        case "gm" | "no-longer-gm":
            member = mentions([int(event.other)]) or "A member"
            return (
                f"{member} is {'now' if event.tiding == 'gm' else 'no longer'} a GM of the party."
            )
        case "disbanded":
            return "The party disbands. Its characters stay saved, as they are. /undo reunites it."
        case "fighting":
            return f"The party is here: **{names(event.names, most=12)}**."
        case "passed-over":
            return f"Passed over, being in a fight: {who}."
        case "changed-since":
            return (
                f"⚠️ {who} had been healed, repaired or hurt elsewhere meanwhile. That is kept, "
                "and only this command's difference is counted."
            )
        case "rejoined":
            return (
                f"⚠️ {who} had changed since, and comes back as saved now. So nothing after this "
                "can be redone."
            )
        case "uses-back":
            return f"{who} has every ability's uses back."
