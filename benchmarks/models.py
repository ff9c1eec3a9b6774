"""The tagger's and the emergency detector's figures, on rows that they were not fitted to."""

import time

from inference.bundle import SHIPPED
from inference.models import Models
from training.emergency import messages
from training.evaluation.run import summary
from training.questions import own_questions
from training.spans import labelled_sentences
from training.tagging.own_scores import own_scores


def tagger(models: Models) -> None:
    for name, score in own_scores(models.tagger).items():
        print(f"tagger, {name}: {score}")
    texts = [sentence.text for sentence in labelled_sentences()]
    ways = {"in batches": [texts], "one at a time": [[text] for text in texts]}
    for name, calls in ways.items():
        started = time.perf_counter()
        for call in calls:
            models.tagger.spans(call)
        print(f"tagger, {name}: {len(texts) / (time.perf_counter() - started):.0f} a second")


def emergencies(models: Models, prefix: str = "") -> None:
    own = messages(f"{prefix}test")
    ordinary = own_questions(f"{prefix}test", f"{prefix}test-left-out")
    groups = {
        "urgent messages": [text for text, urgent in own if urgent],
        "look-alikes": [text for text, urgent in own if not urgent],
        "ordinary questions": [row.text for row in ordinary],
    }
    for name, texts in groups.items():
        print(
            f"{prefix}alarms on {name}:",
            summary([models.emergency.score(models.encoder, text) > 0 for text in texts]),
        )


if __name__ == "__main__":
    shipped = Models(SHIPPED)
    tagger(shipped)
    emergencies(shipped)
    emergencies(Models(SHIPPED / "ja"), "ja-")
