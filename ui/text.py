"""Episodes and errors in words, for the terminal, the `ansi` render mode and captions."""

from teachgym.agent import TOLERANCE
from teachgym.concepts import ConceptClass, FixedTarget
from teachgym.concepts.version_space import VersionSpace
from teachgym.messages import counted, printable
from teachgym.rules.episode import Episode, Move
from teachgym.scenario import Scenario


def yes_no(label: bool) -> str:
    return "yes" if label else "no"


def error_text(concepts: ConceptClass, error: float) -> str:
    """An error as a fraction of the instances' total weight, such as 2/4; as a decimal where that will not do."""
    total = concepts.total_units
    units = round(error * total)
    if (concepts.uniform or total <= 1000) and abs(error - units / total) <= TOLERANCE:
        return f"{units}/{total}" if units else "0"
    return f"{error:.4g}"


def size_text(concepts: ConceptClass) -> str:
    return f"{counted(concepts.n_concepts, 'concept')} on {counted(concepts.n_instances, 'instance')}"


def row_text(concepts: ConceptClass, row: int) -> str:
    """A row's name and index."""
    name = concepts.names[row]
    return f"row {row}" if name == str(row) else f"{name} (row {row})"


def target_text(concepts: ConceptClass, target: FixedTarget) -> str:
    if isinstance(target, tuple):
        return f"labels that no row has ({sum(target):,} yes, {len(target) - sum(target):,} no)"
    return row_text(concepts, target)


def instance_text(concepts: ConceptClass, instance: int) -> str:
    name = concepts.instance_names[instance]
    return f"instance {instance}" if name == str(instance) else name


def move_text(concepts: ConceptClass, move: Move, target: FixedTarget | None) -> str:
    text = f"{instance_text(concepts, move.instance)}: {yes_no(move.label)}"
    if target is not None and concepts.label(target, move.instance) != move.label:
        guessed = "" if move.prediction is None else f", after a guess of {yes_no(move.prediction)}"
        return f"{text} (a lie{guessed})"
    if move.prediction is not None:
        return f"{text} ({'as predicted' if move.prediction == move.label else 'a mistake'})"
    return text


def outcome_text(scenario: Scenario, episode: Episode) -> str:
    concepts = scenario.concepts
    if episode.forfeit:
        return "The teacher forfeits: error 1"
    if episode.game == "predict":
        return f"{counted(episode.mistakes, 'mistake')} in {counted(len(episode.moves), 'round')}"
    if episode.answer is not None and episode.error is not None:
        return f"The learner's answer has error {error_text(concepts, episode.error)}"
    left = VersionSpace(concepts, episode.examples)
    if episode.target is None or episode.error is None:
        return f"{counted(len(left), 'concept')} left"
    worst, error = left.worst(episode.target)
    return (
        f"{counted(len(left), 'concept')} left; "
        f"the worst is {row_text(concepts, worst)}, with error {error_text(concepts, error)}"
    )


def episode_lines(scenario: Scenario, episode: Episode) -> list[str]:
    concepts = scenario.concepts
    target = "hidden" if episode.target is None else target_text(concepts, episode.target)
    moves = (f"  {turn}. {move_text(concepts, move, episode.target)}" for turn, move in enumerate(episode.moves, 1))
    return [printable(line) for line in (f"Target: {target}", *moves, outcome_text(scenario, episode))]


class TextRenderer:
    """The `ansi` render mode."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario

    def draw(self, episode: Episode) -> str:
        return "\n".join(episode_lines(self._scenario, episode)) + "\n"

    def close(self) -> None:
        pass
