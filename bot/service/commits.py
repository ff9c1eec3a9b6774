"""Database work in order and off the event loop, with one commit for all that is waiting.

A commit waits for the disk. With one for each message, a crowd would make Slack's
acknowledgements late.
"""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from sqlite_utils import Database

from index.database import Migration, transaction

Result = TypeVar("Result")
Job = Callable[[Database], Result]


class Commits:
    def __init__(self, path: Path, migrations: Sequence[Migration]) -> None:
        self._path, self._migrations = path, migrations
        self._thread = ThreadPoolExecutor(1, "commits")
        self._waiting: dict[asyncio.Future[Any], Job[Any]] = {}
        self._flushing: asyncio.Task[None] | None = None

    async def run(self, job: Job[Result]) -> Result:
        """Returns once the job's changes are on disk. Callers resume in the order they came."""
        result: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting[result] = job
        if self._flushing is None or self._flushing.done():
            self._flushing = asyncio.create_task(self._flush())
        # A caller that is cancelled leaves its job to finish.
        return await asyncio.shield(result)

    async def close(self) -> None:
        if self._flushing:
            await self._flushing
        self._thread.shutdown()

    async def _flush(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, {}
            try:
                values = await asyncio.wrap_future(
                    self._thread.submit(self._commit, [*batch.values()])
                )
            except Exception as error:
                for result in batch:
                    result.set_exception(error)
            else:
                for result, value in zip(batch, values, strict=True):
                    result.set_result(value)

    def _commit(self, jobs: list[Job[Any]]) -> list[Any]:
        with transaction(self._path, self._migrations) as database:
            return [job(database) for job in jobs]
