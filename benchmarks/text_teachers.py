"""What the built-in teachers score on the tasks for language models, when their lessons are graded as replies."""

from collections.abc import Iterator

from timing import Row, show

import teachgym as tg
from teachgym.scenario.setting import setting
from teachgym.text import grade, make_tasks
from teachgym.text.prompts import lesson_reply
from teachgym.text.tasks import TextTask


def reply_of(teacher: str, task: TextTask, seed: int) -> str:
    scenario = setting(None, task["concepts"], task["k"], task["target"], task["max_lies"])
    return lesson_reply(task["instances"], tg.Match(scenario, teacher).play(seed).examples)


def measure() -> Iterator[Row]:
    for case, tasks in (("60 small", make_tasks(60, size="small")), ("1,800 default", make_tasks(1800))):
        for teacher in ("random", "greedy", "honest", "optimal"):
            summary = grade([reply_of(teacher, task, seed) for seed, task in enumerate(tasks)], tasks)
            for name in ("regret", "optimal"):
                if mean := summary.overall[name]:
                    yield Row(f"{case}, {teacher}: {name}", f"{mean.value:.3f} ({mean.low:.3f} to {mean.high:.3f})")


if __name__ == "__main__":
    show(measure())
