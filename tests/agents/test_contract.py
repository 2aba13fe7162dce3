"""What every registered agent promises. A new line in the registry inherits all of it."""

import copy
import inspect
import pickle

import gymnasium as gym
import numpy as np
import pytest

import teachgym as tg
from teachgym import families
from teachgym.registry import AgentSpec, registered_agents

K = 5
# What an agent cannot play without. `policy` needs a trained model, and is tested with the training code.
REQUIRED = {
    "worst-case": {"target": 2},
    "classroom": {"learners": ["halving", "random-consistent", "bayes"]},
    "mixture": {"learners": ["halving", "bayes"]},
}
NAMES = [name for name in registered_agents() if name not in ("policy", "estimator")]
VARIANTS = [
    "optimal(learner='winnow')",
    "optimal(learner='halving')",
    "splitting(sample=3)",
    "perceptron(one_hot=True)",
]
SPECS = [AgentSpec(name, REQUIRED.get(name, {})) for name in NAMES] + [AgentSpec.of(text) for text in VARIANTS]
LEARNERS = [spec for spec in SPECS if hasattr(spec.factory(), "learn")]
TEACHERS = [spec for spec in SPECS if issubclass(spec.factory(), tg.Teacher)]

CONCEPTS = families.disjunctions(4, 2)
OTHER = tg.ConceptClass(np.random.default_rng(0).random((70, 9)) < 0.5, weights=[1, 2, 0, 3, 1, 1, 5, 1, 1])

every_agent = pytest.mark.parametrize("spec", SPECS, ids=str)
every_learner = pytest.mark.parametrize("spec", LEARNERS, ids=str)
every_teacher = pytest.mark.parametrize("spec", TEACHERS, ids=str)


def teaching(agent, concepts, target, hand_over):
    env = gym.make("teachgym/Teach-v0", concepts=concepts, k=3, target=target)
    (observation, _), over = env.reset(seed=0), False
    while not over:
        before = copy.deepcopy(observation)
        action = agent.act(observation)
        assert type(action) is int
        np.testing.assert_equal(observation, before)
        observation, _, over, _, _ = env.step(action)
        yield action
        agent = hand_over(agent)


def posing(agent, concepts, target, hand_over):
    for turn in range(K):
        instance = agent.pose()
        agent = hand_over(agent)
        yield instance, agent.answer(instance, bool(target >> turn & 1))


def learning(agent, concepts, target, hand_over):
    for turn in range(K):
        instance = agent.query() if hasattr(agent, "query") else (3 * turn + 1) % concepts.n_instances
        if instance is not None:
            agent.learn(instance, concepts.label(target, instance))
        agent = hand_over(agent)
        yield instance, agent.hypothesis().tolist()


def transcript(agent, concepts=CONCEPTS, target=7, hand_over=lambda agent: agent):
    play = learning if hasattr(agent, "learn") else posing if hasattr(agent, "pose") else teaching
    return list(play(agent, concepts, target, hand_over))


@pytest.mark.parametrize("name", registered_agents())
def test_it_has_a_line_for_the_list(name):
    assert 10 < len(inspect.cleandoc(AgentSpec(name).factory().__doc__).splitlines()[0]) < 70


@every_agent
def test_the_seed_decides_its_play_and_matters_only_if_it_says_so(spec):
    plays = [transcript(spec.build(CONCEPTS, seed)) for seed in (0, 0, 1, 2, 3, 4)]
    assert plays[0] == plays[1]
    assert spec.build(CONCEPTS, 0).deterministic == all(play == plays[0] for play in plays)


@every_agent
def test_it_leaves_the_global_generator_alone(spec):
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    transcript(spec.build(CONCEPTS))
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002


@every_agent
@pytest.mark.parametrize(
    "clone", [copy.deepcopy, lambda agent: pickle.loads(pickle.dumps(agent))], ids=["copy", "pickle"]
)
def test_a_clone_plays_on_alike_and_apart(spec, clone):
    expected = transcript(spec.build(CONCEPTS, 1))
    assert transcript(spec.build(CONCEPTS, 1), hand_over=clone) == expected
    original = spec.build(CONCEPTS, 1)
    transcript(clone(original), target=3)
    assert transcript(original) == expected


@every_agent
def test_it_keeps_nothing_between_episodes_even_when_the_class_changes(spec):
    agent = spec.build(CONCEPTS, 9)
    for concepts, target in [(CONCEPTS, 7), (CONCEPTS, 3), (CONCEPTS, 7), (OTHER, 7), (CONCEPTS, 7)]:
        agent.reset(concepts, 5)
        assert transcript(agent, concepts, target) == transcript(spec.build(concepts, 5), concepts, target)


