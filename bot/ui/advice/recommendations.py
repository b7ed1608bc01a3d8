"""Show the best move and the fair number of foes, in words, charts and buttons."""

from msgspec import Struct

from bot.odds.balance import Balance
from bot.odds.best import Ranked, Ranking
from bot.odds.bout import Opening
from bot.odds.opposition import Opposition
from bot.rules import actions
from bot.rules.fight import Answer, Fight
from bot.rules.tactics.plans import Tactics
from bot.services.advice.fingerprints import fingerprint
from bot.ui.advice import charts
from bot.ui.advice.odds import OUT_OF_TIME, how_they_play
from bot.ui.fight.prompts import ANSWER
from bot.ui.fight.replies import fitted
from bot.ui.kit.folding import folded
from bot.ui.kit.message import Button, Control, File, Message
from bot.ui.kit.text import bold, clip, counted, escape, names, plain

MAKE_MOVE, CHANGE_FOES = Control("advised"), Control("balanced")

_SHOWN, _BUTTONS = 12, 3
_HIDDEN = "-# Hidden fighters are left out."


class Asked(Struct):
    """The advice was asked for this fight and these tactics, by a GM or by a player."""

    fight: Fight
    tactics: Tactics
    by_gm: bool = False


def command(move: Opening) -> str:
    """Write a move as the command that a member would type."""
    match move:
        case Answer():
            return f"/answer choice:{move.choice}"
        case actions.Attack():
            weapon = f" weapon:{move.weapon}" if move.weapon else ""
            return f"/attack target:{move.target} by:{move.by[0]}{weapon}"
        case actions.Breath():
            return f"/breath by:{move.by}"
        case actions.Use():
            target = f" target:{plain(folded(move.targets))}" if move.targets else ""
            return f"/use ability:{move.ability}{target} by:{move.by}"
        case actions.Aid():
            return f"/aid target:{move.target} by:{move.by}"
        case actions.Execute():
            return f"/execute target:{move.target} by:{move.by}"
        case actions.Equip():
            return f"/equip weapon:{move.weapon} by:{move.by}"
        case actions.Move():
            return f"/move area:{move.area} fighter:{move.fighters[0]}"
    raise NotImplementedError(type(move))


def ranking_in_words(asked: Asked, ranking: Ranking, shown: int = _SHOWN) -> str:
    fight, moves = asked.fight, ranking.moves
    what = "answer" if fight.question else "move"
    lines = [
        f"{what.title()}s for {bold(ranking.by)}, by the chance that {bold(ranking.side)} wins:"
    ]
    close = [str(place) for place, move in enumerate(moves, 1) if move.close]
    lines += [f"{place}. {_ranked(move)}" for place, move in enumerate(moves[:shown], 1)]
    if rest := moves[shown:]:
        lines.append(f"And {counted(len(rest), f'more {what}')}, at {rest[0].wins:.0%} or less.")
    if len(close) > 1:
        which = f"{what.title()}s {names(close, 8)}" if len(close) < len(moves) else "These"
        lines.append(f"\n{which} **cannot be told apart** in this many fights.")
    elif len(moves) > 1:
        lines.append(f"\nThe first {what} is **clearly best**.")
    fighter = fight.named(ranking.by)
    if fight.round and not fight.question and fighter not in fight.waited_for:
        lines.append(
            f"{escape(fighter.name)} has no turn just now. This is as if they acted anyway."
        )
    if ranking.out_of_time:
        lines.append(OUT_OF_TIME)
    if ranking.left_out:
        lines.append(f"-# {counted(ranking.left_out, f'more {what}')} would be over the limit.")
    fights = counted(sum(it.fights for it in moves), "simulated fight")
    lines.append(
        f"-# From {fights}, with the same dice for each {what}. Margins are in points, at 95% "
        "confidence for all of them together."
    )
    lines.append(f"-# After that: {how_they_play(fight, asked.tactics)}")
    if asked.by_gm and fight.hidden:
        lines.append(_HIDDEN)
    return "\n".join(lines)


