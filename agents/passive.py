from teachgym.agents.cal import Cal


class Passive(Cal):
    """Asks about every instance of a stream drawn by weight.

    It is the consistent learner of PAC learning (Valiant, 1984), and the baseline for the active learners.
    """

    remembers = "version space"

    def choose(self) -> int:
        return self.concepts.draw_instance(self.rng)
