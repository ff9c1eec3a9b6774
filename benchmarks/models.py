"""The tagger's and the emergency detector's figures, on rows that they were not fitted to."""

import time

from inference.bundle import SHIPPED
from inference.models import Models
from training.emergency import messages
from training.evaluation.run import summary
from training.questions import own_questions
from training.spans import labelled_sentences, strict_f1


def tagger(models: Models) -> None:
    test = [sentence for sentence in labelled_sentences() if sentence.split == "test"]
    tag, started = models.tagger.tag, time.perf_counter()
    found = {sentence: tag(sentence.text) for sentence in test}
    print(f"tagger: {len(test) / (time.perf_counter() - started):.0f} sentences a second")
    japanese = [sentence for sentence in test if sentence.law.startswith("jp-")]
    for name, rows in {
        "all": test,
        "Civil Codes": japanese,
        "others": set(test) - set(japanese),
    }.items():
        gold, ours = [row.spans for row in rows], [found[row] for row in rows]
        print(
            f"  {name} ({len(rows)}): strict F1 {strict_f1(gold, ours):.1f}, whole spans "
            f"{strict_f1(gold, ours, whole=True):.1f}"
        )


def emergencies(models: Models) -> None:
    groups = {
        "urgent messages": [text for text, urgent in messages("test") if urgent],
        "look-alikes": [text for text, urgent in messages("test") if not urgent],
        "ordinary questions": [row.text for row in own_questions("test*")],
    }
    for name, texts in groups.items():
        print(
            f"alarms on {name}:",
            summary([models.emergency.score(models.encoder, text) > 0 for text in texts]),
        )


if __name__ == "__main__":
    shipped = Models(SHIPPED)
    tagger(shipped)
    emergencies(shipped)
