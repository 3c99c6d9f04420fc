"""A dask client: for a scheduler's address, or for a cluster inside this process."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager

import dask
import psutil
from dask.system import CPU_COUNT
from distributed import Client, Scheduler, SpecCluster, Worker
from distributed.comm import inproc
from distributed.system import MEMORY_LIMIT

from bench.about import Device
from bench.errors import InputError
from bench.runner.environment import Environment, environment_here, gpus
from bench.runner.slot import Slot

log = logging.getLogger(__name__)
RUN_BYTES = 1.5e9
BYTES_PER_POI = 8e3
CONNECT_SECONDS = 10
QUIET: dict[str, object] = {
    "distributed.admin.large-graph-warning-threshold": "1 TB",
    "distributed.admin.system-monitor.interval": "1h",
    "distributed.admin.tick.interval": "1s",
    "distributed.scheduler.http.routes": [],
    "distributed.scheduler.worker-ttl": None,  # a laptop may sleep
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
}


def default_jobs(slots: list[Slot]) -> int:
    """One for each GPU, or for each set of cores, as far as the free memory allows."""
    pois = max(slot.city.layers["pois"] for slot in slots)
    by_memory = min(psutil.virtual_memory().available, MEMORY_LIMIT) / (RUN_BYTES + BYTES_PER_POI * pois)
    by_hardware = len(gpus()) if slots[0].environment.device == "cuda" else CPU_COUNT / slots[0].threads
    return max(1, int(min(by_hardware, by_memory)))


@contextmanager
def local_client(jobs: int) -> Iterator[Client]:
    """Its parts talk through queues, so no other user of the machine can hand it code to run."""
    inproc.global_manager._ip = "127.0.0.1"  # or dask would look up its route to a public address
    server = {"protocol": "inproc://", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    worker = {"cls": Worker, "options": server | {"nthreads": jobs, "memory_limit": 0}}
    with (
        dask.config.set(QUIET),
        SpecCluster(
            {os.getpid(): worker}, {"cls": Scheduler, "options": server}, silence_logs=logging.CRITICAL
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@contextmanager
def remote_client(address: str) -> Iterator[Client]:
    with dask.config.set(QUIET):
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No dask scheduler answers at {address}. Give the address that `dask scheduler` prints, "
                "such as tcp://10.0.0.1:8786."
            ) from error
        with client:
            if not client.nthreads():
                log.warning("Waiting for a worker to join %s", address)
                client.wait_for_workers(1)
            yield client


def workers_environment(address: str, device: Device) -> Environment:
    """The workers' device and libraries are the ones that count, and need not be the client's."""
    with remote_client(address) as client:
        try:
            found: Environment = client.submit(environment_here, device, pure=False).result()
        except (ImportError, RuntimeError) as error:
            raise InputError(f"Install poibench for the scheduler at {address}, and its workers.") from error
    if found.harness != environment_here("cpu").harness:
        raise InputError(f"The workers of {address} have another poibench than this one. Install the same.")
    return found