@every_agent
def test_it_leaves_the_class_untouched(spec):
    concepts = families.disjunctions(4, 2)
    transcript(spec.build(concepts, 0), concepts)
    for table in ("by_concept", "by_example", "everyone", "units", "features"):
        assert np.array_equal(getattr(concepts, table), getattr(families.disjunctions(4, 2), table))


@every_agent
def test_duplicate_rows_change_nothing(spec):
    doubled = tg.ConceptClass(np.vstack([CONCEPTS.matrix, *[CONCEPTS.matrix[5:8]] * 30]), features=CONCEPTS.features)
    assert transcript(spec.build(doubled, 0), doubled) == transcript(spec.build(CONCEPTS, 0))


@every_agent
@pytest.mark.parametrize("cell", [False, True])
def test_it_plays_on_a_class_of_one_cell(spec, cell):
    concepts = tg.ConceptClass([[cell]] * 3)
    assert transcript(spec.build(concepts, 0), concepts, 0)


@every_learner
def test_a_hypothesis_is_every_prediction_and_changes_nothing(spec):
    def scribble(agent):
        hypothesis = agent.hypothesis()
        predictions = [agent.predict(np.int64(instance)) for instance in range(CONCEPTS.n_instances)]
        assert hypothesis.dtype == bool
        assert {type(prediction) for prediction in predictions} == {bool}
        assert hypothesis.tolist() == predictions
        hypothesis ^= True
        return agent

    assert transcript(spec.build(CONCEPTS, 0), hand_over=scribble) == transcript(spec.build(CONCEPTS, 0))


@every_learner
def test_labels_that_no_concept_fits_are_refused_unless_it_needs_no_version_space(spec):
    learner = spec.build(CONCEPTS, 0)
    learner.learn(15, False)
    before = learner.hypothesis().tolist()
    if learner.needs_version_space:
        with pytest.raises(tg.InputError, match="no concept"):
            learner.learn(15, True)
        assert learner.hypothesis().tolist() == before
    else:
        learner.reset(CONCEPTS, 0)
        for instance, label in [(0, True)] + [(8, True)] * K:
            learner.learn(instance, label)
        assert learner.predict(8)


@every_learner
@pytest.mark.parametrize("instance", [-1, 16, 1.5, "3", None])
def test_a_learner_refuses_what_is_no_instance_or_label(spec, instance):
    learner = spec.build(CONCEPTS, 0)
    for call in (lambda: learner.predict(instance), lambda: learner.learn(instance, True)):
        with pytest.raises(tg.InputError, match="instance"):
            call()
    with pytest.raises(tg.InputError, match="label"):
        learner.learn(1, instance)


@every_learner
@pytest.mark.parametrize("game", ["teach", "query", "predict"])
def test_a_learner_takes_its_seat_in_every_game(spec, game):
    if spec.source == "worst-case" and game != "teach":
        with pytest.raises(tg.InputError, match="Teach only"):
            tg.Match(None, None, spec, game, concepts=CONCEPTS, k=K)
    else:
        episode = tg.Match(None, "pac" if game == "teach" else None, spec, game, concepts=CONCEPTS, k=K).play(0)
        assert episode.over
        assert not episode.forfeit


@every_teacher
@pytest.mark.parametrize("max_lies", [None, 0, 1])
@pytest.mark.parametrize("learner", ["worst-case", "winnow"])
def test_a_teacher_takes_over_any_game_and_never_forfeits(spec, max_lies, learner):
    learner = spec.parameters.get("learner", learner)
    env = gym.make("teachgym/Teach-v0", concepts=OTHER, k=4, max_lies=max_lies, learner=learner, views=["history"])
    for seed in range(10):
        teacher, stranger = spec.build(OTHER, seed), tg.make_agent("random", OTHER, seed)
        (observation, _), over = env.reset(seed=seed), False
        while not over:
            mover = stranger if stranger.rng.random() < 0.5 else teacher
            observation, _, over, _, info = env.step(mover.act(observation))
            assert not info["forfeit"]


@every_teacher
def test_a_teacher_with_no_turns_stops(spec):
    observation, _ = gym.make("teachgym/Teach-v0", concepts=CONCEPTS, k=0).reset(seed=0)
    assert spec.build(CONCEPTS, 0).act(observation) == 2 * CONCEPTS.n_instances
