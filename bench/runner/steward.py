"""What one command keeps on the dask scheduler, to look after its stations."""

from distributed import Scheduler, SchedulerPlugin

from bench.runner.station import SEATED


class Steward(SchedulerPlugin):
    """Sends stranded runs to a new station, and clears stations away when their client has gone."""

    def __init__(self, station: str, client: str) -> None:
        self.name, self.client = station, client

    async def start(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler

    def log_event(self, topic: str, msg: str) -> None:
        # Dask offers runs without a worker to a new one only as it joins, which is before it has seats.
        if topic == SEATED and (worker := self.scheduler.workers.get(msg)):
            stranded = self.scheduler.bulk_schedule_unrunnable_after_adding_worker(worker)
            self.scheduler.transitions(stranded, SEATED)

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client == self.client:
            scheduler.loop.add_callback(self._clear, scheduler)

    async def _clear(self, scheduler: Scheduler) -> None:
        scheduler.remove_plugin(self.name)
        if self.name in scheduler.worker_plugins:
            await scheduler.unregister_worker_plugin(None, self.name)
