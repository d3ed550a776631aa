import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from lecturelib.classroom import check, exercise, exercises
from lecturelib.classroom.command import copy_lectures


@exercise(hint="Subtract the mean.", cases=[(np.array([1.0, 3.0]),), (np.array([0.0, 1.0, 5.0]),)])
def centred(x):
    return x - x.mean()


@centred.mistake("That is the median.")
def _(x):
    return x - np.median(x)


def in_place(x):
    x -= x.mean()
    return x


@pytest.mark.parametrize(
    "answer",
    [
        in_place,
        lambda x: list(centred(x)),
        lambda x: tuple(centred(x)),
        lambda x: (value for value in centred(x)),
        lambda x: [Fraction(value) for value in centred(x)],
        lambda x: pd.Series(centred(x)),
        lambda x: pd.DataFrame(centred(x)),
        lambda x: centred(x)[:, None].astype(np.float32) + 1e-6,
    ],
)
def test_any_reasonable_return_type_is_right(answer):
    assert centred.verdict(answer) == "Right: centred passes all 2 cases."
    assert centred.cases[0][0].tolist() == [1, 3]


@pytest.mark.parametrize(
    "result",
    [None, "text", 0, [], [[1], [1, 2]], {"a": 1}, np.nan, [np.nan] * 2, print, [None] * 2],
)
def test_odd_results_are_wrong_and_never_raise(result):
    assert centred.verdict(lambda x: result).startswith("Wrong")


def test_several_results_are_compared_part_by_part():
    pair = exercise(hint="", cases=centred.cases)(lambda x: (x.mean(), centred(x)))
    assert pair.verdict(lambda x: [float(x.mean()), list(centred(x))]).startswith("Right")
    assert pair.verdict(lambda x: (centred(x), x.mean())).startswith("Wrong")
    assert pair.verdict(lambda x: x.mean()).startswith("Wrong")


def test_a_wrong_answer_shows_the_input_both_values_and_the_mistake():
    assert centred.verdict(lambda x: list(x - np.percentile(x, 50))).splitlines() == [
        "Wrong: centred fails on this input.",
        "  x = [0., 1., 5.]",
        "  expected = [-2., -1.,  3.]",
        "  yours = [-1., 0., 4.]",
        "Likely mistake: That is the median.",
    ]
    assert "Likely" not in centred.verdict(lambda x: x)


def test_an_exception_is_shown_with_the_students_own_line():
    def answer(x):
        return np.linalg.inv(x)

    verdict = centred.verdict(answer)
    assert "LinAlgError" in verdict
    assert f"line {answer.__code__.co_firstlineno + 1}: return np.linalg.inv(x)" in verdict
    assert "TypeError" in centred.verdict(lambda: 0)
    assert "SystemExit" in centred.verdict(lambda x: sys.exit())


def test_an_endless_loop_is_stopped(monkeypatch):
    def answer(x):
        while True:
            x = -x

    monkeypatch.setattr(exercises, "TIME_LIMIT", 0.05)
    assert "Does a loop never end?\n  at line" in centred.verdict(answer)


def mean_absolute_error(y, predicted):
    return sum(abs(a - b) for a, b in zip(y, predicted, strict=True)) / len(y)


def test_check_hint_and_solution_work_from_any_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    check(mean_absolute_error)
    assert capsys.readouterr().out == "Right: mean_absolute_error passes all 3 cases.\n"
    check.hint(mean_absolute_error)
    assert capsys.readouterr().out.startswith("Subtract")
    check.solution(mean_absolute_error)
    shown = capsys.readouterr().out
    assert "np.mean(np.abs(y - predicted))" in shown and "cases" not in shown


def test_the_sheet_beside_the_notebook_comes_first(tmp_path, monkeypatch, capsys):
    copy_lectures(tmp_path)
    sheet = tmp_path / "exercises" / "lecture_00.py"
    sheet.write_bytes(sheet.read_bytes().replace(b"Subtract", "Ø".encode()))
    monkeypatch.chdir(tmp_path)
    check.hint(mean_absolute_error)
    assert capsys.readouterr().out.startswith("Ø")


@pytest.mark.parametrize("attempt", [in_place, 1.5, None])
def test_an_unknown_exercise_is_explained(attempt, capsys):
    check(attempt)
    assert "Keep the stub's name" in capsys.readouterr().out
