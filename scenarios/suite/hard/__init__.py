"""The benchmark suite's tasks. They are frozen: a change is a new task, under a new name."""
