from teachgym.agents.pac import Pac
from teachgym.concepts import ConceptClass
from teachgym.errors import share


class PacNoisy(Pac):
    """Like pac, but flips each label with probability `noise`.

    This is the classification noise of Angluin and Laird (1988), and a flipped label counts as a lie. An example
    that would forfeit is thrown away and drawn again, instance and label both. So the noise is independent only with
    no lie limit and a learner that needs no version space.
    """

    def __init__(self, concepts: ConceptClass, seed: int | None = None, noise: float = 0.1) -> None:
        self.noise = share("noise", noise)
        super().__init__(concepts, seed)
