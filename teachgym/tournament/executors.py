"""Executors, which say where workers run: on this machine, or beside the workers of a Dask cluster."""

import logging
import pickle
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from operator import methodcaller
from typing import Any, NamedTuple
from uuid import uuid4

from teachgym.errors import InputError
from teachgym.tournament.watchdog import Workers

_CONNECT_SECONDS = 10


class Executor(NamedTuple):
    #: Calls a method of `Workers` somewhere, and returns a future.
    submit: Callable[..., Any]
    #: How many calls can run at once, as of now.
    capacity: Callable[[], int]
    #: What a future raises when its machine is lost, so that it is worth submitting again.
    lost: tuple[type[Exception], ...] = ()


@contextmanager
def this_machine(workers: Workers, count: int) -> Iterator[Executor]:
    # Each thread only watches its process.
    threads = ThreadPoolExecutor(count, "teachgym-watchdog")
    try:
        yield Executor(lambda *call: threads.submit(methodcaller(*call), workers), lambda: count)
    finally:
        workers.close()
        threads.shutdown(cancel_futures=True)


@contextmanager
def dask_cluster(workers: Workers, address: str) -> Iterator[Executor]:
    try:
        import distributed
    except ImportError:
        raise InputError("a scheduler needs Dask: install teachgym with its `cluster` extra") from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None

    threads = 1

    def capacity() -> int:
        nonlocal threads
        before, threads = threads, sum(client.nthreads().values())
        if before and not threads:
            logging.getLogger("teachgym").warning("teachgym: the cluster has no workers; waiting for one")
        return threads

    def submit(method: str, *arguments: Any) -> Any:
        # Dask spreads tasks over its workers by how long others with the same prefix took.
        return client.submit(methodcaller(method, *arguments), remote, key=f"teachgym_{method}-{uuid4().hex}")

    with client:
        try:
            capacity()
            with warnings.catch_warnings():
                # Scattered data is lost with its worker. What is sent as a task can be made again.
                warnings.filterwarnings("ignore", "Sending large graph")
                remote = client.submit(pickle.loads, pickle.dumps(workers), pure=False)
            try:
                yield Executor(submit, capacity, (distributed.KilledWorker,))
            finally:
                if client.status == "running":
                    client.run(_close_on_worker, remote.key, on_error="ignore")
        except distributed.KilledWorker as error:
            raise InputError(f"the cluster keeps losing its workers: {error}") from None
        except ImportError as error:
            raise InputError(f"the cluster's workers need teachgym installed: {error}") from None
        except Exception as error:
            if client.status == "running" and not isinstance(error, OSError | distributed.CancelledError):
                raise
            raise InputError(f"lost the scheduler at {address}; the same command plays the rest") from error


def _close_on_worker(key: str, dask_worker: Any) -> None:
    if key in dask_worker.data:
        dask_worker.data[key].close()
