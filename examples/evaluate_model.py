"""Set a saved model beside the built-in teachers, on a task of the suite or on any scenario that it fits.

python examples/evaluate_model.py teacher.zip plan-ahead
"""

import argparse

import teachgym as tg

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("model", help="a file that train_ppo.py saved; loading it runs its code")
parser.add_argument("task", help="a suite task, a scenario's name or a scenario file")
given = parser.parse_args()

try:
    print("policy ", tg.evaluate({"name": "policy", "path": given.model}, given.task))
    for teacher in ("random", "greedy", "honest", "optimal"):
        print(f"{teacher:7}", tg.evaluate(teacher, given.task))
except tg.InputError as error:
    parser.error(str(error))
