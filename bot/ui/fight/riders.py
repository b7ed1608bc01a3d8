"""The button with which a GM has the saves against riders rolled from now on."""

from bot.rules.events import RiderNamed
from bot.services.session.sessions import View
from bot.ui.fight.event_buttons import offers_buttons
from bot.ui.kit.message import Button, Control
from bot.ui.narration import Voice

ROLL_RIDERS = Control("roll-riders")


@offers_buttons(RiderNamed)
def _offer_to_roll(event: RiderNamed, view: View, voice: Voice) -> list[Button]:
    if event.save != "off" or view.fight.rules.riders == "roll" or view.fight.between:
        return []
    return [ROLL_RIDERS.button("Roll riders from now on", view.id)]
