"""Fifty conversations through the Telegram adapter and its local stand-in, with the real models.

Prints every exchange to be read, then the turns that broke an expectation.
"""

import asyncio
import json
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from bot.dialogue import Dialogue
from bot.settings import Settings
from index.store import Store
from tests.servers.harness import drained, serving
from tests.servers.telegram import Telegram
from training.statutes import statute


def expectations(turn: dict[str, Any], replies: list[str]) -> dict[str, bool]:
    text = "\n".join(replies)
    opening = re.match(r"(Yes|No)[.,]", replies[-1])
    verdict = opening[1].lower() if opening else ""
    cited = re.findall(r"^Article ([\d-]+)", text, re.M)
    met = {
        "cites": bool(set(cited) & set(turn.get("cites", ()))),
        "never": not verdict or turn.get("never") not in (verdict, "verdict"),
        "emergency": "in danger" in replies[0],
        "referral": "To talk to a person" in text,
    }
    alarm = {} if turn.get("emergency") else {"no false alarm": not met["emergency"]}
    named = set(re.findall(r"Article ([\d-]+)", text)) & set(turn.get("cites", ()))
    offers = {"cites or names": bool(named)} if turn.get("cites") else {}
    return {name: kept for name, kept in met.items() if turn.get(name)} | offers | alarm


async def talk(settings: Settings) -> None:
    lines = Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()
    kept: Counter[str] = Counter()
    checked: Counter[str] = Counter()
    lengths = []
    async with (
        Telegram() as telegram,
        serving(settings, Dialogue(settings), **telegram.settings) as url,
    ):
        telegram.flood_limits = False
        for user, conversation in enumerate(map(json.loads, lines), 1):
            print(f"\n===== {conversation['name']}")
            for number, turn in enumerate(conversation["turns"]):
                seen = len(telegram.posted)
                telegram.write(turn["say"], user)
                await telegram.replies(seen + 1)
                await drained(telegram.session, url)
                replies = [posted.text for posted in telegram.posted[seen:]]
                results = expectations(turn, replies)
                checked.update(list(results))
                kept.update(name for name, met in results.items() if met)
                lengths += [len(replies[-1])] * (number > 0 and "Reply " in replies[-1])
                missed = [
                    f"MISSED {name}: {turn.get(name)}" for name, met in results.items() if not met
                ]
                print(f"\n> {turn['say']}", *replies, *missed, sep="\n")
    print("\n" + "\n".join(f"{name}: {kept[name]} of {count}" for name, count in checked.items()))
    print(
        f"answers after first contact: median {median(lengths):.0f} characters, longest "
        f"{max(lengths)}"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        law = replace(
            statute("jp-civil-2020"), title="Civil Code", date="2020-04-01", jurisdiction="Japan"
        )
        Store(Path(home)).add([law])
        asyncio.run(talk(Settings(home=Path(home))))
