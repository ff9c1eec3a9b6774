"""One JSON object a line, with no message text and no token.

Libraries put payloads and tokens in their messages, and any exception may quote its input. So
nothing is scrubbed: only what `log` was given is written, and for the rest, where it happened.
"""

import json
import logging
import sys
import threading
import traceback
from datetime import UTC, datetime
from pathlib import Path

_logger = logging.getLogger("lawbot.service")


def log(
    event: str, level: int = logging.INFO, error: BaseException | None = None, **fields: object
) -> None:
    _logger.log(level, event, exc_info=error, extra={"fields": fields})


def log_failure(event: str, error: BaseException | None, **fields: object) -> None:
    log(event, logging.ERROR, error, **fields)


class PrivateFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
        }
        if record.name == _logger.name:
            line |= {"event": record.msg, **getattr(record, "fields", {})}
        else:
            line |= {"event": "withheld", "at": _place(record.pathname, record.lineno)}
        if record.exc_info and record.exc_info[1]:
            line["errors"] = _chain(record.exc_info[1])
        return json.dumps(line)


def _place(path: str, line: int | None) -> str:
    return f"{'/'.join(Path(path).parts[-3:])}:{line}"


def _chain(error: BaseException) -> list[dict[str, object]]:
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    return [
        {
            "type": type(link).__name__,
            "frames": [
                f"{_place(frame.f_code.co_filename, line)} {frame.f_code.co_name}"
                for frame, line in traceback.walk_tb(link.__traceback__)
            ],
        }
        for link in chain
    ]


def configure_logs(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(PrivateFormatter())
    _logger.setLevel(level.upper())
    logging.basicConfig(handlers=[handler], level=max(_logger.level, logging.WARNING), force=True)
    logging.captureWarnings(True)
    threading.excepthook = lambda caught: log_failure("thread_failed", caught.exc_value)
    sys.unraisablehook = lambda caught: log_failure("cleanup_failed", caught.exc_value)
