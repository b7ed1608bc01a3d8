"""The fight itself: its roster, its rules, and answers to its questions."""

from bot.rules import events as e
from bot.rules.sheets.options import SHEET_OPTIONS
from bot.rules.systems import SYSTEMS
from bot.ui.glossary import HOUSE_RULES
from bot.ui.narration.voice import LINE, PARAGRAPH, Voice, tells
from bot.ui.text import bold, escape, mentions, names

_WITHOUT_SEQUEL = {
    ("parting", "yes"): "{} takes a free attack.",
    ("parting", "no"): "{} lets them go.",
    ("disarm", "no"): "{} lets the weapon be.",
    ("gore", "no"): "{} lets the blow pass.",
    ("recover", "give-up"): "{} gives up on it, and keeps the turn.",
    ("recover", "spend"): "{} spends the turn on it.",
    ("stay", "yield"): "{} yields.",
    ("critical", "wound"): "{} presses for one more wound.",
    ("cost", "hit"): "The cost for {} is a blow in return.",
    ("cost", "other"): "The cost for {} is the GM's to narrate.",
}


@tells(e.Began)
def _(it: e.Began, voice: Voice) -> str:
    title = f"{bold(it.title)} begins" if it.title else "A fight begins"
    return f"{title}, in **{it.system}** ({SYSTEMS[it.system].summary})."


@tells(e.Ended, PARAGRAPH)
def _(it: e.Ended, voice: Voice) -> str:
    return "The fight is over."


@tells(e.Joined, LINE)
def _(it: e.Joined, voice: Voice) -> str:
    several = len(it.names) > 1
    said = f"**{names(it.names, most=4)}** {'join' if several else 'joins'} {escape(it.side)}"
    if it.master:
        said += f" as {escape(it.master)}'s minion{'s' * several}"
    return f"{said}." if it.area == "field" else f"{said}, in {escape(it.area)}."


@tells(e.Edited, LINE)
def _(it: e.Edited, voice: Voice) -> str:
    changes = []
    for name, value in it.changes.items():
        if name in SHEET_OPTIONS and name != "weapon" and voice.veils(*it.names):
            changes.append(name)
        elif name == "owner":
            changes.append(f"owner {mentions([int(value)])}")
        else:
            shown = ("yes" if value else "no") if isinstance(value, bool) else str(value)
            changes.append(f"{name} {bold(f'd{shown}' if name == 'hd' else shown or 'none')}")
    return f"Changed for **{names(it.names, most=4)}**: {', '.join(changes)}."


@tells(e.Removed, LINE)
def _(it: e.Removed, voice: Voice) -> str:
    return f"Taken off the tracker: **{names(it.names, most=4)}**."


@tells(e.RulesSet, LINE)
def _(it: e.RulesSet, voice: Voice) -> str:
    rules = it.rules.items()
    return "\n".join(f"House rule `{r}:{value}`. {HOUSE_RULES[r][value]}" for r, value in rules)


@tells(e.GmSet, LINE)
def _(it: e.GmSet, voice: Voice) -> str:
    member = mentions([it.member]) or "A member"
    return f"{member} is {'no longer' if it.removed else 'now'} a GM of this fight."


@tells(e.PolicySet, LINE)
def _(it: e.PolicySet, voice: Voice) -> str:
    answers = ", ".join(f"`{kind}:{answer}`" for kind, answer in it.answers.items())
    return f"Standing answers for **{names(it.names, most=4)}**: {answers}."


@tells(e.Answered, LINE)
def _(it: e.Answered, voice: Voice) -> str:
    """Most answers go without saying, since what they lead to is told next."""
    name = escape(it.name)
    said = [_WITHOUT_SEQUEL.get((it.kind, it.choice), "").format(name)]
    if it.kind == "blow":
        said = [f"{name} picks **{it.choice.replace('+', ' + ')}**."]
    elif it.kind == "guard":
        taker = "the minions" if it.choice == "minions" else escape(it.choice)
        deed = "shields the minions" if it.choice == "master" else f"lets {taker} take the blow"
        said = [f"As master, {name} {deed}."]
    if it.always:
        said.append(f"({name} will not be asked again; /policy {it.kind}:ask undoes that.)")
    if it.note:
        said.append(f"“{escape(it.note)}”")
    return " ".join(filter(None, said))


@tells(e.SpareFaces, LINE)
def _(it: e.SpareFaces, voice: Voice) -> str:
    return f"Spare faces, not used: {' '.join(map(str, it.faces[:30]))}."


@tells(e.Dropped, PARAGRAPH)
def _(it: e.Dropped, voice: Voice) -> str:
    return f"Dropped from the line: {escape(it.command)}. {escape(it.reason)}"
