"""An ordered, lazy map over processes, in which a worker's death is an error and never a hang.

The standard pools share their queues among the workers, so one that is killed while it writes can
block the others and the parent for ever. Here each worker has its own pipe, and a thread that reads
it, since Windows cannot wait on more than 63 pipes at once.
"""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import wait
from queue import SimpleQueue
from typing import Any, TypeVar

from ..errors import WsdError

A = TypeVar("A")
B = TypeVar("B")

# Items under way or finished early, for each process.
AHEAD = 4
_DIED = "A tagging process died. It may have run out of memory."


def map_in_processes(
    start: Callable[[], Callable[[A], B]], items: Iterable[A], processes: int
) -> Iterator[B]:
    """Each process calls `start` once, for the function that it then applies."""
    workers, readers = [], []
    loads: dict[Any, int] = {}  # each pipe's items under way
    replies: SimpleQueue[tuple[Any, Any]] = SimpleQueue()
    finished: dict[int, tuple[B, Exception | None]] = {}

    def result(number: int) -> B:
        while number not in finished:
            pipe, reply = replies.get()
            if isinstance(reply, Exception):
                raise WsdError(_DIED) from reply
            finished[reply[0]] = reply[1]
            loads[pipe] -= 1
        value, error = finished.pop(number)
        if error is not None:
            raise error
        return value

    try:
        for _ in range(processes):
            ours, theirs = multiprocessing.Pipe()
            worker = multiprocessing.Process(target=_serve, args=(start, theirs), daemon=True)
            worker.start()
            theirs.close()
            workers.append(worker)
            loads[ours] = 0
        for ours in loads:  # only now, as forking beside threads is unsafe
            readers.append(threading.Thread(target=_collect, args=(ours, replies), daemon=True))
            readers[-1].start()
        sent = given = 0
        for item in items:
            idlest = min(loads, key=loads.__getitem__)
            try:
                idlest.send((sent, item))
            except OSError as error:
                raise WsdError(_DIED) from error
            loads[idlest] += 1
            sent += 1
            if sent - given > AHEAD * processes:
                yield result(given)
                given += 1
        yield from map(result, range(given, sent))
    finally:
        for worker in workers:
            worker.kill()
            worker.join()
        for reader in readers:
            reader.join()
        for ours in loads:
            ours.close()


def _collect(pipe: Any, replies: SimpleQueue[tuple[Any, Any]]) -> None:
    try:
        while True:
            replies.put((pipe, pipe.recv()))
    except Exception as error:
        replies.put((pipe, error))


def _serve(start: Callable[[], Callable[[Any], Any]], pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    inbox: SimpleQueue[tuple[int, Any]] = SimpleQueue()
    threading.Thread(target=_receive, args=(pipe, inbox), daemon=True).start()
    function = start()
    while True:
        number, item = inbox.get()
        try:
            outcome = function(item), None
        except WsdError as error:
            outcome = None, error  # type: ignore[assignment]
        except Exception:  # not every exception can be pickled
            outcome = None, RuntimeError(traceback.format_exc())  # type: ignore[assignment]
        try:
            pipe.send((number, outcome))
        except OSError:
            return


def _receive(pipe: Any, inbox: SimpleQueue[tuple[int, Any]]) -> None:
    """Always reading keeps the parent from blocking. The process ends when its parent does."""
    parent: Any = multiprocessing.parent_process()
    try:
        while parent.sentinel not in wait([pipe, parent.sentinel]):
            inbox.put(pipe.recv())
    finally:
        os._exit(1)
