"""Gets messages from the platforms to the dialogue, and its replies back, without losing any."""

from bot.service.platforms import check_platforms
from bot.service.run import serve

__all__ = ["check_platforms", "serve"]
