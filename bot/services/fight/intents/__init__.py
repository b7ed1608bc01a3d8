"""An intent turns what a member typed into an action. It finds names and checks permissions.

The rules decide later whether the action is legal, because it may first have to wait.
"""

from bot.services.fight.intents.attacks import *  # noqa: F403
from bot.services.fight.intents.care import *  # noqa: F403
from bot.services.fight.intents.movement import *  # noqa: F403
from bot.services.fight.intents.roster import *  # noqa: F403
from bot.services.fight.intents.turns import *  # noqa: F403
