"""Maps a task over a session's classes, on several processes where that pays. The order never changes.

Each process, this one too, starts on its own stretch of the batches, because neighbours share their names
and supertypes. When that is done, it takes what is left of the others' from the far end.
"""

# uncompiled

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeVar

from verifier.classpath.source import Source
from verifier.engine.environment import Environment
from verifier.engine.session import Session

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.synchronize import Semaphore

T = TypeVar("T")
# A task and its results cross process boundaries, so both must pickle.
Task = Callable[[Session, Source], T]
Progress = Callable[[int, int], None]
_Recipe = Session | tuple[Environment, list[str | bytes], tuple[str, ...], bool]

# Starting a worker takes about as long as verifying this many classes.
_WORTH_A_WORKER = 700
_SMALLEST_BATCH = 100
_MOST_BATCHES = 250


class WorkerError(Exception):
    """A worker process ended without its results."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def map_classes(
    session: Session, task: Task[T], jobs: int | None = 1, progress: Progress | None = None, cost: int = 1
) -> list[T]:
    """`jobs` of None is all cores. `cost` is roughly how many times longer the task takes than verifying."""
    count = len(session.sources)
    if count * cost < 2 * _WORTH_A_WORKER or count == 1:
        return session.work_through(task, 0, count, count)
    processes = min(jobs or available_cores(), count * cost // _WORTH_A_WORKER, count)
    batch_count = min(count * cost // _SMALLEST_BATCH, _MOST_BATCHES, count)
    batches = [range(*bounds) for bounds in pairwise(count * n // batch_count for n in range(batch_count + 1))]
    parts: dict[int, list[T]] = {}
    done = 0
    for number, part in _share_out(session, task, batches, processes):
        parts[number] = part
        done += len(part)
        if progress is not None:
            # The workers report at the end, so until then they are taken to keep pace with this process.
            progress(count if done == count else min(done * processes, count - 1), count)
    return [result for number in range(batch_count) for result in parts[number]]


def _share_out(session: Session, task: Task[T], batches: list[range], processes: int) -> Iterator[tuple[int, list[T]]]:
    if processes == 1:
        yield from _work(session, task, batches, None, 0, 1)
        return
    import multiprocessing
    import threading

    # A forked worker inherits the open session; forking is safe only without other threads.
    forks = sys.platform == "linux" and threading.active_count() == 1
    method = multiprocessing.get_start_method(allow_none=True) or ("fork" if forks else "spawn")
    context: Any = multiprocessing.get_context(method)
    recipe = (
        session
        if method == "fork"
        else (session.environment, session.paths, session.exclude, session.jvm.checks_limits)
    )
    claims = [context.Semaphore(1) for _ in batches]
    workers = []
    try:
        for rank in range(1, processes):
            receiver, sender = context.Pipe(duplex=False)
            worker = context.Process(target=_serve, args=(sender, recipe, task, batches, claims, rank, processes))
            worker.start()
            workers.append((worker, receiver))
            sender.close()
        yield from _work(session, task, batches, claims, 0, processes)
        for _, receiver in workers:
            yield from _receive(receiver)
    finally:
        for worker, receiver in workers:
            worker.kill()
            receiver.close()
        for worker, _ in workers:
            worker.join()


def _work(
    session: Session, task: Task[T], batches: list[range], claims: "Sequence[Semaphore] | None", rank: int, ranks: int
) -> Iterator[tuple[int, list[T]]]:
    first, last = len(batches) * rank // ranks, len(batches) * (rank + 1) // ranks
    others = [number % len(batches) for number in range(first - 1, last - len(batches) - 1, -1)]
    for number in [*range(first, last), *others]:
        if claims is None or claims[number].acquire(False):
            batch = batches[number]
            ahead = batches[last - 1].stop if first <= number < last else batch.stop
            yield number, session.work_through(task, batch.start, batch.stop, ahead)


def _receive(receiver: "Connection") -> Iterator[tuple[int, list[Any]]]:
    try:
        while (message := receiver.recv()) is not None:
            if isinstance(message, Exception):
                raise message
            yield message
    except (EOFError, ConnectionError):
        raise WorkerError("a worker process died, perhaps for want of memory; try fewer --jobs") from None


def _serve(sender: "Connection", recipe: _Recipe, *share: Any) -> None:
    import signal
    import threading

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        # The parent is busy with its own share until then, and a full pipe would hold up the work.
        for message in [*_work(recipe if isinstance(recipe, Session) else Session(*recipe), *share), None]:
            sender.send(message)
    except Exception as error:
        import traceback

        error.add_note("".join(traceback.format_tb(error.__traceback__)))
        sender.send(error)


def _end_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
