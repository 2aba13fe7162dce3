"""Numbers that say how hard a class is to teach and to learn."""

from teachgym.measures.analysis import Analysis
from teachgym.measures.bounds import Bounds
from teachgym.measures.curves import error_curve
from teachgym.measures.learner_curves import LearnerCurves
from teachgym.measures.lies import lying_targets
from teachgym.measures.littlestone import LittlestoneOracle, littlestone_dimension
from teachgym.measures.mistakes import mistake_bound
from teachgym.measures.monomials import monomial_teaching_dimension, monomial_teaching_error, monotone_order
from teachgym.measures.pac import haussler_sample_size, is_exhausted, least_exhausting_epsilon, vc_sample_size
from teachgym.measures.recursive import PlanStep, recursive_teaching_dimension, teaching_plan
from teachgym.measures.splittability import Splittability, rho_split, rho_splits, splittability_profile
from teachgym.measures.vc import vc_dimension

__all__ = [
    "Analysis",
    "Bounds",
    "LearnerCurves",
    "LittlestoneOracle",
    "PlanStep",
    "Splittability",
    "error_curve",
    "haussler_sample_size",
    "is_exhausted",
    "least_exhausting_epsilon",
    "littlestone_dimension",
    "lying_targets",
    "mistake_bound",
    "monomial_teaching_dimension",
    "monomial_teaching_error",
    "monotone_order",
    "recursive_teaching_dimension",
    "rho_split",
    "rho_splits",
    "splittability_profile",
    "teaching_plan",
    "vc_dimension",
    "vc_sample_size",
]
