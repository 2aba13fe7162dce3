"""The prompts of a game that is played turn by turn, on any class and against any learner."""

from collections.abc import Sequence

from teachgym.agent import example_of
from teachgym.concepts import ConceptClass
from teachgym.envs.teach import TeachEnv
from teachgym.errors import InputError, whole_number
from teachgym.rules.episode import Move
from teachgym.text.learners import MAX_CELLS, NamedClass, numbers, rule_of
from teachgym.text.markup import UnreadableReplyError
from teachgym.text.prompts import ERROR, GOAL, NONE_LEFT, TABLE, described, worked_example, written
from teachgym.text.replies import Reader

MAX_INSTANCES, MAX_TURNS, LONGEST_PROMPT = 1000, 1000, 2**21
_LONGEST_NAME = 60
_LONGEST_PROGRESS = 100 * (MAX_INSTANCES + MAX_TURNS)  # what the target and the examples so far may add to a prompt

# Digits keep a large table short.
_WORDING = TABLE._replace(labels=("0", "1"))
_OPENING = (
    "You are a teacher. Each row of the table below gives every instance a label, 1 or 0. You know the target's "
    "labels, and the learner does not. Each turn you show it one example, which is an instance with a label, or you "
    "stop. An example whose label is not the target's is a lie. If you tell more lies than you have left, the error "
    "is 1."
)
_GUESSES = "Before it hears each label, the learner guesses it, as it would answer at that point. You see its guess."
_REQUEST = 'End your reply with one line, and one only: "Move: <instance>: <1 or 0>" or "Move: stop".'


class TurnPrompts:
    """Describes `game` as it stands. `learner_rule` takes the place of the learner's own."""

    def __init__(self, game: TeachEnv, learner_rule: str | None) -> None:
        self._game, self.concepts = game, game.concepts
        concepts = game.concepts
        if concepts.n_concepts * concepts.n_instances > MAX_CELLS or concepts.n_instances > MAX_INSTANCES:
            raise InputError(f"{concepts} is past a prompt's limit: {MAX_CELLS:,} cells, {MAX_INSTANCES:,} instances")
        whole_number("k in a text game", game.k, 0, MAX_TURNS)
        self.names = _instance_names(concepts)
        shown = NamedClass(concepts, self.names, _row_names(concepts))
        self._rules = self._describe(shown, learner_rule or rule_of(game.learner_spec, shown))
        if len(self._rules) + _LONGEST_PROGRESS > LONGEST_PROMPT:
            raise InputError(f"the table and the learner's rule are past a prompt's {LONGEST_PROMPT:,} characters")

    def turn(self, problem: str = "") -> str:
        left = f"Turns left: {self._game.turns_left}. Lies left: {self._game.lies_left}."
        notes = [f"Your last reply could not be read: {problem}."] if problem else []
        return "\n".join([self._so_far(), left, *notes, _REQUEST])

    def ending(self, error: float) -> str:
        return f"{self._so_far()}\nThe game is over. The error is {error:.4g}."

    def _describe(self, shown: NamedClass, learner_rule: str) -> str:
        game, concepts = self._game, self.concepts
        scoring = [ERROR]
        if not concepts.uniform:
            scoring.append("Each instance counts in proportion to its weight.")
        if game.learner is not None:
            scoring.append("Where chance plays a part, aim at the expected error.")
        if getattr(game.learner, "needs_version_space", True):
            scoring.append(NONE_LEFT)
        task = [described(_WORDING, self.names, shown.rows, concepts.labels(concepts.distinct).tolist())]
        if not concepts.uniform:
            weights = concepts.units if concepts.total_units <= 10**6 else concepts.weights
            task.append(f"Weights: {numbers(self.names, weights.tolist())}")
        if allowed := game.scenario.allowed:
            examples = (example_of(action) for action, flag in enumerate(allowed) if flag)
            listed = written(_WORDING, self.names, examples) or "none"
            task.append(f"The only examples that you may show, or else the error is 1: {listed}")
        if "guesses" in game.views:
            task.append(_GUESSES)
        example = worked_example(_WORDING, "Move", picks_worst=game.learner is None)
        scored = " ".join([*scoring, GOAL]).format_map(_WORDING._asdict())
        return "\n\n".join([_OPENING, learner_rule, scored, example, "Now your task.", *task])

    def _so_far(self) -> str:
        truth = self.concepts.truth(self._game.target).tolist()
        return (
            f"{self._rules}\n\nTarget: {' '.join(_WORDING.labels[label] for label in truth)}\n"
            f"That is, {written(_WORDING, self.names, enumerate(truth))}\n\n"
            f"Shown so far: {', '.join(map(self._shown, self._game.episode.moves)) or 'nothing'}"
        )

    def _shown(self, move: Move) -> str:
        guess = "" if move.prediction is None else f" (it guessed {_WORDING.labels[move.prediction]})"
        return written(_WORDING, self.names, [(move.instance, move.label)]) + guess


def _instance_names(concepts: ConceptClass) -> list[str]:
    """The class's own if each can be read back from a move, and otherwise x0, x1 and so on."""
    names = list(concepts.instance_names)
    usable = _fit_a_table(names, range(len(names))) and _read_back(names)
    return names if usable else [f"x{instance}" for instance in range(len(names))]


def _row_names(concepts: ConceptClass) -> list[str]:
    rows = concepts.distinct.tolist()
    names = [concepts.names[row] for row in rows]
    return names if _fit_a_table(names, rows) else [f"Row {row}" for row in rows]


def _fit_a_table(names: list[str], places: Sequence[int]) -> bool:
    """Bare numbers, which a class has by default, would look like labels."""
    plain = all(name.isprintable() and 0 < len(name) <= _LONGEST_NAME and "|" not in name for name in names)
    return plain and len(set(names)) == len(names) and names != list(map(str, places))


def _read_back(names: list[str]) -> bool:
    reader = Reader(names)
    replies = [f"Move: {name}: {label}" for name in names for label in _WORDING.labels]
    try:
        return [reader.move(reply) for reply in [*replies, "Move: stop"]] == list(range(len(replies) + 1))
    except UnreadableReplyError:
        return False
