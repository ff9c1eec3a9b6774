"""Telegram: updates in, messages with entities out."""
