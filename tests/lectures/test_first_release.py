"""A folder from the first release, brought up to date after its student has worked in it."""

import nbformat
import pytest

from lecturelib.classroom.command.update import update
from lecturelib.classroom.exercises.sheets import find, solution
from tests.lectures.course import cells, each, move_every_slider, run, seen, stubs
from tools.refresh import COURSE, LECTURES

pytestmark = pytest.mark.exhaustive


@each(LECTURES[:13])
def test_an_edited_lecture_still_runs_and_is_still_marked(path, format_1_folder):
    old = format_1_folder / path.name
    sheets = list(format_1_folder.glob("exercises/*.py"))
    answers = [f"{solution(find(name, sheets))}\ncheck({name})" for name in stubs(old)]
    notebook = nbformat.read(old, as_version=4)
    notebook.cells += map(nbformat.v4.new_code_cell, answers)
    nbformat.write(notebook, old)

    assert update(format_1_folder, COURSE).edited == [path.name]
    sources = [cell.source for cell in cells(old, "code")]
    *outputs, _ = run([*sources, move_every_slider(path)], format_1_folder)
    verdicts = [seen(output) for output in outputs[-len(answers) :]]
    assert answers and [verdict for verdict in verdicts if not verdict.startswith("Right")] == []
