"""The `/auto` command, and sides that play themselves under `npcs:auto`."""

import random

from bot.refusal import Refusal
from bot.rules.actions import Auto, handles
from bot.rules.events import PassedOver, Remarked, SelfPlayed
from bot.rules.field import groups, turns
from bot.rules.fight import Fight, Fighter
from bot.rules.referee import Referee
from bot.rules.sheets.names import listed
from bot.rules.tactics import choosing


def plays_itself(fight: Fight) -> bool:
    """Return whether this turn is played automatically under `npcs:auto`."""
    if fight.rules.npcs != "auto" or not fight.round or len(fight.sides_up) < 2:
        return False
    pcs = [fighter for fighter in fight.fighters.values() if fighter.owner is not None]
    sides = {fighter.side for fighter in fight.takers(fight.turn)}
    return any(fighter.status == "up" for fighter in pcs) and not any(
        fighter.side in sides for fighter in pcs
    )


@handles(Auto)
def play(ref: Referee, action: Auto) -> None:
    fight = ref.fight
    turns.require_moment(ref, action.only_at)
    npcs, draw = _chosen(ref, action), random.Random(action.seed).random
    ref.self_play = True
    ref.tell(SelfPlayed())
    last_round = fight.round + turns.MOST_ROUNDS_UNATTENDED
    secrets = fight.rules.secrets == "on"
    tactic = choosing.Tactic(action.tactics, draw, uses_abilities=True, guesses=secrets)
    ordered, has_rounds = set(action.by) - set(action.grouped), ref.system.has_rounds
    while True:
        for npc in npcs:
            if len(fight.sides_up) < 2:
                break
            if npc.can_act or (has_rounds and npc.name in ordered):
                tactic.take_turn(ref, npc, rolls=has_rounds)
            elif not has_rounds and npc.status == "up":
                # Without rounds, this is the NPC's turn, so its conditions must run.
                ref.tell(turns.LostTurn(npc.name))
                turns.idle_away(ref, npc)
            turns.settle(ref)
        if not _passes(fight, action, npcs):
            return
        if fight.round >= last_round or (action.unbidden and ref.half_spent):
            ref.tell(Remarked("self-play-stopped", ""))
            return
        if skipped := [fighter.name for fighter in fight.waited_for]:
            ref.tell(PassedOver(skipped))
        # The GM answers the next side's questions, unless that side also plays itself.
        ref.self_play = False
        ref.set_faces_aside()
        turns.begin_next_turn(ref)
        turns.settle(ref)
        turns.move_along(ref, spent=False)
        if not (action.unbidden and plays_itself(fight)):
            return
        npcs, ref.self_play = _waiting_npcs(fight), True


def _chosen(ref: Referee, action: Auto) -> list[Fighter]:
    fight = ref.fight
    if len(fight.sides_up) < 2:
        raise Refusal("No foe is up for them to fight. The GM can /fight end.")
    if action.by:
        npcs = [
            fighter for fighter in groups.those_up(fight, action.by, "act") if fighter.owner is None
        ]
        if not npcs:
            raise Refusal("Only NPCs play themselves. A PC acts with /attack or another command.")
        if ref.system.has_rounds:
            npcs = groups.able(npcs, action.grouped, "act")
        return groups.narrowed(npcs, action.grouped, lambda fighter: not fighter.acted) or npcs
    if not fight.round:
        how = "Start round 1 with /next, or say" if ref.system.has_rounds else "Say"
        raise Refusal(f"It is nobody's turn. {how} who acts, as in /auto by:foes.")
    takers = fight.takers(fight.turn)
    if takers and all(map(fight.players, takers)):
        raise Refusal(
            f"It is the turn of {fight.turn_name(fight.turn)}, with no NPC to play. A PC's minions "
            "play only when named in by:."
        )
    npcs = _waiting_npcs(fight)
    if not npcs and not _passes(fight, action, npcs):
        awaited = listed([fighter.name for fighter in fight.waited_for]) or "Next"
        raise Refusal(f"No NPC is left to act in this turn, which is waiting for {awaited}.")
    return npcs


def _waiting_npcs(fight: Fight) -> list[Fighter]:
    return [fighter for fighter in fight.waited_for if not fight.players(fighter)]


def _passes(fight: Fight, action: Auto, npcs: list[Fighter]) -> bool:
    """Return whether the turn should be passed once these NPCs have acted."""
    if not action.passes or not fight.round or len(fight.sides_up) < 2:
        return False
    if action.by and not any(fight.turn in (fighter.side, fighter.id) for fighter in npcs):
        return False
    if action.unbidden and not plays_itself(fight) and fight.takers(fight.turn):
        return False
    return not any(fighter.owner is not None for fighter in fight.waited_for)
