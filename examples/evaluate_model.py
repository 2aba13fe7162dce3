"""Set a saved model beside the built-in teachers, on a task of the suite or on any scenario that it fits.

python examples/evaluate_model.py teacher.zip plan-ahead
"""

import argparse

import teachgym as tg

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("model", help="a .npz of train_policy.py, or a file of train_ppo.py, whose code will run")
parser.add_argument("task", help="a suite task, a scenario or a table")
parser.add_argument("-k", type=int, help="the turns in an episode, for a table or a scenario")
given = parser.parse_args()

try:
    print("policy ", tg.evaluate({"name": "policy", "path": given.model}, given.task, k=given.k))
    for teacher in ("random", "greedy", "honest", "optimal"):
        print(f"{teacher:7}", tg.evaluate(teacher, given.task, k=given.k))
except tg.InputError as error:
    parser.error(f"{error}\nAny options for a table go in a scenario file." if "(--" in str(error) else str(error))
