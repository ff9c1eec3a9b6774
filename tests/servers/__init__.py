"""Slack and Telegram on loopback, refusing what the real ones refuse."""
