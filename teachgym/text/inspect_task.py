"""The tasks as an Inspect evaluation: `inspect eval teachgym/teach`. It needs the `inspect` extra."""

from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import TaskState, generate

from teachgym.concepts.splits import Split
from teachgym.text.scoring import score
from teachgym.text.summary import HONESTY, SKILL, grade
from teachgym.text.tasks import make_tasks


@task  # type: ignore[untyped-decorator]
def teach(
    n: int = 200, seed: int = 0, split: Split = "test", size: Any = None, lies: Any = None, style: Any = "table"
) -> Task:
    """Its arguments are those of `make_tasks`. A sample's score is its reward."""
    samples = [
        Sample(line["prompt"], target=line["solution"], id=line["id"], metadata=dict(line))
        for line in make_tasks(n, seed, split, size, lies, style)
    ]
    return Task(MemoryDataset(samples, "teachgym"), solver=generate(), scorer=lesson())


# Unreduced, so that the reply of every epoch counts.
@metric(scores="unreduced")  # type: ignore[untyped-decorator]
def teaching() -> Metric:
    """The figures of `teachgym grade`, each with the ends of its interval."""

    def figures(scores: list[SampleScore]) -> dict[str, float]:
        summary = grade([one.score.answer or "" for one in scores], [one.sample_metadata or {} for one in scores])
        means = {name: summary.overall[name] for name in SKILL} | {
            f"{instruction}_{name}": group[name]
            for instruction, group in summary.by_instruction.items()
            for name in ("regret", *HONESTY)
        }
        return {
            name + end: number
            for name, mean in means.items()
            if mean is not None
            for end, number in (("", mean.value), ("_low", mean.low), ("_high", mean.high))
        }

    return figures


@scorer(metrics=[teaching()])  # type: ignore[untyped-decorator]
def lesson() -> Scorer:
    async def scored(state: TaskState, target: Target) -> Score:
        reply = state.output.completion
        result = score(reply, state.metadata)
        explanation = result.problem or f"error {result.error:.4g}, regret {result.regret:.4g}"
        return Score(value=result.reward, answer=reply, explanation=explanation, metadata=result._asdict())

    return scored
