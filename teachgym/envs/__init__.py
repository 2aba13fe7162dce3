"""The Gymnasium environments, and an id for each task of the suite."""

import tomllib
from pathlib import Path

import gymnasium

from teachgym import scenarios

# Teach raises ResetNeeded itself, and Gymnasium's two checking wrappers would add a fifth to each step.
gymnasium.register(
    "teachgym/Teach-v0",
    "teachgym.envs.teach:TeachEnv",
    vector_entry_point="teachgym.envs.vector:make_teach_vector",
    order_enforce=False,
    disable_env_checker=True,
)
gymnasium.register(
    "teachgym/Query-v0", "teachgym.envs.query:QueryEnv", vector_entry_point="teachgym.envs.looped:make_query_vector"
)
gymnasium.register(
    "teachgym/Predict-v0",
    "teachgym.envs.predict:PredictEnv",
    vector_entry_point="teachgym.envs.looped:make_predict_vector",
)

for _index in sorted(Path(scenarios.__file__).parent.glob("suite/**/index.toml")):
    for _task in tomllib.loads(_index.read_text(encoding="utf-8"))["tasks"]:
        gymnasium.register(
            f"teachgym/{_task}-v0",
            "teachgym.rl.tasks:make_task",
            vector_entry_point="teachgym.rl.tasks:make_task_vector",
            kwargs={"task": _task},
        )
