"""The buttons under a table's result that names foes."""

from bot.services.fight.result_foes import Offer, short_hash
from bot.ui.fight.setting_up import LONGEST_ADDRESS
from bot.ui.kit.message import Button, Control

FIGHT = Control("meet")
REACTION = Control("reaction")
ODDS = Control("chances")


def result_buttons(offer: Offer, user_id: int) -> list[Button]:
    """Make the buttons. About ten kinds of foe fit in an address; with more, only Reaction does."""
    roller = short_hash(user_id)
    reaction, odds = REACTION.button("Reaction", roller), ODDS.button("Odds", roller, offer.ticket)
    if len(odds.address) > LONGEST_ADDRESS:
        return [reaction]
    fight = FIGHT.button("Fight", roller, offer.ticket, style="danger")
    return [fight, reaction, odds] if offer.has_party else [fight, reaction]
