from teachgym.agents.parts.consistent import Questioner, smaller_sides


class BinarySearch(Questioner):
    """Asks about the instance that splits the concepts most evenly.

    This is generalized binary search (Dasgupta, 2004; Nowak, 2008).
    """

    deterministic = True
    remembers = "version space"

    def choose(self) -> int:
        return int(smaller_sides(self.version_space).argmax())
