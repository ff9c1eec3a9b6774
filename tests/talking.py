"""Talk to a dialogue as a person would, and give it small laws of our own."""

import itertools

from bot.incoming import Incoming, Person
from index.law import Article, Law

_ids = itertools.count()

HOUSING = Law(
    "housing",
    "Housing Code",
    (
        Article("1", "This Code applies to homes that are let for rent.", "Application"),
        Article(
            "2",
            "If the roof leaks, the landlord must repair the roof; provided, however, that this "
            "does not apply if the tenant broke the roof.",
            "Repairs",
        ),
        Article("3", "The landlord must return the deposit within 14 days.", "Deposit"),
        Article("4", "Deleted"),
        Article(
            "5", "If the tenant has a compelling reason, the tenant may keep an animal.", "Animals"
        ),
        Article(
            "6",
            "If a fence falls, or if a gate falls, the neighbour must share the cost.",
            "Fences",
        ),
    ),
    "Ruritania",
    "2024-01-01",
)
HANDBOOK = Law(
    "handbook",
    "Staff Handbook",
    (
        Article(
            "77", "If an employee is dismissed, the employer must pay secret money.", "Dismissal"
        ),
    ),
    "Ruritania",
    "2025-01-01",
)


class Talker:
    def __init__(self, dialogue, user="1", chat=None, **place):
        self.dialogue, self.person = dialogue, Person("telegram", user)
        self.chat, self.place, self.last = chat or user, place, None

    def incoming(self, text="", **extra):
        return Incoming(str(next(_ids)), self.person, self.chat, text, **self.place | extra)

    def say(self, text="", **extra):
        self.last = self.dialogue.respond(self.incoming(text, **extra))
        return self.last

    def press(self, label, reply=None):
        (button,) = [
            b for row in (reply or self.last).buttons for b in row if b.label.startswith(label)
        ]
        return self.say(action=button.action)


def marked_words(reply, style):
    quotes = [block for block in reply.blocks if block.tone == "quote"]
    return [
        block.text[m.start : m.end] for block in quotes for m in block.marks if m.style == style
    ]
