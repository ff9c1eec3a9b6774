"""Measuring search and verdicts. Nothing here needs torch."""
