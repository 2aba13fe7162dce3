"""Which teacher does most for a Bayesian learner on real data, and when does a lie still pay?

The learner weighs a pool of rough classifiers of scikit-learn's breast cancer data (Wolberg, Street and Mangasarian).
A teacher may show 100 of the 569 tumours, and the learner is scored on the others. Every teacher knows all the labels.

    pip install scikit-learn
    python examples/breast_cancer_study.py
"""

import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.neighbors import NearestCentroid
from sklearn.preprocessing import scale

import teachgym as tg
from teachgym.agent import Proof

TEACHERS = ("random", "strict", "greedy", "honest", "optimal")
NOISES = (0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4)


def study(classifiers, shown, seed=0):
    """The class, the true labels, and which tumours may be shown."""
    rng = np.random.default_rng(seed)
    features, benign = load_breast_cancer(return_X_y=True)
    features = scale(features)
    allowed = rng.permutation(len(benign)) < shown
    pool = []
    for _ in range(classifiers):
        # Eight tumours, labelled by a coin, give a classifier that is only right by luck.
        some = rng.choice(np.flatnonzero(allowed), 8, replace=False)
        pool.append(NearestCentroid().fit(features[some], [0, 1] * 4))
    return tg.ConceptClass.from_classifiers(pool, features, weights=~allowed), benign, allowed


def errors_by_k(concepts, truth, allowed, learner, last_k):
    print(f"Held-out error of {learner}. A star marks a lesson that is not proven best.\n")
    print("k" + "".join(f"{teacher:>10}" for teacher in TEACHERS))
    for k in range(last_k + 1):
        cells = []
        for teacher in TEACHERS:
            # The random teacher is kept honest, and is the only one whose lessons vary.
            lies, episodes = (0, 200) if teacher == "random" else (None, 1)
            match = tg.Match(concepts, teacher, learner, k=k, target=truth, allowed=allowed, max_lies=lies)
            error = np.mean([episode.error for episode in match.episodes(episodes, seed=0)])
            cells.append(f"{error:.4f}{'' if match.proof is Proof.PROVEN else '*'}")
        print(k, *(f"{cell:>9}" for cell in cells))


def gains_from_lying(concepts, truth, allowed, k):
    print(f"\nThe least error at k = {k}, with and without lies.\n\nnoise    honest with lies")
    paying = []
    for noise in NOISES:
        learner = f"bayes(noise={noise})"
        honest, best = (
            tg.solve_against(concepts, truth, k, learner, lies, budget=None, allowed=allowed) for lies in (0, k)
        )
        print(f"{noise:<5}{honest.error:10.4f}{best.error:10.4f}{'  a lie pays' if best.lies else ''}")
        if best.lies:
            paying.append(noise)
    if not paying:
        print("\nA lie pays at none of these noises.")
    elif paying[-1] == NOISES[-1]:
        print("\nA lie still pays at the highest of these noises.")
    else:
        print(f"\nLying stops paying between noise {paying[-1]} and {NOISES[NOISES.index(paying[-1]) + 1]}.")


def main(classifiers=1000, shown=100, last_k=5):
    task = study(classifiers, shown)
    errors_by_k(*task, "bayes(noise=0.05)", last_k)
    gains_from_lying(*task, k=min(3, last_k))


if __name__ == "__main__":
    main()
