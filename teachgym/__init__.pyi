from . import families, measures, text
from .agent import ActiveLearner, Adversary, Agent, Learner, Teacher
from .agents.classroom import Classroom
from .agents.mixture import Mixture
from .concepts import ConceptClass
from .concepts.version_space import VersionSpace
from .errors import BrokenProofError, InputError, TimeLimitError
from .measures import littlestone_dimension, mistake_bound, recursive_teaching_dimension, vc_dimension
from .models import Model, ModelLearner
from .play.learner_policy import LearnerPolicy
from .play.match import Match
from .play.records import Record, load_record, save_record
from .registry import make_agent
from .rl import (
    Evaluation,
    ExactValues,
    LargestFirstTasks,
    LieTasks,
    LookalikeTasks,
    MixedTasks,
    PlantedTasks,
    RandomTasks,
    RecordRegret,
    TablePolicy,
    Task,
    duel_env,
    evaluate,
    sb3_vec_env,
    suite,
    suite_task,
)
from .rules.episode import Episode
from .scenario import Scenario, load_class, load_scenario
from .solver import (
    Lesson,
    incremental_order,
    lessons_by_k,
    optimal_teaching_sets,
    solve,
    teaching_dimension,
    teaching_dimensions,
    teaching_set,
)
from .solver.against import solve_against
from .text.wrapper import TextTeach
from .tournament import Tournament, load_results, run_tournament

__all__ = [
    "ActiveLearner",
    "Adversary",
    "Agent",
    "BrokenProofError",
    "Classroom",
    "ConceptClass",
    "Episode",
    "Evaluation",
    "ExactValues",
    "InputError",
    "LargestFirstTasks",
    "Learner",
    "LearnerPolicy",
    "Lesson",
    "LieTasks",
    "LookalikeTasks",
    "Match",
    "MixedTasks",
    "Mixture",
    "Model",
    "ModelLearner",
    "PlantedTasks",
    "RandomTasks",
    "Record",
    "RecordRegret",
    "Scenario",
    "TablePolicy",
    "Task",
    "Teacher",
    "TextTeach",
    "TimeLimitError",
    "Tournament",
    "VersionSpace",
    "duel_env",
    "evaluate",
    "families",
    "incremental_order",
    "lessons_by_k",
    "littlestone_dimension",
    "load_class",
    "load_record",
    "load_results",
    "load_scenario",
    "make_agent",
    "measures",
    "mistake_bound",
    "optimal_teaching_sets",
    "recursive_teaching_dimension",
    "run_tournament",
    "save_record",
    "sb3_vec_env",
    "solve",
    "solve_against",
    "suite",
    "suite_task",
    "teaching_dimension",
    "teaching_dimensions",
    "teaching_set",
    "text",
    "vc_dimension",
]
