import os
import threading

import pytest

from bot.intake import Batch, Intake
from index import workers
from inference import models
from tests.talking import HOUSING


def test_models_are_loaded_once_and_where_ctrl_c_reaches_their_download(settings, monkeypatch):
    loaded, load = [], models.load_model

    def recording(bundle, role):
        loaded.append((role, threading.current_thread()))
        return load(bundle, role)

    monkeypatch.setattr(models, "load_model", recording)
    Intake(settings).keep(Batch([HOUSING]))
    assert loaded == [(role, threading.current_thread()) for role in ("tagger", "encoder")]


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs Linux")
def test_there_are_no_more_workers_than_the_cores_that_may_be_used(monkeypatch):
    sizes, pool, allowed = [], workers.ThreadPoolExecutor, os.sched_getaffinity(0)
    monkeypatch.setattr(workers, "ThreadPoolExecutor", lambda n, _: sizes.append(n) or pool(n))
    os.sched_setaffinity(0, [min(allowed)])
    try:
        with workers.side_by_side():
            assert sizes == [1]
    finally:
        os.sched_setaffinity(0, allowed)


@pytest.mark.parametrize("kept", [50, 5000])
def test_a_damaged_cache_is_named_with_its_remedy(lawbot, settings, kept):
    lawbot("add", "code.txt")
    os.truncate(cache := settings.home / "computed.db", kept)
    assert "Delete it" in lawbot("ask", "Must the landlord repair the roof?", status=1)
    cache.unlink()
    assert "Article 1" in lawbot("ask", "Must the landlord repair the roof?")
