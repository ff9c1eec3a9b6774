"""The conversation: one dialogue core, neutral replies, thin adapters and the command line."""
