"""Running a tournament, or the rest of one."""

import os
import pickle
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

import loky

from teachgym.errors import BrokenProofError, InputError, whole_number
from teachgym.messages import listing
from teachgym.play.breaches import Side
from teachgym.tournament.definition import Tournament, load_tournament
from teachgym.tournament.entrants import refuse_entrants
from teachgym.tournament.executors import Executor, dask_cluster, this_machine
from teachgym.tournament.export import EPISODES, STANDINGS, write_episodes, write_standings
from teachgym.tournament.plan import RELEASE, Plan, plan_of
from teachgym.tournament.results import Results, results_of
from teachgym.tournament.schedule import play_the_rest, unplayed
from teachgym.tournament.store import DATABASE, EpisodeCounts, Store, create_store, open_store, sole_use
from teachgym.tournament.watchdog import Workers

REPORT, REPLAYS = "report.html", "replays"
MAX_WORKERS = 1024
_BYTES_AN_EPISODE = 160  # in the database and the CSV file together


def run_tournament(
    tournament: Tournament | str | os.PathLike[str],
    out: str | os.PathLike[str],
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[EpisodeCounts], object] | None = None,
) -> Results:
    """Play the episodes that the folder `out` does not hold yet, and write the CSV files and the report there.

    `tournament` may be a file or a built-in name. Episodes run in `workers` local processes, by default one a core, or
    on the Dask cluster whose `scheduler` has this address. `progress` is called a few times a second.
    """
    if workers is not None and scheduler is not None:
        raise InputError("give workers or a scheduler, not both: a cluster has its own workers")
    workers = loky.cpu_count() if workers is None else whole_number("workers", workers, 1, MAX_WORKERS)
    plan, folder = plan_of(load_tournament(tournament)), Path(out)
    with sole_use(folder):
        if _episodes_left(plan, folder):
            processes = Workers(pickle.dumps(plan))
            with dask_cluster(processes, scheduler) if scheduler else this_machine(processes, workers) as executor:
                # Before anything is stored, so that mending a misspelt entrant does not count as a change.
                _check_entrants(plan, executor)
                if not (folder / DATABASE).exists():
                    create_store(folder, plan.layout, plan.ingredients)
                with open_store(folder) as store:
                    play_the_rest(plan, store, executor, progress or (lambda _: None))
        with open_store(folder) as store:
            results = results_of(store, folder)
            write_episodes(store, plan, folder)
        write_standings(results)
        resolve_name("teachgym.ui.report:write_report")(results, plan)
    for pairing, result in results.pairings.items():
        if result.beat_optimum and (learner := plan.entrants[Side.LEARNER][pairing.learner]).builtin:
            raise BrokenProofError(f"an episode against {learner.label} ended below the proven optimum: see {folder}")
    return results


def _episodes_left(plan: Plan, folder: Path) -> bool:
    """Whether there is more to play. Refuses a folder that is not this tournament's, or has no room for it."""
    played, left = 0, True
    if (folder / DATABASE).exists():
        with open_store(folder) as store:
            _check_unchanged(plan, store, folder)
            played, left = store.done, any(unplayed(plan, store))
    elif taken := [name for name in (EPISODES, STANDINGS, REPORT, REPLAYS) if (folder / name).exists()]:
        raise InputError(f"{folder} already holds {listing(taken)}, but no {DATABASE}: choose another folder")
    needed, free = (plan.layout.n_episodes - played) * _BYTES_AN_EPISODE, shutil.disk_usage(folder).free
    if needed > free:
        raise InputError(f"the episodes need about {needed / 1e9:,.1f} GB, and {folder} has {free / 1e9:,.1f} GB free")
    return left


def _check_entrants(plan: Plan, executor: Executor) -> None:
    complaints = {
        f"the {side.name.lower()} {entrant.label}": executor.submit("check", int(side), index)
        for side, entrants in plan.entrants.items()
        for index, entrant in enumerate(entrants)
    }
    refuse_entrants([f"{who}: {complaint.result()}" for who, complaint in complaints.items() if complaint.result()])


def _check_unchanged(plan: Plan, store: Store, folder: Path) -> None:
    then, now = store.ingredients, plan.ingredients
    changes = [
        f"{name} has changed"
        if re.search("[0-9a-f]{64}", then[name] + now[name])
        else f"{name} was {then[name]}, and is now {now[name]}"
        for name in now
        if name in then and now[name] != then[name]
    ]
    # A file that was not there before is one that an agent has written. Anything else new shows in the above.
    changes = changes or [f"{name} is gone" for name in then if name not in now]
    if then[RELEASE] != now[RELEASE]:  # whose agents may play otherwise, and whose other ingredients do not compare
        changes = changes[:1]
    if changes:
        raise InputError(
            f"{folder} holds the results of a different tournament, which are left as they are:\n"
            + "".join(f"  - {change}\n" for change in changes)
            + "Undo that, or choose another folder."
        )
