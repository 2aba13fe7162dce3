"""Lessons that are tailored to one learner. `solver.against` is the way in."""
