"""Learners as students write them. Those from Hoarding on are beyond an exact search."""

import numpy as np
from notebook import NOTES, jot

import teachgym as tg
from teachgym.agents.halving import Halving
from teachgym.agents.perceptron import Perceptron


class SharedNotes(tg.Learner):
    needs_version_space = False

    def reset(self, concepts, seed=None):
        super().reset(concepts, seed)
        NOTES.clear()

    def learn(self, instance, label):
        jot(instance, label)

    def predict(self, instance):
        return NOTES.get(instance, False)


class Contrary(Halving):
    def predict(self, instance):
        return not super().predict(instance)


class Sceptic(Halving):
    def learn(self, instance, label):
        if label:
            super().learn(instance, label)


class Eager(Perceptron):
    def learn(self, instance, label):
        super().learn(instance, label)
        super().learn(instance, label)


class Listener(tg.Learner):
    def reset(self, concepts, seed=None):
        super().reset(concepts, seed)
        self.heard = []

    def learn(self, instance, label):
        self.heard.append((instance, label))


class Closure(Listener):
    def reset(self, concepts, seed=None):
        super().reset(concepts, seed)
        self.agreement = lambda row: sum(row[instance] == label for instance, label in self.heard)

    def predict(self, instance):
        return max(self.concepts.matrix, key=self.agreement)[instance]


class FitsWhenAsked(Listener):
    row = None

    def predict(self, instance):
        if self.row is None:
            self.row = self.concepts.labels(tg.VersionSpace(self.concepts, self.heard).rows()[0])
        return self.row[instance]


class ArrayView(tg.Learner):
    def reset(self, concepts, seed=None):
        super().reset(concepts, seed)
        self.parameters = np.zeros(concepts.n_instances + 1)
        self.weights = self.parameters[:-1]

    def learn(self, instance, label):
        self.parameters[instance] = 2 * label - 1

    def predict(self, instance):
        return self.weights[instance] > 0


class Recent(Listener):
    """Fits the last example alone."""

    def predict(self, instance):
        return self.concepts.label(tg.VersionSpace(self.concepts, self.heard[-1:]).rows()[-1], instance)


class Neighbour(Listener):
    needs_version_space = False

    def hypothesis(self):
        from sklearn.neighbors import KNeighborsClassifier

        columns = self.concepts.matrix.T.astype(float)
        if not self.heard:
            return np.zeros(len(columns), bool)
        instances, labels = zip(*self.heard, strict=True)
        return KNeighborsClassifier(1, algorithm="kd_tree").fit(columns[list(instances)], labels).predict(columns)


class Stump(tg.Learner):
    """Builds its scikit-learn model once, and refits it."""

    remembers = "examples"

    def __init__(self, concepts, seed=None):
        from sklearn.tree import DecisionTreeClassifier

        self.tree = DecisionTreeClassifier(max_depth=1, random_state=0)
        super().__init__(concepts, seed)

    def reset(self, concepts, seed=None):
        super().reset(concepts, seed)
        self.told = {}

    def learn(self, instance, label):
        self.told[instance] = label

    def hypothesis(self):
        columns, told = self.concepts.matrix.T, dict(sorted(self.told.items()))
        return self.tree.fit(columns[[*told]], [*told.values()]).predict(columns) if told else columns[:, 0]


class Smoothed(Listener):
    needs_version_space = False

    def probabilities(self):
        counts = np.ones((self.concepts.n_instances, 2))
        for instance, label in self.heard:
            counts[instance, int(label)] += 1
        return counts[:, 1] / counts.sum(axis=1)


class Misdeclared(Recent):
    remembers = "examples"


class Network(tg.Learner):
    """A torch model that starts from zeros. Building the layer draws from torch's global generator all the same."""

    needs_version_space = False

    def reset(self, concepts, seed=None):
        import torch

        super().reset(concepts, seed)
        self.inputs = torch.tensor(concepts.matrix.T, dtype=torch.float32)
        self.layer = torch.nn.Linear(concepts.n_rows, 1)
        for parameter in self.layer.parameters():
            torch.nn.init.zeros_(parameter)
        self.optimiser = torch.optim.SGD(self.layer.parameters(), lr=0.5)

    def learn(self, instance, label):
        self.optimiser.zero_grad()
        ((self.layer(self.inputs[instance]).sigmoid() - float(label)) ** 2).backward()
        self.optimiser.step()

    def predict(self, instance):
        return bool(self.layer(self.inputs[instance]) > 0)


class Hoarding(tg.Learner):
    told = {}  # noqa: RUF012

    def learn(self, instance, label):
        self.told[instance] = label

    def predict(self, instance):
        return self.told.get(instance, False)


class Guessing(Listener):
    def predict(self, instance):
        return dict(self.heard).get(instance, self.rng.random() < 0.5)


class RandomNetwork(Network):
    def reset(self, concepts, seed=None):
        import torch

        super().reset(concepts, seed)
        torch.nn.init.normal_(self.layer.weight, generator=torch.Generator().manual_seed(seed))
