"""A helper module in which a learner keeps its notes."""

NOTES = {}


def jot(instance, label):
    NOTES[instance] = label
