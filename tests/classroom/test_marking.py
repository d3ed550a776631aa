import contextlib
import gc
import itertools
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from lecturelib.classroom import exercise
from lecturelib.classroom.exercises import finding, running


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


def spin(x):
    while True:
        x = -x


def spin_past_except(x):
    while True:
        try:
            spin(x)
        except Exception:
            continue


def spin_past_any_except(x):
    while True:
        try:
            while True:
                x = -x
        except BaseException:
            x = x + 0


def spin_in_a_library(x):
    while True:
        with contextlib.suppress(BaseException):
            np.mean(x)


@pytest.mark.parametrize(
    "answer",
    [
        spin,
        np.vectorize(spin),
        spin_past_except,
        spin_past_any_except,
        spin_in_a_library,
        lambda x: (1 for _ in itertools.count()),
    ],
)
def test_an_endless_loop_is_stopped(answer, monkeypatch):
    monkeypatch.setattr(running, "TIME_LIMIT", 0.2)
    gc.collect()  # now, so that no pause for it uses up the limit
    tracer = sys.gettrace()
    assert "Does a loop never end?\n  at line" in centred.verdict(answer)
    assert sys.gettrace() is tracer


def test_a_loop_that_never_leaves_its_line_is_stopped(monkeypatch):
    monkeypatch.setattr(running, "TIME_LIMIT", 0.2)
    exec("def spin(x):\n    while True: pass", cell := {})
    assert "Does a loop never end?" in centred.verdict(cell["spin"])


def test_a_reference_answer_may_return_an_iterator():
    pairs = exercise(hint="", cases=[("ab",)])(lambda word: enumerate(word))
    assert pairs.verdict(lambda word: [(0, "a"), (1, "b")]).startswith("Right")


def test_a_wrong_shape_is_named():
    assert "The shape should be (2,), and yours is (2, 2)." in centred.verdict(
        lambda x: x[:, None] - x
    )
    pair = exercise(hint="", cases=centred.cases)(lambda x: (x.mean(), centred(x)))
    assert "Return 2 results; yours has 1." in pair.verdict(lambda x: x.mean())
    assert "should be (), and yours is (2,)" in pair.verdict(lambda x: (x, x))


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        ("ridge", np.str_("ridge"), ["lasso", ["ridge"], 0, None]),
        ("1", "1", [1, "1.0"]),
        (1.0, True, ["1", None]),
        ({"a": 1 / 3, "b": "x"}, {"b": "x", "a": 0.33333}, [{"a": 1 / 3}, {"a": 1, "b": "x"}]),
        (["age", "bmi"], pd.Index(["age", "bmi"]), [["bmi", "age"], "age"]),
        (pd.Series({"a": 1, "b": 2}), [1, 2], [pd.Series({"b": 1, "a": 2})]),
        (pd.DataFrame({"a": [1], "b": [2]}), [[1, 2]], [pd.DataFrame({"b": [1], "a": [2]})]),
        ({1, 2}, frozenset([2, 1]), [{1}, np.array([1, 3])]),
        ([[1.0], [1.0, 2.0]], (np.ones(1), np.array([1, 2])), [[[1], [1, 3]]]),
        ([np.nan, np.inf, 1.0], [np.nan, np.inf, 1], [[np.nan, np.inf, 2], [np.nan] * 3]),
        (pd.DataFrame({"a": ["x"], "b": [2]}), [["x", 2]], [pd.DataFrame({"a": ["y"], "b": [2]})]),
    ],
)
def test_results_of_any_kind_are_compared(expected, right, wrong):
    asked = exercise(hint="", cases=[()])(lambda: expected)
    assert asked.verdict(lambda: right).startswith("Right")
    for result in wrong:
        assert asked.verdict(lambda result=result: result).startswith("Wrong")


def test_a_raise_that_hides_the_answer_is_pointed_at():
    def stub(x):
        raise NotImplementedError
        # a comment is not an answer

    def answered_below(x):
        raise NotImplementedError
        return centred(x)

    line = answered_below.__code__.co_firstlineno + 1
    assert centred.verdict(stub) == "Unanswered. For help, run check.hint(centred)."
    assert f"raise NotImplementedError at line {line}" in centred.verdict(answered_below)
    assert "It calls stub, which still raises" in centred.verdict(lambda x: stub(x))


@finding(hint="", tolerance=0.01, cases=[(2,)])
def root(number):
    return number**0.5


@root.mistake("That is the square.")
def _(number):
    return number**2


def test_a_finding_is_marked_without_giving_it_away():
    for value in (1.41, np.float32(1.42), np.array([1.41]), pd.Series([1.41]), Fraction(141, 100)):
        assert root.verdict(value, 2) == "Right: root agrees with the reference answer."
    assert root.verdict(None, 2).startswith("Unanswered")
    assert root.verdict(1.41, 3) == "Wrong: root is not 1.41."
    assert root.verdict(4, 2) == "Wrong: root is not 4.\nLikely mistake: That is the square."
    for value in ((1, 41), "1.41", []):
        assert "should be one number" in root.verdict(value, 2)


def test_a_strict_finding_accepts_its_number_as_printed_and_no_near_miss():
    strict = finding(hint="", tolerance=1e-6)(root.answer)
    assert [strict.verdict(value, 2)[:5] for value in (1.41, 1.414, 1.4142)] == ["Right"] * 3
    assert strict.verdict(1.41423, 2) == "Wrong: root is not 1.41423."
    assert "Give three significant figures" in strict.verdict(1.4, 2)
    assert strict.verdict(1.41) == 'Not checked: call check.number("root", value, number).'
