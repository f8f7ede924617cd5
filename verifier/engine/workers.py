"""Maps a task over a session's classes, on several processes where that pays. The order never changes."""

# uncompiled

import os
import sys
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from verifier.classpath.source import Source
from verifier.engine.environment import Environment
from verifier.engine.session import Session

T = TypeVar("T")
# A task and its results cross process boundaries, so both must pickle.
Task = Callable[[Session, Source], T]
Progress = Callable[[int, int], None]

# Starting workers takes about as long as verifying this many classes.
_WORTH_A_WORKER = 1_200
_SMALLEST_BATCH = 100
_LARGEST_BATCH = 4_000

_session: Session | None = None


class WorkerError(Exception):
    """A worker process ended without its results."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def map_classes(
    session: Session, task: Task[T], jobs: int | None = 1, progress: Progress | None = None, cost: int = 1
) -> list[T]:
    """`jobs` of None is all cores. `cost` is roughly how many times longer the task takes than verifying."""
    count = len(session.sources)
    workers = min(jobs or available_cores(), count * cost // _WORTH_A_WORKER, count)
    batches = list(_batches(count, max(workers, 1), cost))
    parts = _in_workers(session, task, batches, workers) if workers > 1 else (_run(session, task, b) for b in batches)
    results: list[T] = []
    for part in parts:
        results += part
        if progress is not None:
            progress(len(results), count)
    return results


def _batches(count: int, workers: int, cost: int) -> Iterator[range]:
    """Long runs of neighbours share their names and supertypes; short ones at the end keep all workers busy."""
    start = 0
    while start < count:
        share = (count - start) // (2 * workers) if workers > 1 else count
        size = max(min(share, _LARGEST_BATCH // cost), _SMALLEST_BATCH // cost, 1)
        yield range(start, min(start + size, count))
        start += size


def _run(session: Session, task: Task[T], batch: range) -> list[T]:
    results = []
    session.lookup.upcoming_end = batch.stop
    for source in session.sources[batch.start : batch.stop]:
        session.lookup.upcoming_start = source.number + 1
        try:
            results.append(task(session, source))
        except Exception as error:
            error.add_note(f"while working on {source.label()}")
            raise
    return results


def _in_workers(session: Session, task: Task[T], batches: list[range], workers: int) -> Iterator[list[T]]:
    import multiprocessing
    import threading
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    # A forked worker inherits the open session; forking is safe only without other threads.
    forks = sys.platform == "linux" and threading.active_count() == 1
    method = multiprocessing.get_start_method(allow_none=True) or ("fork" if forks else "spawn")
    recipe = session if method == "fork" else (session.environment, session.paths, session.exclude)
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(workers, multiprocessing.get_context(method), _start_worker, (recipe,)) as pool:
        try:
            for future in [pool.submit(_work, task, batch) for batch in batches]:
                yield future.result()
        except BrokenProcessPool:
            raise WorkerError("a worker process died, perhaps for want of memory; try fewer --jobs") from None
        except BaseException:
            for process in set(multiprocessing.active_children()) - others:
                process.kill()
            raise


def _start_worker(recipe: Session | tuple[Environment, list[str | bytes], tuple[str, ...]]) -> None:
    import multiprocessing.connection
    import signal
    import threading

    def end_with_parent(sentinel: int) -> None:
        multiprocessing.connection.wait([sentinel])
        os._exit(1)

    global _session
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if parent := multiprocessing.parent_process():
        threading.Thread(target=end_with_parent, args=(parent.sentinel,), daemon=True).start()
    _session = recipe if isinstance(recipe, Session) else Session(*recipe)


def _work(task: Task[Any], batch: range) -> list[Any]:
    assert _session is not None
    return _run(_session, task, batch)
