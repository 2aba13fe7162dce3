"""Numbers that say how hard a class is to teach and to learn."""

from teachgym.measures.littlestone import LittlestoneOracle, littlestone_dimension

__all__ = ["LittlestoneOracle", "littlestone_dimension"]
