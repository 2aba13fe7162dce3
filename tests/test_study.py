import runpy
from pathlib import Path


def test_in_the_worked_study_no_teacher_beats_the_optimal_one(capsys):
    runpy.run_path(str(Path(__file__).parents[1] / "examples" / "breast_cancer_study.py"))["main"](60, 20, 2)
    lines = capsys.readouterr().out.splitlines()
    errors = [[float(cell) for cell in line.split()[1:]] for line in lines[3:6]]
    assert all(row[-1] == min(row) for row in errors)
    assert errors[2][-1] < errors[0][-1]
    assert lines[-1].startswith(("A lie", "Lying"))
