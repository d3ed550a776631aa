"""Every exercise in the course: its stub, its reference answer and its known mistakes."""

import ast
import inspect
import runpy

import numpy as np
import pytest

from lecturelib.classroom.exercises import Exercise
from tests.test_notebooks import cells
from tools.refresh import NOTEBOOKS, ROOT

SHEETS = {
    file.stem[-2:]: {
        name: value
        for name, value in runpy.run_path(str(file)).items()
        if isinstance(value, Exercise)
    }
    for file in sorted(ROOT.glob("notebooks/exercises/lecture_*.py"))
}
EXERCISES = [
    pytest.param(exercise, id=f"{number}_{name}")
    for number, sheet in SHEETS.items()
    for name, exercise in sheet.items()
]


def stubs(path):
    """The functions that a notebook defines in the cells where it calls check."""
    found = {}
    for cell in cells(path, "code"):
        for node in ast.parse(cell.source).body:
            if isinstance(node, ast.FunctionDef) and f"\ncheck({node.name})" in cell.source:
                assert ast.unparse(node.body[-1]) == "raise NotImplementedError"
                exec(ast.unparse(node), {"np": np}, found)
    return found


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_stubs_match_the_sheet_and_read_as_unanswered(path):
    sheet, found = SHEETS[path.name[:2]], stubs(path)
    assert found.keys() == sheet.keys()
    for name, stub in found.items():
        assert sheet[name].verdict(stub).startswith("Unanswered")
        parameters = inspect.signature(sheet[name].answer).parameters
        assert list(inspect.signature(stub).parameters) == list(parameters)


@pytest.mark.parametrize("path", NOTEBOOKS[1:], ids=lambda path: path.stem)
def test_three_coding_and_two_pencil_exercises(path):
    assert len(stubs(path)) >= 3
    assert sum(cell.source.count("<details>") for cell in cells(path, "markdown")) >= 2


def test_names_are_unique_across_the_course():
    names = [name for sheet in SHEETS.values() for name in sheet]
    assert len(names) == len(set(names))


@pytest.mark.parametrize("exercise", EXERCISES)
def test_reference_answer_passes_and_a_constant_does_not(exercise):
    assert exercise.verdict(exercise.answer).startswith("Right")
    assert len(exercise.cases) >= 3
    first = exercise(*exercise.cases[0])
    assert exercise.verdict(lambda *arguments: first).startswith("Wrong")


@pytest.mark.parametrize("exercise", EXERCISES)
def test_each_known_mistake_fails_with_its_own_message(exercise):
    assert exercise.mistakes
    for message, wrong in exercise.mistakes.items():
        with np.errstate(all="ignore"):  # overflow and division by zero are among the mistakes
            verdict = exercise.verdict(wrong)
        assert verdict.startswith("Wrong") and verdict.endswith(message)
