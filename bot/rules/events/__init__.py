"""Events: what happened in a fight. Replies, the log and the odds are all made from them.

This package holds the events of combat. Another feature defines its own beside its rules.
"""

from bot.rules.events.base import *  # noqa: F403
from bot.rules.events.blows import *  # noqa: F403
from bot.rules.events.effects import *  # noqa: F403
from bot.rules.events.field import *  # noqa: F403
from bot.rules.events.table import *  # noqa: F403
