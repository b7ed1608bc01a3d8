"""Turns, movement, gear and care, in every system."""

from bot.rules import events as e
from bot.ui.narration.voice import LINE, PARAGRAPH, Voice, a, amount, given, tells
from bot.ui.text import bold, counted, escape, names

_REMARKS: dict[e.Remark, str] = {
    "out-of-turn": "⚠️ {} is acting out of turn.",
    "acted-twice": "⚠️ {} has already acted this round.",
    "out-of-reach": "{} cannot reach the target, and keeps their turn.",
    "only-step": "Of {}'s Arts, only Step on Shields and Spears applies in an armor fight.",
    "position-unused": "A good position counts only in an armor fight. Give {} a bonus instead.",
    "amount-unused": "Nobody has hit points here, so {} needed no amount.",
    "sunder-not-on-offer": "{} cannot break that: it is not there, or not within reach.",
    "nothing-to-repair": "{} has nothing there that needs repair.",
    "overtaken": "⚠️ {} was healed, repaired or hurt after leaving this fight. That is lost: they "
    "are back as this fight left them.",
    "new-area": "**{}** is a new area.",
    "slips-past": "**Step on Shields and Spears:** no armed foe can stop {}.",
}


@tells(e.Remarked, LINE)
def _(it: e.Remarked, voice: Voice) -> str:
    return _REMARKS[it.remark].format(escape(it.name))


@tells(e.RoundBegan, LINE)
def _(it: e.RoundBegan, voice: Voice) -> str:
    if not it.order[0][1]:
        return f"**Round {it.round}.** Initiative stays as it was."
    rolled = (
        f"{escape(name)} {' then '.join(f'**{roll.total}**{given(roll)}' for roll in rolls)}"
        for name, rolls in it.order
    )
    return f"**Round {it.round}.** Initiative on a d6: {', '.join(rolled)}."


@tells(e.TurnBegan, LINE)
def _(it: e.TurnBegan, voice: Voice) -> str:
    return f"The turn goes to {bold(it.name)}."


@tells(e.Fell)
def _(it: e.Fell, voice: Voice) -> str:
    if it.helpless:
        return f"**{escape(it.name)} is helpless.** An ally can /aid them, or a foe /execute them."
    return f"**{escape(it.name)} is out.**"


@tells(e.Rose, LINE)
def _(it: e.Rose, voice: Voice) -> str:
    return f"{bold(it.name)} is back up."


@tells(e.Decided, PARAGRAPH)
def _(it: e.Decided, voice: Voice) -> str:
    left = f"One side is left standing: {bold(it.side)}." if it.side else "Nobody is left standing."
    return f"🏁 {left} The GM can end the fight."


@tells(e.Moved, LINE)
def _(it: e.Moved, voice: Voice) -> str:
    how = f"follows {escape(it.following)}" if it.following else "moves"
    return f"{bold(it.name)} {how} to {bold(it.area)}."


@tells(e.Engaged, LINE)
def _(it: e.Engaged, voice: Voice) -> str:
    return f"{bold(it.name)} engages {bold(it.target)}."


@tells(e.Disengaged, LINE)
def _(it: e.Disengaged, voice: Voice) -> str:
    return f"{bold(it.name)} disengages."


@tells(e.Held, LINE)
def _(it: e.Held, voice: Voice) -> str:
    return f"{bold(it.name)} holds ground in {bold(it.area)}, in the way of foes who come or go."


@tells(e.Equipped, LINE)
def _(it: e.Equipped, voice: Voice) -> str:
    if it.picked_up:
        return f"{bold(it.name)} spends the turn to pick up the {escape(it.weapon)}."
    return f"{bold(it.name)} now fights with {a(it.weapon)}."


@tells(e.Healed, LINE)
def _(it: e.Healed, voice: Voice) -> str:
    if voice.veils(it.name):
        return f"{bold(it.name)} is healed."
    rolled = f"Healing {amount(it.roll)}. " if it.roll and it.roll.faces else ""
    if not it.amount and it.left == it.most:
        return f"{rolled}{bold(it.name)} is already unhurt."
    gained = f"{it.amount} hp" if it.what == "hp" else counted(it.amount, "wound")
    return f"{rolled}{bold(it.name)} regains {gained}, and has **{it.left}** of {it.most}."


@tells(e.Repaired, LINE)
def _(it: e.Repaired, voice: Voice) -> str:
    return f"Repaired for {bold(it.name)}: {names(it.pieces, most=13)}."


@tells(e.ConditionSet, LINE)
def _(it: e.ConditionSet, voice: Voice) -> str:
    if it.removed:
        return f"{bold(it.name)} is no longer {escape(it.condition)}."
    lasting = f" for {counted(it.rounds, 'round')}" if it.rounds else ""
    return f"{bold(it.name)} is now {bold(it.condition)}{lasting}."
