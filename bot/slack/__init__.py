"""Slack: events, commands and presses in, Block Kit out."""
