"""A real Ray cluster of one node, on loopback. Run as a module, this file is its head."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

# Seconds. On a busy machine, starting a few processes can take minutes.
SLOW = 600


class Head:
    def __init__(self, process, folder):
        self._process, self.cache, self._logs = process, folder / "cache", folder / "ray"
        self.address = json.loads(process.stdout.readline())

    def replicas(self):
        """Their process ids."""
        self._process.stdin.write("\n")
        self._process.stdin.flush()
        return set(json.loads(self._process.stdout.readline()))

    def logs(self):
        files = (self._logs / "session_latest" / "logs").rglob("*")
        return b"".join(path.read_bytes() for path in files if path.is_file())


@contextmanager
def local_cluster():
    # Not under pytest's folder: a socket's path must be short.
    with TemporaryDirectory(prefix="ray") as name:
        folder = Path(name)
        # Without this file, Ray asks the clouds' metadata addresses, even with statistics off.
        (folder / "ray_bootstrap_config.yaml").write_text("{}")
        shared = {
            "RAY_USAGE_STATS_ENABLED": "0",
            # On any system, this keeps Ray to loopback.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": os.urandom(16).hex(),
            "RAY_TMPDIR": name,
            # Ray lowers its workers' priority, and on a busy machine they would starve.
            "RAY_worker_niceness": "0",
            # Nor should a slow start be taken for a failed one.
            "RAY_raylet_start_wait_time_s": str(SLOW),
            "RAY_worker_register_timeout_seconds": str(SLOW),
            "RAY_agent_register_timeout_ms": str(1000 * SLOW),
        }
        inherited = {k: v for k, v in os.environ.items() if "proxy" not in k.lower()}
        own = {"HOME": name, "TMPDIR": name, "LAWBOT_CACHE": str(folder / "cache")}
        with (
            patch.dict(os.environ, inherited | shared, clear=True),
            subprocess.Popen(
                [sys.executable, "-m", __name__],
                env=os.environ | own,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            ) as process,
        ):
            yield Head(process, folder)


def _run_head():
    import ray  # noqa: I001 - it brings psutil
    import psutil

    replies, sys.stdout = sys.stdout, sys.stderr
    context = ray.init(
        "local",
        num_cpus=4,
        num_gpus=0,
        include_dashboard=False,
        object_store_memory=100 * 2**20,
        log_to_driver=False,
    )
    print(json.dumps(context.address_info["gcs_address"]), file=replies, flush=True)
    for _ in sys.stdin:
        own = {child.pid for child in psutil.Process().children(recursive=True)}
        titles = {p.pid: str(p.info["cmdline"]) for p in psutil.process_iter(["cmdline"])}
        found = [pid for pid in own if "ServeReplica" in titles.get(pid, "")]
        print(json.dumps(found), file=replies, flush=True)
    ray.shutdown()


if __name__ == "__main__":
    _run_head()
