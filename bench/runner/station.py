"""What one command keeps on each dask worker: its supplies, and a process for each run that fits."""

import queue
import shutil
import uuid
from dataclasses import dataclass
from pathlib import Path

from distributed import Worker, WorkerPlugin, get_worker

from bench.runner.environment import gpus
from bench.runner.process import RunProcess
from bench.runner.result import Answer, Result
from bench.runner.slot import Slot
from bench.runner.supplies import Supplies, copy_of

ATTEMPTS = 2
SEATED = "poibench-seated"
DIED = Result("failed", "its process died twice: it crashed, or was killed for lack of memory")
STOPPED = Result("failed", "the command was stopped")


@dataclass
class Seat:
    """The place for one run."""

    gpu: str | None
    vectors_file: Path
    process: RunProcess | None = None
    helpers_from: Path | None = None
    """The folder of the user's method that the process has imported."""


class Station(WorkerPlugin):
    """Dask sends a plugin to each worker once, also to those that join later."""

    def __init__(self, supplies: Supplies, threads: int, device: str, at_once: int | None) -> None:
        """A worker takes `at_once` runs or, by default, one for each GPU or as many as its threads allow."""
        self.name = f"poibench-{uuid.uuid4().hex}"
        self.supplies, self.threads, self.device, self.at_once = supplies, threads, device, at_once

    async def setup(self, worker: Worker) -> None:
        self.folder, self.closed = Path(worker.local_directory, self.name), False
        self.supplies.unpack(self.folder)
        cards = gpus() if self.device == "cuda" else []
        count = self.at_once or len(cards) or max(1, worker.state.nthreads // self.threads)
        self.seats = [
            Seat(cards[number % len(cards)] if cards else None, self.folder / f"{number}.npz")
            for number in range(count)
        ]
        self.free: queue.SimpleQueue[Seat] = queue.SimpleQueue()
        for seat in self.seats:
            self.free.put(seat)
        self.folder.mkdir(exist_ok=True)
        # So that dask starts no more runs than there are seats.
        await worker.set_resources(**{self.name: count})
        worker.log_event(SEATED, worker.contact_address)

    def teardown(self, worker: Worker) -> None:
        self.closed = True
        for seat in self.seats:
            if seat.process:
                seat.process.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    def carry_out(self, number: int, slot: Slot, vectors: bytes, timeout: float | None) -> Answer:
        seat, worker = self.free.get(), get_worker()
        try:
            slot = self.supplies.localise(slot, self.folder)
            if vectors:
                seat.vectors_file.write_bytes(vectors)
            for _ in range(ATTEMPTS):
                answer = self._process(seat, slot).run(
                    slot, seat.vectors_file, timeout, lambda done: worker.log_event(self.name, (number, done))
                )
                if answer:
                    trained = not vectors and seat.vectors_file.exists()
                    return answer._replace(vectors=seat.vectors_file.read_bytes() if trained else b"")
            return Answer(DIED)
        except Exception as error:
            return Answer(Result.of_error(error))
        finally:
            seat.vectors_file.unlink(missing_ok=True)
            self.free.put(seat)

    def _process(self, seat: Seat, slot: Slot) -> RunProcess:
        # Two users' methods may each have a `helper`, and Python would import only the first.
        folder = None if slot.method.file.module else slot.method.file.path.parent
        if seat.process and folder and seat.helpers_from not in (None, folder):
            seat.process.kill()
        if not (seat.process and seat.process.alive):
            folders = [copy_of(path, self.folder) for path in self.supplies.import_folders]
            seat.process, seat.helpers_from = RunProcess(self.threads, seat.gpu, folders), None
        if self.closed:
            seat.process.kill()
        seat.helpers_from = folder or seat.helpers_from
        return seat.process


def run_at_station(name: str, number: int, slot: Slot, vectors: bytes, timeout: float | None) -> Answer:
    """The dask task."""
    station = get_worker().plugins.get(name)
    return (
        station.carry_out(number, slot, vectors, timeout) if isinstance(station, Station) else Answer(STOPPED)
    )
