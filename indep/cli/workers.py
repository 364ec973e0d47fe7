"""Work shared among processes, any of which may be killed, as for want of memory."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_processes(
    work: Callable[[Item], Result], items: Sequence[Item], lost: Callable[[Item], Result]
) -> Generator[tuple[int, Result], None, None]:
    """Each item's position and result, as they come. `lost` answers for one that kills its worker.

    A dead worker takes its pool with it, and nothing tells which item it had. So the first
    unfinished item is tried alone, and the rest go to a new pool.
    """
    waiting = dict(enumerate(items))
    while waiting:
        for position, result in _until_a_death(work, dict(waiting), None):
            del waiting[position]
            yield position, result
        if waiting:
            first = min(waiting)
            item = waiting.pop(first)
            finished = list(_until_a_death(work, {first: item}, 1))
            yield finished[0] if finished else (first, lost(item))


def _until_a_death(
    work: Callable[[Item], Result], items: dict[int, Item], workers: int | None
) -> Iterator[tuple[int, Result]]:
    others = set(multiprocessing.active_children())
    with (
        ProcessPoolExecutor(workers, initializer=_start_worker) as pool,
        suppress(BrokenProcessPool),
    ):
        try:
            positions = {pool.submit(work, item): position for position, item in items.items()}
            for future in as_completed(positions):
                yield positions[future], future.result()
        except BaseException:  # on Ctrl-C, leaving the pool would wait for all that is left
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends us
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """An orphan would wait for work for ever, and hold the command's output open."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
