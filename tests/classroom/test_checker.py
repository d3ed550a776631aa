"""`check`, as it is called from notebook cells."""

from types import ModuleType

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from lecturelib.classroom.exercises import check, running
from lecturelib.classroom.folders import RECORD, installed_lectures

RIGHT = "def mean_absolute_error(y, predicted):\n    return abs(y - predicted).mean()\n"
CHECK = "check(mean_absolute_error)"
PASSED = "Right: mean_absolute_error passes all 3 cases.\n"
SHEET = """
import functools
from math import sqrt

from lecturelib.classroom.exercises import exercise, finding

SECRET_CASES = [(2,), (3,)]
SHARES = {}
SHARES["half"] = 0.25
SHARES.update(half=2 * SHARES["half"])
HALF = SHARES["half"]
x = "shares its name with a parameter"


@functools.cache
def halved(x):
    return HALF * x


@exercise(hint="Halve it.", cases=SECRET_CASES)
def root_of_half(x):
    return sqrt(halved(x))


@finding(hint="Count.")
def letters(word):
    return len(word)
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run cells in an empty folder, and return what the last one printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    (tmp_path / "exercises").mkdir()
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))

    def run(*cells):
        for cell in cells:
            capsys.readouterr()
            shell.run_cell(cell, store_history=True).raise_error()
        return capsys.readouterr().out

    run("from lecturelib.classroom import check, show_source")
    yield run
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


def test_check_hint_and_solution_work_from_any_folder(run):
    assert run(RIGHT + CHECK) == PASSED
    assert run("check.hint(mean_absolute_error)").startswith("Subtract")
    assert "np.mean(np.abs(y - predicted))" in run("check.solution(mean_absolute_error)")


@pytest.mark.parametrize(
    "above", ["", "def mae(y, predicted):\n    return 0\n", "mae = lambda: 0\n", "%time "]
)
def test_a_function_from_an_earlier_cell_is_marked_and_said_to_be_earlier(run, above):
    verdict, note = run(RIGHT, above + CHECK).splitlines(keepends=True)[:2]
    assert verdict == PASSED and "earlier" in note
    assert run("print(check.passes(mean_absolute_error))") == "True\n"
    assert run(RIGHT + CHECK, RIGHT + CHECK) == PASSED


def test_a_helper_can_be_mended_in_a_cell_that_checks_again(run):
    answer = "def mean_absolute_error(y, predicted):\n    return size(y - predicted).mean()"
    assert run(answer, "def size(r):\n    return abs(r)\n" + CHECK).startswith(PASSED)


@pytest.mark.parametrize(
    "definition",
    [
        "mean_absolute_error = lambda y, predicted: abs(y - predicted).mean()",
        "def mine(a, b):\n    return abs(a - b).mean()\nmean_absolute_error = mine",
        "from functools import partial\ndef mine(k, a, b):\n    return (abs(a - b) ** k).mean()\n"
        "mean_absolute_error = partial(mine, 1)",
    ],
)
def test_an_answer_need_not_be_made_by_def(run, definition):
    assert run(f"{definition}\n{CHECK}") == PASSED
    assert "earlier" in run(CHECK)


def test_an_endless_helper_from_another_cell_is_stopped(run, monkeypatch):
    monkeypatch.setattr(running, "TIME_LIMIT", 0.2)
    helper = "def helper():\n    while True:\n        pass"
    answer = "def mean_absolute_error(y, predicted):\n    return helper()\n"
    assert "Does a loop never end?" in run(helper, answer + CHECK)


def test_passes_marks_against_an_instructors_own_file(run, tmp_path):
    (tmp_path / "homework.py").write_text(SHEET)
    asked = "print(check.passes(root_of_half, 'homework.py'))"
    assert run("def root_of_half(x):\n    return (x / 2) ** 0.5", asked) == "True\n"
    assert run("def root_of_half(x):\n    raise NotImplementedError", asked) == "False\n"
    (tmp_path / "homework.py").rename(tmp_path / "exercises" / "homework.py")
    another_answer = RIGHT + "root_of_half = mean_absolute_error"
    assert run(another_answer, "print(check.passes(root_of_half))") == "False\n"


def test_a_grader_names_the_exercise(tmp_path, capsys):
    file = tmp_path / "homework.py"
    file.write_text(f"{SHEET}\n@exercise(hint='', cases=[(2,)])\ndef half(x):\n    return x / 2")
    student = ModuleType("student")
    exec("def half(x):\n    return x / 2\nroot_of_half = half", vars(student))
    assert check.passes(student.half, file, name="half")
    assert not check.passes(student.root_of_half, file, name="root_of_half")
    assert check.passes(lambda x: (x / 2) ** 0.5, file, name="root_of_half")
    assert not check.passes(None, file, name="half")
    assert not check.passes(student.root_of_half, file) and "name=" in capsys.readouterr().out
    for slip in ("halve", "letters"):
        with pytest.raises(ValueError, match=f"no exercise called '{slip}'"):
            check.passes(student.half, file, name=slip)


def test_a_solution_comes_with_what_it_needs_and_no_more(run, tmp_path):
    (tmp_path / "exercises" / "homework.py").write_text(SHEET)
    shown = run("check.solution('root_of_half')")
    assert "SECRET" not in shown and "lecturelib" not in shown and "shares" not in shown
    assert run(shown + "check(root_of_half)").startswith("Right")


def test_a_projects_reference_is_shown_as_the_manual_says(run):
    shown = run("check.solution('wide_ridge_calibration')")
    assert run(shown + "check(wide_ridge_calibration)").startswith("Right")


def test_a_number_is_checked_by_name(run, tmp_path):
    (tmp_path / "exercises" / "homework.py").write_text(SHEET)
    assert run("check.number('letters', 3, 'Ada')").startswith("Right")
    assert run("check.number('letters', 3, 'Emmy')").startswith("Wrong")
    assert run("check.hint('letters')") == "Count.\n"
    assert run("check.number('root_of_half', 3)").startswith("No such finding")


@pytest.mark.parametrize("spare", ["lecture_00-old.py", "lecture_00 (1).py", "a.py"])
def test_the_students_sheet_comes_first_and_a_spare_copy_last(run, tmp_path, monkeypatch, spare):
    original = (installed_lectures() / "exercises" / "lecture_00.py").read_bytes()
    for name, hint in (("lecture_00.py", "Ø"), (spare, "Stale")):
        (tmp_path / "exercises" / name).write_bytes(original.replace(b"Subtract", hint.encode()))
    assert run(RIGHT, "check.hint(mean_absolute_error)").startswith("Ø")
    (tmp_path / RECORD).touch()
    (tmp_path / "projects").mkdir()
    monkeypatch.chdir(tmp_path / "projects")
    assert run("check.hint(mean_absolute_error)").startswith("Ø")


def test_a_students_own_script_is_not_run(run, tmp_path):
    (tmp_path / "exercises" / "mine.py").write_text(RIGHT + "print('ran')")
    assert run(RIGHT + CHECK) == PASSED


@pytest.mark.parametrize("attempt", ["print", "1.5", "None", "'mean_absolute_error'"])
def test_an_unknown_exercise_is_explained(run, attempt):
    assert "Keep the stub's name" in run(f"check({attempt})")


def test_show_source_takes_functions_classes_and_modules(run):
    run("import lecturelib as ll\nfrom lecturelib import estimators")
    assert run("show_source(ll.textbook.ridge)").startswith("def ridge(")
    assert run("show_source(ll.fit_ols)").startswith("def fit_ols(")
    assert run("show_source(estimators.OLS)").startswith("class OLS(")
    assert run("show_source(ll.textbook)").startswith('"""Start here')
    own = "class Line:\n    def at(self, x):\n        return x\n"
    assert run(f"from dataclasses import dataclass\n@dataclass\n{own}", "show_source(Line)") == (
        own + "\n"
    )
    assert run("show_source(Line().at)") == "def at(self, x):\n    return x\n\n"
