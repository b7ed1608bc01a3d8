"""Turns, movement, gear and care, in every system."""

from bot.rules import events as e
from bot.ui.kit.text import bold, counted, escape, names, signed
from bot.ui.narration.voice import LINE, PARAGRAPH, Voice, a, amount, dice, given, plus, tells

_REMARKS: dict[e.Remark, str] = {
    "out-of-turn": "⚠️ {} is acting out of turn.",
    "acted-twice": "⚠️ {} has already acted this round.",
    "out-of-reach": "{} cannot reach the target, and keeps their turn.",
    "only-step": "Of {}'s Arts, only Step on Shields and Spears applies in an armor fight.",
    "position-unused": "A good position counts only in an armor fight. Give {} a bonus instead.",
    "amount-unused": "{} has no hit points, and so needed no amount.",
    "sunder-not-on-offer": "{} cannot break that: it is not there, or not within reach.",
    "nothing-to-repair": "{} has nothing there that needs repair.",
    "overtaken": "⚠️ {} was healed, repaired or hurt after leaving this fight. That is lost: they "
    "are back as this fight left them.",
    "new-area": "**{}** is a new area.",
    "slips-past": "**Step on Shields and Spears:** no armed foe can stop {}.",
    "cannot-act": "⚠️ {} is acting, though a condition says that they cannot.",
    "cannot-move": "⚠️ {} is moving, though a condition says that they cannot.",
    "follows-only": "{} will follow, but not guard: minions take blows only when they and their "
    "master are on hit points.",
    "stays-behind": "{} cannot move, and stays behind.",
    "no-damage": "That attack deals {} no damage. **GM:** say what it does.",
    "no-strike-back": "{} cannot act, and does not strike back.",
    "no-attack": "{}'s attack does not happen.",
    "nothing-to-lose": "{} has nothing in hand to lose.",
    "too-many-conditions": "{} has as many conditions as anyone can, so this one does not take.",
    "plain-label": "A player's mark on a foe is a plain label. Only a GM can make “{}” take "
    "effect.",
    "side-done": "That is the whole turn of **{}**. **Next** passes it on.",
    "no-target": "{} has no foe in reach.",
    "surprise": "**Round 1.** Surprise: it belongs to **{}** alone.",
    "out-of-step": "⚠️ The rules have changed since that question was asked, so {} cannot go on. "
    "Give the command again.",
    "already-posted": "⚠️ The numbers of the NPCs who are already here have been posted, and stay "
    "in the channel. Next time, use /fight start secrets:on.",
    "harm-undone": "⚠️ That also heals or mends {}, and the saved character with them. If it was "
    "not meant to, /undo takes it back.",
    "routine-off": "That is no weapon of the routine, so {} makes one attack a turn with it.",
    "self-play-stopped": "⏸️ The fight has gone on by itself for long enough. /next resumes it.",
}


@tells(e.Remarked, LINE)
def _(it: e.Remarked, voice: Voice) -> str:
    if it.remark == "only-step" and voice.veils(it.name):
        return ""
    return _REMARKS[it.remark].format(escape(it.name))


@tells(e.RoundBegan, LINE)
def _(it: e.RoundBegan, voice: Voice) -> str:
    if not it.order[0][1]:
        return f"**Round {it.round}.** Initiative stays as it was."
    rolled = (
        f"{escape(name)} {' then '.join(_initiative(roll, voice.veils(name)) for roll in rolls)}"
        for name, rolls in it.order
    )
    return f"**Round {it.round}.** Initiative on a d6: {', '.join(rolled)}."


def _initiative(roll: e.Roll, veiled: bool) -> str:
    dex = "" if veiled else plus(roll.total - roll.faces[0], "DEX")
    return f"**{roll.faces[0]}**{given(roll)}{dex}"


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
    rolled += f"At a d6 for each wound, {dice(it.extra)}. " if it.extra else ""
    if not it.amount and it.left == it.most:
        return f"{rolled}{bold(it.name)} is already unhurt."
    gained = f"{it.amount} hp" if it.what == "hp" else counted(it.amount, "wound")
    return f"{rolled}{bold(it.name)} regains {gained}, and has **{it.left}** of {it.most}."


@tells(e.Repaired, LINE)
def _(it: e.Repaired, voice: Voice) -> str:
    if voice.veils(it.name):
        return f"{bold(it.name)}'s gear is repaired."
    return f"Repaired for {bold(it.name)}: {names(it.pieces, most=13)}."


@tells(e.Rested, LINE)
def _(it: e.Rested, voice: Voice) -> str:
    if it.kind == "town":
        return "🏘️ The party goes back to town. Everything is healed and mended."
    return "🌙 The party rests for a night. Those who rest have their uses back."


@tells(e.MoraleRolled, PARAGRAPH)
def _(it: e.MoraleRolled, voice: Voice) -> str:
    why = {"first": ", at the first loss", "half": ", with half down", "called": ""}[it.why]
    rolled = "" if voice.keeps_secrets else f": {dice(it.roll)} = **{it.roll.total}**"
    rolled += f", with {signed(it.bonus)} to morale" if it.bonus and rolled else ""
    result = f"The nerve of **{names(it.broken)}** breaks" if it.broken else "It holds"
    return f"**Morale** of {escape(it.side)}{why}{rolled}. {result}."


@tells(e.Quit)
def _(it: e.Quit, voice: Voice) -> str:
    return f"**{escape(it.name)} {'flees' if it.how == 'fled' else 'surrenders'}.**"


@tells(e.Idled, LINE)
def _(it: e.Idled, voice: Voice) -> str:
    return f"**{names(it.names)}** {'are' if it.names[1:] else 'is'} done."


@tells(e.PassedOver, LINE)
def _(it: e.PassedOver, voice: Voice) -> str:
    return f"⚠️ The turn is passed, though **{names(it.names)}** had yet to act."


@tells(e.SelfPlayed, PARAGRAPH)
def _(it: e.SelfPlayed, voice: Voice) -> str:
    return ""
