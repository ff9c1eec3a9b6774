"""Work on many passages with every core."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from inference.runtime import thread_count

Item = TypeVar("Item")
Result = TypeVar("Result")

_SETTING = "LAWBOT_THREADS"
# Past this, they would only wait for Python's lock.
_MOST_WORKERS = 16
_pool: ContextVar[Executor | None] = ContextVar("pool", default=None)


@contextmanager
def side_by_side() -> Iterator[None]:
    """A model loaded in here takes one thread, and `mapped` runs it on each core at once.

    A small model's steps are too short to be shared well between cores.
    """
    # Unlike `os.cpu_count`, it heeds a container's limits.
    from joblib import cpu_count

    workers, setting = thread_count() or cpu_count(), os.environ.get(_SETTING, "")
    pool = ThreadPoolExecutor(min(workers, _MOST_WORKERS), "passages")
    os.environ[_SETTING], token = "1", _pool.set(pool)
    try:
        yield
    finally:
        pool.shutdown(cancel_futures=True)
        _pool.reset(token)
        os.environ[_SETTING] = setting


def mapped(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    pool = _pool.get()
    return pool.map(work, items) if pool else map(work, items)
