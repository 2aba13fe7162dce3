"""Users' tables as concept classes.

Each format is first read into a `Grid` of texts. `layout` and `header` then find the rows, the header and the names
in it, and `instances` gives the columns their meaning. Where a file could mean two things, they raise.
"""

from teachgym.tables.options import TableOptions
from teachgym.tables.reader import Table, read_table

__all__ = ["Table", "TableOptions", "read_table"]
