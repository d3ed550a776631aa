"""Checks of a lecture that use the kernel in which nbval has just run it, to save a second run."""

import nbformat
import pytest

from lecturelib.classroom.exercises.sheets import solution
from tests.lectures.course import faults, model_answer, move_every_slider, questions, seen, stubs
from tools.refresh import LECTURES, ROOT


def the_sliders_move(path, run):
    run(f"__import__('sys').path.insert(0, {str(ROOT)!r})")
    run(move_every_slider(path))


def the_model_answer_prints_what_it_says(path, run):
    code, printed = model_answer(path)
    answered = run(code)
    assert answered.split() == printed.split()
    assert "Right: " in answered


def every_shown_solution_is_right(path, run):
    sheet = questions(path)
    verdicts = [run(f"{solution(sheet[name])}\ncheck({name})") for name in stubs(path)]
    assert verdicts and [verdict for verdict in verdicts if not verdict.startswith("Right")] == []


class AfterRunAll(pytest.Item):
    """One check, as a last item among nbval's cells."""

    def __init__(self, *, check, **arguments):
        super().__init__(name=check.__name__, **arguments)
        self.check = check

    def runtest(self):
        self.check(self.path, self.run)

    def run(self, code):
        """Run `code` as a cell, and return what a reader sees of it."""
        messages = []
        self.parent.kernel.kc.execute_interactive(code, output_hook=messages.append, timeout=600)
        kinds = ("stream", "display_data", "execute_result", "error")
        outputs = [nbformat.v4.output_from_msg(m) for m in messages if m["msg_type"] in kinds]
        assert not faults(outputs)
        return seen(outputs)


def checks_after(notebook):
    """Return the further items for a notebook that nbval has collected."""
    checks = [the_sliders_move, the_model_answer_prints_what_it_says, every_shown_solution_is_right]
    if notebook.path == LECTURES[0]:  # it has no investigation
        checks.remove(the_model_answer_prints_what_it_says)
    return [AfterRunAll.from_parent(notebook, check=check) for check in checks]
