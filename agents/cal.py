from teachgym.agents.parts.consistent import Questioner, smaller_sides
from teachgym.concepts import ConceptClass


class Cal(Questioner):
    """Reads a stream, and asks only where consistent concepts disagree.

    This is the selective sampling of Cohn, Atlas and Ladner (1994).
    """

    remembers = "version space"

    def __init__(self, concepts: ConceptClass, seed: int | None = None, epsilon: float | None = None) -> None:
        # A stream never brings an instance of weight 0, so concepts that differ only there stay together.
        super().__init__(concepts, seed, 0 if epsilon is None else epsilon)

    def choose(self) -> int:
        return self.draw_among(smaller_sides(self.version_space) > 0)
