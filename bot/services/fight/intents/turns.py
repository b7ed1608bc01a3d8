"""Turns commands for passing turns, automatic play and morale into actions for the rules."""

from typing import Literal

from bot.refusal import Refusal
from bot.rules import actions
from bot.rules.sheets.names import find, same_as
from bot.rules.systems import SYSTEMS
from bot.services.session.access import Access


def next_turn(
    access: Access, moment: str | None = None, surprise: str | None = None
) -> actions.Next:
    """Pass the turn. `moment` names the turn that a button was made for. Any other is refused."""
    fight = access.fight
    if moment not in (None, fight.moment):
        raise Refusal("That turn has already been passed, so nothing changed.")
    if surprise:
        access.require_gm("spring a surprise")
        sides = list(dict.fromkeys([*fight.sides, *(it.side for it in access.hidden)]))
        return actions.Next(moment, find(surprise, sides, "side"))
    if access.is_gm or not fight.round:
        if SYSTEMS[fight.system].has_rounds:
            access.require_gm("start round 1")
        return actions.Next(moment)
    # If NPCs play automatically and nobody is waited for, any player may pass the turn.
    unattended = fight.rules.npcs == "auto" and not fight.waited_for
    mine = [fighter for fighter in fight.fighters.values() if access.runs(fighter)]
    if not any(unattended or fight.turn in (it.side, it.id) for it in mine):
        raise Refusal(
            f"It is the turn of {fight.turn_name(fight.turn) or 'someone else'}. Only a GM, or a "
            "player whose turn it is, can pass it."
        )
    return actions.Next(fight.moment)


def done(access: Access, by: str | None) -> actions.Done:
    """End turns. Without `by`, end those of all the caller's fighters who have yet to act.

    A player with several PCs ends only the turns of their default PC and its minions.
    """
    if by:
        return actions.Done(access.own_group(by))
    fight, me = access.fight, access.caller.user_id
    awaited = [it for it in fight.waited_for if me in fight.players(it)]
    if not awaited and access.is_gm:
        awaited = [it for it in fight.waited_for if not fight.players(it)]
    if not awaited or sum(it.owner == me for it in awaited) > 1:
        fighter = access.own(None)
        if me not in (fight.players(fighter) or [me]):
            raise Refusal(
                f"{fighter.name} is a player's. To spend their turn, add by: with the name."
            )
        awaited = [fighter, *(it for it in awaited if it.master == fighter.id)]
    return actions.Done([fighter.name for fighter in awaited])


def auto(
    access: Access,
    by: str | None = None,
    tactics: Literal["spread", "weakest", "random"] = "spread",
    passes: bool = True,
    moment: str | None = None,
) -> actions.Auto:
    if not by:
        access.require_gm("play the NPCs' turn")
        return actions.Auto([], tactics, passes, only_at=moment)
    if tactics == "weakest" and access.secrets_apply:
        raise Refusal("Who is weakest is one of this fight's secrets. Choose other tactics.")
    npcs = access.own_many(by)
    # A GM who names a whole side does not mean the players' minions on that side.
    if same_as(by, access.fight.sides) and access.is_gm:
        npcs.fighters = [
            it for it in npcs.fighters if not access.fight.players(it)
        ] or npcs.fighters
    return actions.Auto(npcs.names, tactics, passes, npcs.grouped, moment)


def morale(access: Access, target: str, bonus: int) -> actions.CheckMorale:
    access.require_gm("check morale")
    return actions.CheckMorale(access.many(target).names, bonus)
