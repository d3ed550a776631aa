import contextlib
import gc
import io
import itertools
import pdb
import sys
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from dataclasses import make_dataclass
from fractions import Fraction
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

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
        lambda x: centred(x).astype(np.float32) + 1e-6,
    ],
)
def test_any_reasonable_return_type_is_right(answer):
    assert centred.verdict(answer) == "Right: centred passes all 2 cases."
    assert centred.cases[0][0].tolist() == [1, 3]


@pytest.mark.parametrize(
    "result",
    [None, "text", 0, [], [[1], [1, 2]], {"a": 1}, np.nan, [np.nan] * 2, print, [None] * 2]
    + [mock.ANY, [mock.ANY] * 2, mock.MagicMock(), pd.NA, [10**400, 1]],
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


@pytest.fixture
def short_limit(monkeypatch):
    monkeypatch.setattr(running, "TIME_LIMIT", 0.2)
    gc.disable()  # or a pause for it might use up the limit
    yield
    gc.enable()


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


def spin_past_two_excepts(x):
    while True:
        try:
            spin_past_any_except(x)
        except:  # noqa: E722
            continue


def spin_and_give_up(x):
    try:
        spin(x)
    except BaseException:
        x = centred(x)
    return x


@pytest.mark.parametrize(
    "answer",
    [
        spin,
        spin_past_two_excepts,
        spin_and_give_up,
        np.vectorize(spin),
        spin_past_except,
        spin_past_any_except,
        spin_in_a_library,
        lambda x: (1 for _ in itertools.count()),
    ],
)
def test_an_endless_loop_is_stopped(answer, short_limit):
    tracer = sys.gettrace()
    assert "Does a loop never end?\n  at line" in centred.verdict(answer)
    assert sys.gettrace() is tracer


def test_a_loop_that_never_leaves_its_line_is_stopped(short_limit):
    exec("def spin(x):\n    while True: pass", cell := {})
    assert "Does a loop never end?" in centred.verdict(cell["spin"])


def test_an_endless_loop_is_stopped_outside_the_main_thread(short_limit):
    with ThreadPoolExecutor(1) as pool:
        late, right = pool.map(centred.verdict, [spin_past_any_except, in_place])
    assert "Does a loop never end?" in late and right.startswith("Right")


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_endless_printing_is_cut_short(stream, short_limit, monkeypatch, capsys):
    def chatter(x):
        while True:
            print("again", file=getattr(sys, stream))

    monkeypatch.setattr(running, "PRINT_LIMIT", 12)
    assert "Does a loop never end?" in centred.verdict(chatter)
    print("afterwards", file=getattr(sys, stream))
    cut = "again\nagain\n\n[The rest of the printing is cut.]\nafterwards\n"
    assert "".join(capsys.readouterr()) == cut


def test_an_answer_runs_untraced():
    tracers = []
    centred.verdict(lambda x: tracers.append(sys.gettrace()))
    assert tracers == [sys.gettrace()] * 2


def test_a_breakpoint_works_and_the_time_spent_at_it_is_free(monkeypatch, capsys):
    def answer(x):
        typed = io.StringIO("!__import__('time').sleep(0.7)\np len(x) * 1111\ncontinue\n")
        if len(x) == 2:
            pdb.Pdb(stdin=typed, stdout=sys.stdout, nosigint=True, readrc=False).set_trace()
        return centred(x)

    monkeypatch.setattr(running, "TIME_LIMIT", 0.5)
    monkeypatch.setattr(running, "PRINT_LIMIT", 1)
    assert centred.verdict(answer).startswith("Right")
    assert "2222" in capsys.readouterr().out


def test_a_reference_answer_may_return_an_iterator():
    pairs = exercise(hint="", cases=[("ab",)])(lambda word: enumerate(word))
    assert pairs.verdict(lambda word: [(0, "a"), (1, "b")]).startswith("Right")


def test_a_wrong_shape_is_named():
    assert "The shape should be (2,), and yours is (2, 2)." in centred.verdict(
        lambda x: x[:, None] - x
    )
    for column in (lambda x: centred(x)[:, None], lambda x: pd.DataFrame(centred(x))):
        assert "The shape should be (2,), and yours is (2, 1)." in centred.verdict(column)
    pair = exercise(hint="", cases=centred.cases)(lambda x: (x.mean(), centred(x)))
    assert "Return 2 results; yours has 1." in pair.verdict(lambda x: x.mean())
    assert "should be (), and yours is (2,)" in pair.verdict(lambda x: (x, x))


Record = make_dataclass("Record", ["kind", "coef"])
Spread, Extremes = namedtuple("Spread", "mean std"), namedtuple("Extremes", "min max")


class AnyText(str):
    def __eq__(self, other):
        return True


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        ("ridge", np.str_("ridge"), ["lasso", ["ridge"], 0, None]),
        ("1", "1", [1, "1.0"]),
        ("ridge", "ridge", [mock.ANY, AnyText("lasso"), pd.NA]),
        ((None, {1}, {"a": "x"}), (None, {1: 2}.keys(), {"a": "x"}), [(mock.ANY,) * 3, mock.ANY]),
        (
            Record("ridge", np.ones(2)),
            Record("ridge", [1, 1.00001]),
            [Record(mock.ANY, np.ones(2)), Record("ridge", np.zeros(2)), Record],
        ),
        (Spread(1.0, 2.0), (1, 2), [Extremes(1.0, 2.0)]),
        (float, float, [int, mock.ANY]),
        (5e-19, 5.0001e-19, [0, 5.01e-19, -5e-19, 1e-6]),
        ((5e-19, 300.0), [5e-19, 300], [(0, 300.0), (5e-19, 301)]),
        ({"J": 5e-19, "K": 300.0}, {"K": 300, "J": 5e-19}, [{"J": 0, "K": 300.0}]),
        (300 * np.array([np.cos(np.pi / 2), 1]), [0, 300], [[0.01, 300]]),
        (np.array([2e30, 0]), [2e30, 1e15], [[2e30, 1e27]]),
        ([2e-19, 1e-35], [2e-19, 0], [[0, 0], [2e-19, 1e-21]]),
        (np.array([1e6, 1e-2]), [1e6, 1.001e-2], [[1e6, 0], [1e6, 2e-2]]),
        ((0.0, 2.0), (1e-16, 2), [(1e-3, 2)]),
        (2.0, np.array([2.0]), [[2.0, 2.0], 2 + 1j]),
        (np.ones((2, 1)), [[1], [1]], [np.ones(2), np.ones((1, 2))]),
        (20100, 20100.000000000004, [20099, 20100.5, 20100.001, np.nan]),
        (np.array([20100, 0]), [20100.0, 1e-15], [[20099, 0], [20100, 0.01]]),
        (np.uint8([1, 200]), np.int64([1, 200]), [np.uint8([2, 200]), np.int8([1, -56])]),
        (np.int64(2**62), 2**62, [2**62 + 1]),
        pytest.param(10**400, 10**400, [10**400 + 1, 1e308], id="past the floats"),
        ([20100, 0.5], np.array([20100, 0.50001]), [[20099, 0.5]]),
        (np.array([True, False]), [1.0, 0], [[0.99999, 0], [True, True], [mock.ANY] * 2]),
        (True, np.True_, [False, "True", 2, mock.ANY]),
        (
            pd.DataFrame({"n": [20100, 1], "J": [5e-19, 6e-19], "K": [1.0, 2.0]}),
            [[20100, 5e-19, 1], [1, 6e-19, 2]],
            [[[20099, 5e-19, 1], [1, 6e-19, 2]], [[20100, 0, 1], [1, 0, 2]], 0, [[1], [1, 2]]],
        ),
        (pd.Series({"mean": 1, "max": 2}), pd.Series([1, 2]), [pd.Series({"min": 1, "std": 2})]),
        (pd.Series({10: 1, 20: 2}), pd.Series({10: 1, 20: 2}), [pd.Series({20: 1, 10: 2})]),
        (pd.DataFrame({"a": [1]}), pd.DataFrame([[1]]), [pd.DataFrame({"b": [1]})]),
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


@given(st.integers(-300, 300), st.floats(-3e-4, 3e-4).filter(lambda e: abs(abs(e) - 1e-4) > 1e-9))
def test_the_verdict_is_the_same_in_any_units(exponent, error):
    unit = 10.0**exponent
    asked = exercise(hint="", cases=[()])(lambda: unit * np.array([3.0, 0.0, -2.0]))
    verdict = asked.verdict(lambda: unit * np.array([3.0, 1e-9, -2 * (1 + error)]))
    assert verdict.startswith("Right" if abs(error) < 1e-4 else "Wrong")


def test_an_exact_zero_takes_its_size_from_the_other_cases():
    asked = exercise(hint="", cases=[(0.0,), (1.0,)])(lambda x: 5e-19 * x)
    assert asked.verdict(lambda x: 5e-19 * x + 1e-30).startswith("Right")
    assert asked.verdict(lambda x: 5e-19).startswith("Wrong")


def test_an_iteration_may_err_as_much_in_a_small_case_as_in_a_large_one():
    asked = exercise(hint="", cases=[(0.01,), (5.0,)])(lambda x: (x, 1e-19 * x))
    assert asked.verdict(lambda x: (x + 2e-5, 1e-19 * x)).startswith("Right")
    assert asked.verdict(lambda x: (x + 2e-4, 1e-19 * x)).startswith("Wrong")
    assert asked.verdict(lambda x: (x, 1.001e-19 * x)).startswith("Wrong")


def test_a_time_limit_that_was_caught_still_holds_for_the_next_case(short_limit):
    def answer(x):
        try:
            spin(x)
        except BaseException:
            return [-1, 1]

    assert "Does a loop never end?" in centred.verdict(answer)


def test_an_answer_may_be_held_to_a_limit_on_memory():
    limited = exercise(hint="", cases=[(2,), (1000,)], megabytes=4, advice="Make no matrix.")
    square = limited(lambda n: n * n)
    assert square.verdict(lambda n: n * np.ones(n).sum()).startswith("Right")
    verdict = square.verdict(lambda n: np.ones((n, n)).sum())
    assert verdict.endswith("needs over 4 MB for the last case.\nMake no matrix.")


def test_an_answer_that_is_all_rounding_needs_a_margin():
    def total(x):
        return 0.1 + 0.2 - x

    assert exercise(hint="", cases=[(0.3,)])(total).verdict(lambda x: 0).startswith("Wrong")
    lenient = exercise(hint="", cases=[(0.3,)], margin=1e-12)(total)
    assert lenient.verdict(lambda x: 0).startswith("Right")
    assert lenient.verdict(lambda x: 1e-9).startswith("Wrong")


@pytest.mark.parametrize(
    ("slip", "mend"),
    [
        (lambda: exercise(hint="", cases=[3, 4])(spin), "cases=[(3,), (4,)]"),
        (lambda: exercise(hint="", cases=3)(spin), "cases=[(3,), (4,)]"),
        (lambda: exercise(hint="", cases=[[3, 4]])(spin), "cases=[([3, 4],)]"),
        (lambda: exercise(hint="")(spin), "at least one case"),
        (lambda: finding(hint="", cases=["Ada"])(spin), "tuple of arguments"),
        (lambda: exercise(spin), '@exercise(hint="..."'),
        (lambda: finding(spin), '@finding(hint="...")'),
        (lambda: finding(), '@finding(hint="...")'),
        (lambda: centred.mistake(spin), '@centred.mistake("...")'),
    ],
)
def test_an_authors_slip_is_refused_with_the_mend(slip, mend):
    with pytest.raises((TypeError, ValueError)) as refusal:
        slip()
    assert mend in str(refusal.value)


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
    for value in ((1, 41), "1.41", [], 1.41j, [np.ones((2, 2)), np.ones((2, 3))]):
        assert "should be one number" in root.verdict(value, 2)


def test_a_strict_finding_accepts_its_number_as_printed_and_no_near_miss():
    strict = finding(hint="", tolerance=1e-6)(root.answer)
    assert [strict.verdict(value, 2)[:5] for value in (1.41, 1.414, 1.4142)] == ["Right"] * 3
    assert strict.verdict(1.41423, 2) == "Wrong: root is not 1.41423."
    assert "Give three significant figures" in strict.verdict(1.4, 2)
    assert strict.verdict(1.41) == 'Not checked: call check.number("root", value, number).'
    assert strict.verdict(1.41, 2, 3).startswith("Not checked")


@pytest.mark.parametrize("unit", ["", "e-19", "e30"])
@pytest.mark.parametrize(
    ("answer", "mistake", "tolerance", "verdicts"),
    [
        (99.98025, 99.88024, 1.5e-4, {99.98: "Right", 100: "more figures", 99.9: "slip"}),
        (99.98025, 100, 1.5e-4, {99.98: "Right", 100: "slip"}),
        (101.9438, 101.8343, 1e-5, {101.9: "Right", 102: "more figures", 101.8: "slip"}),
        (0.9031, 0.9122, 0.02, {0.9: "Right", 0.89: "Right", 0.912: "slip", 0.91: "slip"}),
        (1.9475, 1.7495, 0.08, {1.8: "Right", 1.75: "slip"}),
        (2.5432, 2.5432, 1e-5, {2.54: "Right", 2.5432: "Right"}),
    ],
)
def test_no_allowance_admits_a_known_mistake(answer, mistake, tolerance, verdicts, unit):
    asked = finding(hint="", tolerance=tolerance)(lambda: float(f"{answer}{unit}"))
    asked.mistake("slip")(lambda: float(f"{mistake}{unit}"))
    for typed, word in verdicts.items():
        verdict = asked.verdict(float(f"{typed}{unit}"))
        assert word in verdict and verdict.startswith("Right" if word == "Right" else "Wrong")


@pytest.mark.parametrize("kind", [int, np.int64, np.array])
def test_a_count_must_be_exact(kind):
    count = finding(hint="")(lambda: kind(20101))
    assert count.verdict(123456789) == "Wrong: <lambda> is not 123456789."
    verdicts = [count.verdict(value)[:5] for value in (20101, 20101.0, 20100, 20102.0, np.nan)]
    assert verdicts == ["Right", "Right", "Wrong", "Wrong", "Wrong"]
    assert finding(hint="", margin=2)(count.answer).verdict(20100).startswith("Right")
