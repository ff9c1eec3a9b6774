"""Answers and provisions as neutral replies."""
