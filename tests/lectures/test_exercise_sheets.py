"""Every exercise and finding in the course: its stub, its reference answer and known mistakes."""

import ast
import dataclasses
import inspect
import re
import runpy

import numpy as np
import pytest

from lecturelib.classroom.exercises import Exercise, Finding
from lecturelib.classroom.exercises.sheets import solution
from tests.lectures.course import cells, each, questions, stubs
from tools.refresh import COURSE, LECTURES, PROJECTS

SHEETS = {path: questions(path) for path in LECTURES + PROJECTS}
# What only the notebooks in students' stored folders still ask.
RETIRED = COURSE / "exercises" / "retired.py"
SHEETS[RETIRED] = {
    name: value
    for name, value in runpy.run_path(str(RETIRED)).items()
    if isinstance(value, Exercise | Finding)
}


def every(kind):
    asked = [
        pytest.param(question, id=f"{path.stem}-{name}")
        for path, sheet in SHEETS.items()
        for name, question in sheet.items()
        if isinstance(question, kind)
    ]
    return pytest.mark.parametrize(kind.__name__.lower(), asked)


def defined(source, name):
    exec(source, namespace := {})
    return namespace[name]


def constant(value):
    return lambda *arguments: value


@each(LECTURES + PROJECTS)
def test_the_notebook_asks_what_its_sheet_answers(path):
    sheet, found = SHEETS[path], stubs(path)
    code = "\n".join(cell.source for cell in cells(path, "code"))
    assert {*found, *re.findall(r'check\.number\(\s*"(\w+)"', code)} == sheet.keys()
    for name, node in found.items():
        stub = defined(f"import numpy as np\n{ast.unparse(node)}", name)
        assert sheet[name].verdict(stub).startswith("Unanswered. For help")
        parameters = inspect.signature(sheet[name].answer).parameters
        assert list(inspect.signature(stub).parameters) == list(parameters)


def test_names_are_unique_across_the_course():
    names = [name for sheet in SHEETS.values() for name in sheet]
    assert [name for name in names if names.count(name) > 1] == []


@every(Exercise)
def test_the_shown_solution_passes_on_its_own_and_a_constant_does_not(exercise):
    shown = defined(solution(exercise), exercise.answer.__name__)
    assert exercise.verdict(shown).startswith("Right")
    assert len(exercise.cases) >= 3
    assert exercise.verdict(constant(exercise(*exercise.cases[0]))).startswith("Wrong")


@every(Exercise)
def test_each_known_mistake_fails_with_its_own_message(exercise):
    assert exercise.mistakes
    for message, wrong in exercise.mistakes.items():
        with np.errstate(all="ignore"):  # overflow and division by zero are among the mistakes
            verdict = exercise.verdict(wrong)
        assert verdict.startswith("Wrong") and verdict.endswith(message)


@every(Finding)
def test_a_finding_accepts_its_shown_solution_and_refuses_each_mistake(finding):
    shown = defined(solution(finding), finding.name)
    for given in finding.cases:
        # Work each number out once: some take a second.
        mistakes = {message: constant(wrong(*given)) for message, wrong in finding.mistakes.items()}
        once = dataclasses.replace(finding, answer=constant(finding(*given)), mistakes=mistakes)
        if given is finding.cases[0]:
            assert once.verdict(shown(*given)).startswith("Right")
        for message, wrong in mistakes.items():
            verdict = once.verdict(wrong())
            assert verdict.startswith("Wrong") and verdict.endswith(message)
            for figures in range(3, 7):
                assert once.verdict(float(f"{wrong():.{figures}g}")).startswith("Wrong"), message
