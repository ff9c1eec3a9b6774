"""Keep a model's latest results, under keys that hold none of a person's words."""

from collections.abc import Callable
from hashlib import sha256
from threading import Lock
from typing import TypeVar

from cachetools import LRUCache, cached

Result = TypeVar("Result")


def remembering(count: int, function: Callable[..., Result]) -> Callable[..., Result]:
    """Give it no bound method: the cycle would keep old models alive past a reload."""
    return cached(LRUCache(count), _digest, Lock())(function)


def _digest(*arguments: object) -> bytes:
    return sha256(ascii(arguments).encode()).digest()
