"""Numbers that say how hard a class is to teach and to learn."""

from teachgym.measures.bounds import Bounds
from teachgym.measures.littlestone import LittlestoneOracle, littlestone_dimension
from teachgym.measures.mistakes import mistake_bound
from teachgym.measures.monomials import monomial_teaching_dimension, monomial_teaching_error, monotone_order
from teachgym.measures.pac import haussler_sample_size, is_exhausted, least_exhausting_epsilon, vc_sample_size
from teachgym.measures.vc import vc_dimension

__all__ = [
    "Bounds",
    "LittlestoneOracle",
    "haussler_sample_size",
    "is_exhausted",
    "least_exhausting_epsilon",
    "littlestone_dimension",
    "mistake_bound",
    "monomial_teaching_dimension",
    "monomial_teaching_error",
    "monotone_order",
    "vc_dimension",
    "vc_sample_size",
]
