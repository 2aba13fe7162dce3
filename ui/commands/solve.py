from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Annotated, Any

import numpy as np
import typer
from rich.console import Group
from rich.table import Table
from rich.text import Text

from teachgym.concepts import ConceptClass, FixedTarget
from teachgym.concepts.version_space import VersionSpace, costs_from
from teachgym.errors import InputError
from teachgym.messages import counted, listing
from teachgym.registry import WORST_CASE, AgentSpec
from teachgym.rules.episode import Move
from teachgym.scenario import Scenario
from teachgym.solver import Lesson
from teachgym.solver.against import BUDGET, solve_against
from teachgym.solver.dimension import narrow_teaching_set
from teachgym.ui.source import JsonOption, SourceArgument, SourceOptions, introduce, with_source_options
from teachgym.ui.terminal import INTERRUPTED, console, print_json, say, show, styled, table
from teachgym.ui.text import error_text, move_text, row_text, target_text

_MOST_ROWS_LISTED = 8
_WORST_CASE = AgentSpec(WORST_CASE)


@with_source_options
def command(
    source: SourceArgument,
    options: SourceOptions,
    learner: Annotated[str, typer.Option(help="The learner, such as halving or 'bayes(noise=0.1)'.")] = WORST_CASE,
    time_limit: Annotated[float | None, typer.Option(help="Seconds for each lesson; then the best so far.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Find the optimal lesson, beside the best honest one. With no k, find the shortest lesson with no error."""
    scenario = options.load(source)
    concepts, target = scenario.concepts, scenario.target
    if target is None:
        raise InputError(f"say which concept to teach with --target, by name or index: {listing(concepts.names)}")
    spec = AgentSpec.of(learner)
    if scenario.k is None and spec != _WORST_CASE:
        raise InputError(f"say how many examples {spec} may be shown, with -k")
    honest: Lesson | None
    shortest = None
    with console(stderr=True).status("Solving") as status:
        if scenario.k is None:
            lesson, shortest, interrupted = _shortest(scenario, target, time_limit, status.update)
            scenario, honest = replace(scenario, k=len(lesson.examples)), lesson
        else:
            lesson, interrupted = _solve(scenario, spec, scenario.max_lies, time_limit, status.update)
            honest = None if lesson.lies else lesson
            if honest is None and not interrupted:
                honest, interrupted = _solve(scenario, spec, 0, time_limit, status.update)
                if honest.error <= lesson.error and not lesson.optimal:
                    lesson = replace(honest, optimal=False, lower_bound=lesson.lower_bound)
    if as_json:
        sizes = {"shortest": shortest} if shortest else {}
        name = concepts.names[target] if isinstance(target, int) else None
        about = {"target": target, "target_name": name, "k": scenario.k, "reading": scenario.reading}
        about["learner"] = str(spec)
        print_json(_as_json(concepts, lesson) | about | {"honest": honest and _as_json(concepts, honest), **sizes})
    else:
        _print(scenario, spec, target, lesson, honest)
        if spec != _WORST_CASE and time_limit is None and not (lesson.optimal or interrupted):
            say()
            say("The search stopped at its budget. With --time-limit SECONDS, or inf, it goes on for that long.")
        if shortest and not lesson.optimal:
            say()
            say("This lesson is not proven the shortest, which has from {} to {} examples.".format(*shortest))
    if interrupted:
        raise typer.Exit(INTERRUPTED)


def _shortest(
    scenario: Scenario, target: FixedTarget, time_limit: float | None, tell: Callable[[str], None]
) -> tuple[Lesson, tuple[int, int], bool]:
    """A lesson with no error, proven bounds on the length of the shortest, and whether Ctrl-C ended the search."""
    bounds, interrupted = narrow_teaching_set(scenario.concepts, target, time_limit, allowed=scenario.allowed), False
    best = next(bounds)
    try:
        for closer in bounds:
            best = closer
            tell(f"Solving: the shortest lesson has from {best.lower} to {len(best.examples)} examples. Ctrl-C stops")
    except KeyboardInterrupt:
        interrupted = True
    return Lesson(best.examples, 0.0, 0, best.proven, 0.0), (best.lower, len(best.examples)), interrupted


def _solve(
    scenario: Scenario, learner: AgentSpec, max_lies: int | None, time_limit: float | None, tell: Callable[[str], None]
) -> tuple[Lesson, bool]:
    """The best lesson found, and whether Ctrl-C ended the search."""
    assert scenario.target is not None
    assert scenario.k is not None
    concepts = scenario.concepts
    best: Lesson | None = None

    def note(lesson: Lesson) -> None:
        nonlocal best
        best = lesson
        tell(f"Solving{' without lies' if max_lies == 0 else ''}: {_verdict(concepts, lesson)}. Ctrl-C stops")

    budget = BUDGET if time_limit is None and learner != _WORST_CASE else None
    question = concepts, scenario.target, scenario.k, learner, max_lies
    try:
        return solve_against(*question, (), time_limit, budget, note, allowed=scenario.allowed), False
    except KeyboardInterrupt:
        if best is None:
            raise
        return best, True


def _as_json(concepts: ConceptClass, lesson: Lesson) -> dict[str, Any]:
    return asdict(lesson) | {"instance_names": [concepts.instance_names[instance] for instance, _ in lesson.examples]}


def _verdict(concepts: ConceptClass, lesson: Lesson) -> str:
    proven = lesson.optimal or not lesson.error
    proof = "proven" if proven else f"not proven; lower bound {error_text(concepts, lesson.lower_bound)}"
    return f"error {error_text(concepts, lesson.error)} ({proof})"


def _print(scenario: Scenario, learner: AgentSpec, target: FixedTarget, lesson: Lesson, honest: Lesson | None) -> None:
    concepts = scenario.concepts
    introduce(scenario)
    limit = "" if scenario.max_lies is None else f" and {counted(scenario.max_lies, 'lie')}"
    pupil = "" if learner == _WORST_CASE else f" to {learner}"
    say(f"Teaching {target_text(concepts, target)}{pupil} with at most {counted(scenario.k or 0, 'example')}{limit}")
    say()
    columns = [_column("Optimal lesson" if lesson.optimal else "Best lesson so far", concepts, learner, target, lesson)]
    if honest is not None and honest is not lesson:
        title = "Best honest lesson" if honest.optimal else "Best honest lesson so far"
        columns.append(_column(title, concepts, learner, target, honest))
    beside = Table.grid(padding=(0, 6))
    beside.add_row(*columns)
    show(beside)
    if not lesson.optimal or honest is None or not honest.optimal:
        return
    say()
    if lesson.lies:
        errors = error_text(concepts, lesson.error), error_text(concepts, honest.error)
        say("Lying pays: error {} against {}.".format(*errors), style="bold")
    elif scenario.max_lies != 0:
        say("No lie does better, so this is the best honest lesson too.")


def _column(title: str, concepts: ConceptClass, learner: AgentSpec, target: FixedTarget, lesson: Lesson) -> Group:
    lines: list[Text | Table] = [styled(title, "bold"), styled(_verdict(concepts, lesson)), Text()]
    for turn, (instance, label) in enumerate(lesson.examples, 1):
        style = "green" if concepts.label(target, instance) == label else "bold red"
        lines.append(styled(f" {turn}. {move_text(concepts, Move(instance, label), target)}", style))
    if not lesson.examples:
        lines.append(styled(" Show nothing."))
    if learner != _WORST_CASE:
        return Group(*lines)
    left = VersionSpace(concepts, lesson.examples).rows()
    errors = costs_from(concepts, target)[left] / concepts.total_units
    worst_first = np.argsort(-errors, kind="stable")[:_MOST_ROWS_LISTED]
    rows = [(row_text(concepts, left[i]), error_text(concepts, errors[i])) for i in worst_first]
    if len(left) > len(rows):
        rows.append((f"and {len(left) - len(rows):,} more", ""))
    return Group(*lines, Text(), table([f"{counted(len(left), 'concept')} left", "error"], rows))
