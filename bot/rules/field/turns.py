"""Beginning, spending, ending and passing turns."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from bot.refusal import Refusal
from bot.rules.actions import Done, Next, handles
from bot.rules.events import Event, Idled, PassedOver, Remarked, TurnBegan
from bot.rules.field import hiding, initiative
from bot.rules.fight import IN_PLAY, Fighter
from bot.rules.harm import stagger
from bot.rules.referee import Referee

MOST_ROUNDS_UNATTENDED = 10


class LostTurn(Event):
    """A condition kept a fighter from acting in their turn."""

    name: str


@handles(Next)
def pass_turn(ref: Referee, action: Next) -> None:
    fight = ref.fight
    if not ref.system.has_rounds:
        raise Refusal(
            f"There are no rounds or turns in {fight.system}: the GM says who acts. Just /attack."
        )
    require_moment(ref, action.only_at)
    if action.surprise:
        if fight.round:
            raise Refusal("Surprise comes before round 1. /fight reveal brings them in now.")
        hiding.reveal(
            ref, [fighter for fighter in fight.hidden.values() if fighter.side == action.surprise]
        )
        if not fight.takers(action.surprise):
            raise Refusal(f"Nobody on the side {action.surprise} is up to spring a surprise.")
        initiative.begin_with_surprise(ref, action.surprise)
    elif not any(fighter.status in IN_PLAY for fighter in fight.fighters.values()):
        raise Refusal("Nobody is there to take a turn. Use /join, /fight add or /heal first.")
    elif skipped := [fighter.name for fighter in fight.waited_for if fight.players(fighter)]:
        ref.tell(PassedOver(skipped))
    begin_next_turn(ref)


def require_moment(ref: Referee, moment: str | None) -> None:
    if moment not in (None, ref.fight.moment):
        raise Refusal("That turn has already been passed. The tracker shows whose turn it is now.")


def begin_next_turn(ref: Referee) -> list[Fighter]:
    """End this turn, begin the next, and return its takers. Someone must still be in play."""
    fight = ref.fight
    if fight.round and fight.place >= 0:
        end_turn(ref, fight.fighters.values())
    takers: list[Fighter] = []
    while not takers:
        fight.place += 1
        if fight.place >= len(fight.order):
            initiative.begin_round(ref)
        takers = fight.takers(fight.order[fight.place])
    ref.tell(TurnBegan(fight.turn_name(fight.turn) or ""))
    begin_turn(ref, takers)
    for listener in ref.listeners.side_ready:
        listener(ref, takers[0].side)
    return takers


def begin_turn(ref: Referee, takers: list[Fighter]) -> None:
    """Begin the turn of these fighters. Each step is done for all of them before the next."""
    # 1. Fighters who are recovering stop being staggered.
    stagger.rally(ref, takers)

    # 2. While rounds are running, conditions count a round and executions go on.
    if ref.fight.round:
        for listener in ref.listeners.round_passed:
            listener(ref, takers)

    # 3. Conditions deal their damage, and then `turn` abilities happen.
    for listener in ref.listeners.turn_began:
        listener(ref, takers)


def end_turn(ref: Referee, fighters: Collection[Fighter]) -> None:
    for listener in ref.listeners.turn_ended:
        listener(ref, fighters)


@contextmanager
def own_turn(ref: Referee, fighter: Fighter, *, without_rounds: bool = False) -> Iterator[None]:
    """Begin and end a turn for one fighter around a move that is made before round 1.

    If `without_rounds` is true, do that also in a system that has no rounds. The fighter may be
    defeated as the turn begins, so the caller must check that they are still up.
    """
    fight = ref.fight
    whole = not fight.round and not fight.between and (without_rounds or ref.system.has_rounds)
    if whole:
        begin_turn(ref, [fighter])
    yield
    if whole:
        end_turn(ref, [fighter])


def flag_timing(ref: Referee, fighter: Fighter) -> None:
    """Point out that a fighter acts out of turn, twice or against a condition. All are allowed."""
    fight = ref.fight
    if fight.round:
        if fight.turn not in (fighter.side, fighter.id):
            ref.tell(Remarked("out-of-turn", fighter.name))
        if fighter.acted:
            ref.tell(Remarked("acted-twice", fighter.name))
    if not fighter.can_act:
        ref.tell(Remarked("cannot-act", fighter.name))


def spend_turn(ref: Referee, fighter: Fighter) -> None:
    flag_timing(ref, fighter)
    fighter.acted = ref.system.has_rounds and not ref.fight.between
    fighter.holding = False


@handles(Done)
def done(ref: Referee, action: Done) -> None:
    fight = ref.fight
    named = fight.all_named(action.fighters)
    idle = [
        fighter
        for fighter in named
        if fighter.status in IN_PLAY and not (fighter.acted and fight.round)
    ]
    if not idle:
        named[0].require_up("spend a turn")
        raise Refusal(f"{named[0].name} has already acted this round, so nothing changed.")
    ref.tell(Idled([fighter.name for fighter in idle]))
    for fighter in idle:
        if fight.round and fight.turn not in (fighter.side, fighter.id):
            ref.tell(Remarked("out-of-turn", fighter.name))
        idle_away(ref, fighter)


def idle_away(ref: Referee, fighter: Fighter) -> None:
    """Spend a turn on nothing. A fighter who holds ground goes on holding it."""
    with own_turn(ref, fighter, without_rounds=True):
        fighter.acted = ref.system.has_rounds


def settle(ref: Referee) -> None:
    """Announce that a move is over, so that `fall` abilities and morale checks can follow it."""
    for listener in ref.listeners.move_ended:
        listener(ref)


def move_along(ref: Referee, *, spent: bool) -> None:
    """Pass finished turns under `pass:auto`. Otherwise say so if this command `spent` the turn."""
    fight = ref.fight
    last_round = fight.round + MOST_ROUNDS_UNATTENDED
    while fight.round and not fight.waited_for and len(fight.sides_up) > 1:
        if fight.rules.pass_ != "auto":
            if spent:
                ref.tell(Remarked("side-done", fight.turn_name(fight.turn) or ""))
            return
        if fight.round >= last_round or ref.half_spent:
            ref.tell(Remarked("self-play-stopped", ""))
            return
        ref.set_faces_aside()
        begin_next_turn(ref)
        settle(ref)
