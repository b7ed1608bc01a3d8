"""Names whoever a fight is waiting for, in a message that pings nobody."""

from bot.rules.fight import Fight
from bot.rules.questions import KINDS
from bot.ui.kit.text import bold


def whose_answer(fight: Fight) -> str:
    question = fight.question
    assert question
    players = [] if KINDS[question.kind].gm_only else fight.players(fight.named(question.fighter))
    return f"{'the player' if any(players) else 'the GM'} to answer for {bold(question.fighter)}"
