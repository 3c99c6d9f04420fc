"""Hands runs to dask, and stores each one as it ends."""

import queue
from collections import deque
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from pathlib import Path

from distributed import Client, Future, KilledWorker

from bench.errors import InputError
from bench.runner.cluster import default_jobs, local_client, remote_client
from bench.runner.plan import Request
from bench.runner.progress import Display
from bench.runner.result import Answer, Result
from bench.runner.slot import Slot
from bench.runner.station import Station, run_at_station
from bench.runner.steward import Steward
from bench.runner.supplies import Supplies

POLL_SECONDS = 0.25
LOST = Result("failed", "every worker that tried it was lost: it may have run out of memory")


def dispatch(slots: list[Slot], request: Request, settled: int) -> Iterator[tuple[Slot, Result]]:
    # Of the runs that may share a training, one goes ahead, so that it is done once.
    sharing: dict[Path, deque[int]] = {}
    for number, slot in enumerate(slots):
        sharing.setdefault(slot.training, deque()).append(number)
    waiting, jobs = deque(sharing.values()), request.jobs
    flying: dict[Future[Answer], deque[int]] = {}
    ended: queue.SimpleQueue[Future[Answer]] = queue.SimpleQueue()
    progress: dict[int, float] = {}

    with ExitStack() as stack:
        threads, device = request.threads, slots[0].environment.device
        if request.scheduler:
            client = stack.enter_context(remote_client(request.scheduler))
            station = Station(Supplies.of(slots), threads, device, None)
        else:
            jobs = min(len(slots), jobs or default_jobs(slots))
            client, station = (
                stack.enter_context(local_client(jobs)),
                Station(Supplies(), threads, device, jobs),
            )
        stack.callback(_withdraw, client, station.name, flying)
        client.register_plugin(Steward(station.name, client.id))
        client.register_plugin(station)
        client.subscribe_topic(station.name, lambda event: progress.update([event[1]]))
        display = stack.enter_context(Display(slots, settled, jobs or _threads(client)))

        while waiting or flying:
            # Stored vectors travel with their run, so only enough runs to keep a cluster fed are sent.
            room = (jobs or 2 * _threads(client)) - len(flying) if waiting else 0
            for group in [waiting.popleft() for _ in range(min(room, len(waiting)))]:
                slot = slots[group[0]]
                arguments = station.name, group[0], slot, slot.stored_vectors(), request.timeout
                future = client.submit(
                    run_at_station, *arguments, pure=False, priority=-group[0], resources={station.name: 1}
                )
                future.add_done_callback(ended.put)
                flying[future] = group
            heads = [group[0] for group in flying.values()]
            display.running([(slots[number], progress[number]) for number in heads if number in progress])
            with suppress(queue.Empty):
                future = ended.get(timeout=POLL_SECONDS)
                answer, group = _answer(future), flying.pop(future)
                slot = slots[group.popleft()]
                slot.store(answer)
                future.release()
                rest = [deque([number]) for number in reversed(group)] if answer.result.record else [group]
                waiting.extendleft(filter(None, rest))
                display.finished(slot, answer.result)
                yield slot, answer.result


def _threads(client: Client) -> int:
    return max(1, sum(client.nthreads().values()))


def _answer(future: Future[Answer]) -> Answer:
    try:
        return future.result()
    except KilledWorker:
        return Answer(LOST)
    except (CancelledError, OSError) as error:
        raise InputError("The scheduler was lost. Finished runs are kept: run the command again.") from error


def _withdraw(client: Client, station: str, flying: dict[Future[Answer], deque[int]]) -> None:
    """Stop whatever still runs, and leave nothing on the workers."""
    if client.status == "running":
        with suppress(OSError, ValueError):
            client.cancel(list(flying))
            client.unregister_worker_plugin(station)
