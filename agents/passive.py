from teachgym.agents.cal import Cal
from teachgym.models import Model, consistent


class Passive(Cal):
    """Asks about every instance of a stream drawn by weight.

    It is the consistent learner of PAC learning (Valiant, 1984), and the baseline for the active learners.
    """

    remembers = "version space"

    def build_model(self) -> Model:
        return consistent.first(self.concepts)

    def choose(self) -> int:
        return self.concepts.draw_instance(self.rng)
