"""A provision's warnings go wherever the provision does."""

import pytest

from bot.dialogue import Dialogue
from index.store import Store
from tests.talking import HOUSING, Talker

NOTE = "The Roofs Act goes further."


@pytest.fixture(autouse=True)
def noted(settings):
    Store(settings.home).add([HOUSING])
    (settings.home / "operator.toml").write_text(f'[[notes]]\nprovisions = ["2"]\ntext = "{NOTE}"')


def test_a_search_warns_under_the_excerpt(settings, lawbot):
    blocks = Talker(Dialogue(settings)).say("/search roof leaks").blocks
    assert blocks[2].text.startswith("If the roof leaks")
    assert blocks[3].text == f"⚠ {NOTE}"
    assert lawbot("search", "roof leaks").count(NOTE) == 1
    assert lawbot("search", "roof leaks", "--json")["ranked"][0]["warnings"] == [NOTE]


def test_explain_warns_in_json(lawbot):
    row = lawbot("explain", "Article 2", "--json")
    assert (row["warnings"], row["current"], row["repealed"]) == ([NOTE], True, False)
    assert "current" not in lawbot("explain", "If it rains, we stay.", "--json")
