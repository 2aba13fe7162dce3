"""A teacher and a learner of your own, and a tournament that ranks them.

    python examples/custom_agents.py results

A tournament file or a command names them as "custom_agents.py:Sly" and "custom_agents.py:Cautious".
"""

import sys

import numpy as np

import teachgym as tg
from teachgym.agent import example_of, shown_examples
from teachgym.tournament import Tournament, run_tournament


class Sly(tg.Teacher):
    """Shows whichever example, true or false, lowers the worst-case error most. It looks one turn ahead."""

    deterministic = True

    def act(self, observation):
        target = self.target(observation)
        left = tg.VersionSpace(self.concepts, shown_examples(observation))

        def error_after(action):
            return (left if action == self.stop else left.after(*example_of(action))).worst(target)[1]

        return min(np.flatnonzero(observation["action_mask"]), key=error_after)


class Cautious(tg.Learner):
    """Says yes only where every consistent concept does."""

    deterministic = True

    def reset(self, concepts, seed=None):
        super().reset(concepts, seed)
        self.left = tg.VersionSpace(concepts)

    def predict(self, instance):
        return self.left.count(instance, False) == 0

    def learn(self, instance, label):
        self.left = self.left.after(instance, label)


if __name__ == "__main__":
    tournament = Tournament(
        scenarios=["white-lie", "subset-trap"],
        teachers=["optimal", "greedy", Sly],
        learners=["worst-case", Cautious],
        k=[1, 2],
        episodes=60,
    )
    results = run_tournament(tournament, sys.argv[1] if len(sys.argv) > 1 else "results")
    for standing in results.teachers:
        print(f"{standing.rank}. {standing.label:8} error {standing.mean_error:.3f}, regret {standing.regret:.3f}")
    print("The report is", results.folder / "report.html")