def _ranked(move: Ranked) -> str:
    """Write one line of the ranking. The command comes last, so that it is easy to copy."""
    alike = f" (1 of {len(move.alike) + 1} alike)" if move.alike else ""
    return f"**{move.wins:.0%}** ±{move.margin * 100:.1f}{alike} {escape(command(move.move))}"


def best_move(asked: Asked, button: tuple[int, str, int] | None, ranking: Ranking) -> Message:
    """Show the ranking, with a button for each of the best moves.

    `button` holds the fight's id, its stamp and the fighter's id. It is None if the caller does not
    run that fighter, and then there are no buttons.
    """
    pending, message = asked.fight.pending, Message()
    if button:
        first, *others = (
            ANSWER.address(button[0], pending.serial, pending.question.choices.index(move.choice))
            if pending and isinstance(move, Answer)
            else MAKE_MOVE.address(*button, fingerprint(move))
            for move in (it.move for it in ranking.moves[:_BUTTONS])
        )
        label = "Give the answer" if pending else "Make the move"
        rest = [Button(f"No. {place}", it) for place, it in enumerate(others, 2)]
        message.rows = [[Button(label, first, "primary"), *rest]]
    return fitted(ranking_in_words(asked, ranking), message)


def balance_in_words(asked: Asked, foes: Opposition, wanted: float, found: Balance) -> str:
    chosen, party, present = found.chosen, bold(foes.party), len(foes.present)
    lines = [
        f"**{chosen.count} × {escape(foes.name)}** comes nearest to {wanted:g}%: {party} wins "
        f"**{chosen.wins:.0%}** ±{chosen.margin * 100:.1f}. On average "
        f"{chosen.fallen:.1f} PCs are down at the end."
    ]
    if found.without:
        lines.append(
            f"**The other foes are already too many** for that chance: with no "
            f"{escape(foes.name)} at all, {party} wins {found.without.wins:.0%}. Remove some of "
            "them first."
        )
    elif found.limit == "too many":
        lines.append("**Even one is too many** for that chance. Try a weaker foe.")
    elif found.limit == "too few":
        lines.append(
            f"**Even {chosen.count} are too few**, and no more can be added at once. Try a "
            "stronger foe."
        )
    if present:
        more = chosen.count - present
        change = f"add {more}" if more > 0 else f"take {-more} away" if more else "leave it so"
        lines.append(f"The fight has {present} up, so {change}.")
    if others := [it for it in found.curve if it.count != chosen.count]:
        wins = ", ".join(f"{it.wins:.0%} against {it.count}" for it in others)
        lines.append(f"It wins {wins}.")
    if found.out_of_time:
        lines.append(OUT_OF_TIME)
    lines.append(
        f"-# From {counted(found.fights, 'simulated fight')}, {chosen.fights:,} of them at this "
        "count and fewer at the others. The margin is in points, at 95% confidence."
    )
    lines.append(f"-# {how_they_play(asked.fight, asked.tactics)}")
    if asked.fight.question:
        lines.append("-# It leaves out whatever the open question leads to.")
    if asked.by_gm and asked.fight.hidden:
        lines.append(_HIDDEN)
    return "\n".join(lines)


def fair_fight(
    asked: Asked, foes: Opposition, wanted: float, button: tuple[int, str, str], found: Balance
) -> Message:
    """Show the fair number of foes. A GM also gets a button that adds or removes them.

    `button` holds the fight's id (0 for a party), and the fingerprints by which a click checks the
    fight and finds the foes.
    """
    text, count = balance_in_words(asked, foes, wanted, found), found.chosen.count
    points = [(it.count, it.wins, it.margin, it.fallen) for it in found.curve]
    chart = charts.balance_chart(foes.name, points, count, wanted / 100)
    alt = clip(f"Charts of wins and of fallen PCs against the count. {plain(text)}", 1000)
    message, more = Message(files=[File("balance.png", chart, alt)]), count - len(foes.present)
    if asked.by_gm and more:
        label = "Add them" if more > 0 else "Take them away"
        text += "" if button[0] else "\n-# The button also starts the fight, with the party in it."
        message.rows = [[CHANGE_FOES.button(label, *button, count, style="primary")]]
    return fitted(text, message)
