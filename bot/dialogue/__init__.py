"""The one dialogue core behind every adapter."""

from bot.dialogue.commands import COMMANDS
from bot.dialogue.core import Dialogue
from index.answer import MAX_QUESTION as MAX_MESSAGE

__all__ = ["COMMANDS", "MAX_MESSAGE", "Dialogue"]
