"""Joining a Ray cluster, or starting a local Ray that talks to no other host."""

import logging
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from typing import Any
from unittest.mock import patch

from ..errors import ConfigError

_NO_STATISTICS = {"RAY_USAGE_STATS_ENABLED": "0"}
# Despite its name, this keeps Ray on loopback on every system.
_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
_QUIET = {"logging_level": logging.ERROR, "log_to_driver": False}
# Ray's core would log an error about restarting actors, which Ray Data takes care of.
_QUIET_CORE = {"RAY_BACKEND_LOG_LEVEL": "fatal"}


def require_ray() -> None:
    if not (find_spec("ray") and find_spec("pyarrow")):
        raise ConfigError('Bulk tagging needs an extra: pip install "spacy-ds-wsd[ray]"')


@contextmanager
def ray_session(address: str | None = None, cpus: int | None = None) -> Iterator[Any]:
    """Yield the `ray` module, connected. A connection that the caller made is used as it is."""
    require_ray()
    with ExitStack() as stack:
        settings = _QUIET_CORE | dict(os.environ) | _NO_STATISTICS | ({} if address else _LOOPBACK)
        stack.enter_context(patch.dict(os.environ, settings))
        import ray

        if not ray.is_initialized():
            if not address and sys.platform == "linux":
                stack.enter_context(_ending_with_this_process())
            stack.callback(ray.shutdown)
            try:
                if address:
                    ray.init(address, **_QUIET)  # type: ignore[arg-type]
                else:
                    _start_local(ray, cpus, stack)
            except (ConnectionError, ValueError, RuntimeError) as error:
                action = f"reach Ray at {address}" if address else "start Ray"
                raise ConfigError(f"Cannot {action}: {error}") from error
        yield ray


@contextmanager
def _ending_with_this_process() -> Iterator[None]:
    """On Linux, Ray ties only its direct children to our life, so its agents outlive a kill.

    Here they join the process group of a shell, which kills the group when our pipe to it closes.
    """
    from ray._private.utils import set_kill_on_parent_death_linux as tie_to_parent

    def join_group() -> None:  # runs in each child, before its program starts
        tie_to_parent()
        os.setpgid(0, shell.pid)

    command = ["/bin/sh", "-c", "read line; kill -s KILL 0"]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, preexec_fn=os.setpgrp) as shell,
        patch("ray._private.utils.set_kill_on_parent_death_linux", join_group),
        # Or each worker would leave for a group of its own.
        patch.dict(os.environ, RAY_process_group_cleanup_enabled="0"),
    ):
        yield


def _start_local(ray: Any, cpus: int | None, stack: ExitStack) -> None:
    # Each patch raises if Ray renames its target, so Ray never starts without it.
    # Ray may have been imported, and have read its environment, before now.
    stack.enter_context(patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
    # With the dashboard and usage statistics off, Ray still starts the dashboard's process,
    # which then asks the clouds' metadata addresses where it runs. No setting stops that.
    with patch("ray._private.node.Node.start_api_server"):
        ray.init(
            "local",
            num_cpus=cpus,
            num_gpus=0,
            # On finding a TPU, Ray would ask Google's metadata server about it.
            resources={"TPU": 0},
            include_dashboard=False,
            # Only file names and counts pass through the store.
            object_store_memory=100_000_000,
            **_QUIET,
        )
