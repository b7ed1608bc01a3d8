"""Lists the moves or answers that are worth comparing. Moves on identical fighters count once."""

from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from bot.odds.bout import Opening
from bot.refusal import Refusal
from bot.rules import actions
from bot.rules.actions import Action
from bot.rules.fight import Answer, Fight, Fighter, Tally, freeze
from bot.rules.harm import harm_model_of
from bot.rules.tactics.legal import legal_moves

MOST = 40


class Candidate(Struct):
    move: Opening
    alike: list[str] = []
    """The other fighters on whom this move would have the same result."""


def candidates(fight: Fight, fighter: Fighter) -> tuple[list[Candidate], int]:
    """Return the candidates, and how many more were left out because of the limit."""
    moves: list[Opening] = (
        [Answer(choice) for choice in fight.question.choices]
        if fight.question
        else [*_moves(fight, fighter)]
    )
    named = {other.name: other for other in fight.fighters.values()}
    looks = _looks(fight)
    kinds: dict[bytes, dict[bytes, Candidate]] = {}
    for move in moves:
        name = _concerns(move)
        if name not in named:
            kinds[freeze(move)] = {b"": Candidate(move)}
            continue
        kind = b"" if isinstance(move, Answer) else freeze(actions.renamed(move, {name: ""}))
        first = kinds.setdefault(kind, {}).setdefault(looks[name], Candidate(move))
        if first.move is not move:
            first.alike.append(name)

    def endurance(candidate: Candidate) -> float:
        target = named.get(_concerns(candidate.move))
        return harm_model_of(fight, target).endurance(target) if target else 0

    # If there are too many moves, each kind keeps the targets who need the least damage to defeat.
    places = [
        place
        for kind in kinds.values()
        for place in enumerate(sorted(kind.values(), key=endurance))
    ]
    ranked = [candidate for _, candidate in sorted(places, key=lambda place: place[0])]
    return ranked[:MOST], len(ranked[MOST:])


def _moves(fight: Fight, fighter: Fighter) -> list[Action]:
    moves = legal_moves(fight, fighter)
    if not moves:
        fighter.require_up("make a move")
        raise Refusal(f"{fighter.name} can reach nobody, and has no other move to make.")
    if not fighter.can_act:
        raise Refusal(f"A condition keeps {fighter.name} from acting, so there is no move to make.")
    return moves


def _concerns(move: Opening) -> str:
    return move.choice if isinstance(move, Answer) else next(iter(actions.targets(move)), "")


def _looks(fight: Fight) -> dict[str, bytes]:
    """Return a fingerprint for each fighter's name. The rules treat equal ones in the same way."""
    fighters = fight.fighters.values()
    tied = Counter(fighter.master for fighter in fighters)
    tied.update(fighter.executing.target for fighter in fighters if fighter.executing)
    to_come = fight.order[fight.place :]
    return {
        fighter.name: freeze(
            (
                replace(fighter, name="", id=0, player="", origin=None, tally=Tally(), owner=None),
                fighter.owner is None,
                fighter.id in to_come,
                fighter.id if tied[fighter.id] else 0,
            )
        )
        for fighter in fighters
    }
