import dataclasses
import io
import pickle
from contextlib import redirect_stdout
from xml.etree import ElementTree

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.base.tables import Table
from tests.oracles import random_design


def test_numbers_are_rounded_and_aligned():
    table = Table("Title", ["term", "value"], [("a", 1 / 3), ("longer", -0.0), ("b", 2e-19)])
    lines = ["Title", "term     value", "a       0.3333", "longer       0", "b        2e-19"]
    assert repr(table).splitlines() == lines


@pytest.mark.parametrize("name", ["<b>a</b> & b", "$ per $", "x_1_2", r"\(x\)"])
def test_names_appear_as_typed(name):
    fit = ll.fit_ols({name: [1, 2, 4]}, [1, 2, 3])
    for result in fit, fit.summary():
        page = ElementTree.fromstring(f"<div>{result._repr_html_()}</div>")
        assert name in repr(result)
        assert name in ["".join(cell.itertext()) for cell in page.iter("td")]
        # MathJax needs both delimiters in one run of text.
        assert not any(text.count("$") > 1 or r"\(" in text for text in page.itertext())


def test_a_long_table_shows_its_ends():
    lines = repr(ll.fit_ridge(np.eye(100), np.arange(100), 1)).splitlines()
    assert len(lines) == 15
    assert lines[10].startswith("… 89 more") and lines[-1].startswith("x100")


def test_a_path_shows_the_size_of_each_fit():
    path = ll.lasso_path(np.eye(2), [5, 4], [0.5], fit_intercept=False)
    assert repr(path).splitlines()[-1].split() == ["0.5", "2", "5", "0"]


def test_results_are_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        ll.fit_ols([1, 2], [1, 2]).intercept = 1


def every_result():
    x = np.arange(40.0)
    X, y = ll.polynomial_features({"ż": np.sin(x), "t": np.cos(2 * x)}, 2, as_frame=True), x % 2
    fits = ll.fit_ols(X, y, sigma=1), ll.fit_logistic(X, y)
    others = ll.fit_ridge(X, y, 1), ll.lasso_path(X, y), ll.ridge_cv(X, y), ll.bootstrap(X, y, B=5)
    return *fits, *(fit.summary() for fit in fits), *others, ll.bias_variance(x, y, x, y, B=5)


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_every_table_prints_on_a_console_without_greek(encoding):
    console = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    with redirect_stdout(console):
        print(*every_result())
    assert b"Ridge, lambda = 1" in console.buffer.getvalue()


def test_a_frame_holds_every_row_unrounded():
    for result in every_result():
        frame, table = result.to_frame(), result.table()
        frame = frame.reset_index() if frame.index.name else frame
        assert list(frame) == table.header
        np.testing.assert_equal(list(frame.itertuples(index=False, name=None)), table.rows)
    assert ll.fit_ols([0, 3], [0, 1]).to_frame().loc["x1", "coefficient"] == 1 / 3


def test_no_array_of_a_result_can_be_written_to():
    curve = ll.fit_curve(lambda x, a: a * x, [1, 2], [1, 3], [1], 1)
    results = every_result()
    for result in *results, *pickle.loads(pickle.dumps(results)), curve, results[5].fit_at(0):
        arrays = [value for value in vars(result).values() if isinstance(value, np.ndarray)]
        assert arrays and not any(array.flags.writeable for array in arrays)
    assert not results[0].sigma.flags.writeable


@pytest.mark.parametrize("n", [30, 12_000])
def test_a_result_does_not_follow_the_callers_arrays(n):
    X, y = random_design(0, n, 2)
    sigma, lams, start = np.ones(n), np.array([1.0, 2]), np.array([1.0])
    fits = [
        ll.fit_ols(X, y, fit_intercept=False),
        ll.fit_ols(X, y, sigma),
        ll.fit_curve(lambda x, a: a * x[:, 0], X, y, start, sigma),
    ]
    others = ll.ridge_path(X, y, lams), ll.lasso_cv(X, y, lams)

    def shown():
        return repr([(fit.summary(), fit.cook_distances, fit.r2) for fit in fits]), repr(others)

    before = shown()
    for array in X, y, sigma, lams, start:
        array[0] = 99
    assert shown() == before


def test_a_p_value_that_underflows_is_not_shown_as_zero():
    summary = ll.fit_ols([0, 1, 2], [0, 1000, 1000], sigma=1).summary()
    assert repr(summary).count("< 1e-300") == 3 and "&lt; 1e-300" in summary._repr_html_()
    assert summary.to_frame()["p-value"].tolist() == [0, 0]
