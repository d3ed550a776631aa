import io
import re
from decimal import Decimal
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import lecturelib as ll
from lecturelib.base.arguments import check_count, check_size

SOLVERS = {
    "ols": ll.fit_ols,
    "ridge": partial(ll.fit_ridge, lam=0.1),
    "lasso": partial(ll.fit_lasso, lam=0.1),
    "ridge_path": ll.ridge_path,
    "lasso_path": ll.lasso_path,
    "ridge_cv": partial(ll.ridge_cv, folds=2),
    "lasso_cv": partial(ll.lasso_cv, folds=2),
}
every_solver = pytest.mark.parametrize("solve", SOLVERS.values(), ids=SOLVERS)
TABLE = pd.DataFrame({"a": [0, 1, 2, 100], "b": [1, 0, 0, 1]})
Y = 1 + 2 * TABLE.a + 3 * TABLE.b


@pytest.mark.parametrize(
    "X",
    [
        TABLE.to_numpy().tolist(),
        TABLE.to_dict("list"),
        TABLE.to_dict("series"),
        TABLE.astype({"b": bool}),
        TABLE.astype({"b": bool}).to_numpy(),
        TABLE.astype({"a": "Int64", "b": "boolean"}),
        TABLE.astype({"a": "Float32", "b": "Int64"}),
        TABLE.map(Decimal),
        TABLE.astype(object).map(Fraction),
        np.ma.array(TABLE),
        pl.DataFrame(TABLE.to_dict("list")),
        TABLE.to_records(index=False),
        *(TABLE.to_numpy(dtype) for dtype in (np.int8, np.uint8, np.uint64, np.float16, object)),
    ],
)
@pytest.mark.parametrize("y", [Y, Y.to_frame(), Y.tolist(), Y.to_numpy(np.uint8)[:, None]])
def test_ordinary_input_gives_the_clean_result(X, y):
    fit = ll.fit_ols(X, y)
    assert_allclose([fit.intercept, *fit.coef], [1, 2, 3])
    assert_allclose(fit.predict(X), Y)


@every_solver
@pytest.mark.parametrize("intercept", [True, False])
def test_input_is_never_written_to(solve, intercept):
    X, y = TABLE.to_numpy(float), Y.to_numpy(float)
    expected = repr(solve(X.copy(), y.copy(), fit_intercept=intercept))
    X.flags.writeable = y.flags.writeable = False
    assert repr(solve(X, y, fit_intercept=intercept)) == expected


@every_solver
@pytest.mark.parametrize(
    ("column", "message"),
    [
        ([1, np.nan, 2, 3], "missing.*row 1.*dropna"),
        ([1, 2, -np.inf, 3], "infinite.*row 2"),
        (pd.array([1, None, 2, 3], dtype="Int64"), "missing.*dropna"),
        (pd.array([True, None, False, True]), "missing.*dropna"),
        (pd.Series([1, None, 2, 3], dtype=object), "missing.*dropna"),
        (["red", "green", "red", "red"], "text.*'red'.*get_dummies"),
        (pd.Categorical(list("abab")), "categories.*get_dummies"),
        (["1", "2", "?", "4"], r"'\?'.*row 2.*na_values"),
        (["1,5", "2", "3", "4"], "'1,5'.*decimal="),
        (["1,234.5", "2", "3", "4"], r'thousands=","\) for 1,234.5'),
        (["1234.5 kg", "2 kg", "3 kg", "4 kg"], "Remove any unit"),
        (["2020.12.31"] * 4, "look like dates"),
        (["1.5", "2", "3", "4"], "to_numeric"),
        (pd.date_range("2020-01-01", periods=4), "dates"),
        (pd.date_range("2020-01-01", periods=4, tz="UTC"), "dates"),
        (pd.to_timedelta([1, 2, 3, 4], unit="s"), "dates or times"),
        ([1j, 2, 3, 4], "complex"),
    ],
)
def test_a_bad_column_is_named_with_its_mend(solve, column, message):
    table = TABLE.assign(cost=column)
    with pytest.raises((TypeError, ValueError), match=f"column 'cost' of X.*{message}"):
        solve(table, Y)
    with pytest.raises((TypeError, ValueError), match=f"column 'cost' of y.*{message}"):
        solve(TABLE, table.cost)


@pytest.mark.parametrize(("separator", "message"), [(";", "'a;b'.*sep=\";\""), ("\t", "tabs")])
def test_a_file_read_as_one_column_is_recognised(separator, message):
    table = pd.read_csv(io.StringIO(TABLE.to_csv(sep=separator, index=False)))
    with pytest.raises(TypeError, match=message):
        ll.fit_ols(table, Y)


@every_solver
@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([], [], "X is empty"),
        (TABLE[:0], Y[:0], "no rows"),
        (TABLE[[]], Y, "no columns"),
        (None, Y, "X has 1 missing"),
        ([1, 2, 3], Y, "X has 3 rows but y has 4"),
        (TABLE, Y[::-1], "labelled differently"),
        (TABLE.astype(float), Y[::-1], "labelled differently"),
        (TABLE.to_dict("series"), Y[::-1], "labelled differently"),
        ({"a": [1, 2], "b": [1]}, [1, 2], "column 'b' of X has 1"),
        ([[1, 2], [3]], [1, 2], "differ in length"),
        (np.ones((4, 2, 2)), Y, "reshape"),
        (TABLE, TABLE, "y must be a single column"),
        (np.ma.masked_equal([1, 2, 3, 4], 3), Y, "masked.*row 2"),
        (sparse.eye_array(4), Y, "toarray"),
        ({1, 2, 3, 4}, Y, "set objects"),
    ],
)
def test_bad_shapes_and_rows_are_refused(solve, X, y, message):
    with pytest.raises((TypeError, ValueError), match=message):
        solve(X, y)


@pytest.mark.parametrize("lam", [-1, np.nan, np.inf, "0.1", [], [1, -1], 1j])
@pytest.mark.parametrize(
    "solve", [ll.fit_ridge, ll.fit_lasso, ll.ridge_path, ll.lasso_path, ll.ridge_cv, ll.lasso_cv]
)
def test_a_bad_penalty_is_refused(solve, lam):
    with pytest.raises(ValueError, match="lams? must be"):
        solve(TABLE, Y, lam)


def test_several_penalties_point_to_the_path():
    with pytest.raises(ValueError, match="ridge_path"):
        ll.fit_ridge(TABLE, Y, [1, 2])


@pytest.mark.parametrize(
    "rows",
    [
        pd.DataFrame({"b": [1], "note": ["spare"], "a": [10]}),
        pd.Series({"b": 1, "a": 10}),
        pd.Series({"note": "spare", "b": 1, "a": 10}, name="Oslo"),
        pd.Series([10, 1]),
        pl.DataFrame({"b": [1], "note": ["spare"], "a": [10]}),
        {"b": 1, "a": 10},
        {"b": [1], "a": [10]},
        [10, 1],
        [[10, 1]],
    ],
)
def test_predict_matches_columns_by_name(rows):
    assert_allclose(ll.fit_ols(TABLE, Y).predict(rows), [24])
    assert_allclose(ll.ridge_path(TABLE, Y, [0]).predict(rows), [[24]])


@pytest.mark.parametrize("rows", [5, [5], {"a": 5}, pd.Series([5]), pd.Series({"b": 0, "a": 5})])
def test_predict_with_one_feature(rows):
    assert_allclose(ll.fit_ols(TABLE.a, 2 * TABLE.a).predict(rows), [10])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (TABLE[["a"]], r"missing the column\(s\) \['b'\]"),
        (TABLE.a, r"missing the column\(s\) \['b'\]"),
        ({"a": 1, "B": 2}, r"missing the column\(s\) \['b'\]"),
        (TABLE[["a", "b", "a"]], "Several columns are named 'a'"),
        (np.ones((2, 3)), "3 column.*fitted on 2"),
        ([[1], [2]], "1 column.*fitted on 2"),
    ],
)
def test_predict_refuses_other_columns(rows, message):
    with pytest.raises(ValueError, match=message):
        ll.fit_ols(TABLE, Y).predict(rows)


def test_a_row_is_matched_by_numeric_labels_too():
    table = TABLE.set_axis([2020, 2021], axis=1)
    assert_allclose(ll.fit_ols(table, Y).predict(table.iloc[0][::-1]), Y[:1])


def test_whole_numbers_in_float32_are_exact():
    assert_allclose(ll.fit_ols(np.float32(1e7 + np.arange(4)), [1, 3, 5, 7]).coef, [2])


def test_repeated_names_work_while_their_order_is_kept():
    table = TABLE.set_axis(["a", "a"], axis=1)
    assert_allclose(ll.fit_ols(table, Y).predict(table), Y)


def test_counts_are_whole_numbers():
    assert [check_count(count, "k") for count in (3, 3.0, np.int8(3))] == [3, 3, 3]
    for count in 0, 2.5, np.nan, np.inf, True, "3":
        with pytest.raises((TypeError, ValueError), match="k must be a whole number"):
            check_count(count, "k")


def test_huge_requests_are_refused_without_overflow():
    with pytest.raises(ValueError, match="degree needs.*limit"):
        check_size("degree", np.int32(2**30), np.int32(4))
    with pytest.raises(ValueError, match="lams needs"):
        ll.ridge_path(np.eye(2, 1000), [1, 2], np.ones(10**6))


@pytest.mark.parametrize("sign", [1, -1])
def test_sizes_that_would_overflow_or_underflow_are_refused(sign):
    x = np.arange(1.0, 7)
    for fit in ll.ridge_path, ll.lasso_path, ll.ridge_cv, ll.lasso_cv:
        with pytest.raises(ValueError, match="X has values of size.*Change the units"):
            fit(x * 1e120**sign, x)
    for fit in ll.fit_ols, ll.bootstrap, ll.lasso_cv:
        with pytest.raises(ValueError, match="y has values of size"):
            fit(x, x * 1e120**sign)
    with pytest.raises(ValueError, match="X has values of size"):
        ll.fit_ols(x * 1e250**sign, x)


@pytest.mark.parametrize("offset", [2**60, -(2**60), np.uint64(2**63)])
def test_integers_that_float64_cannot_tell_apart_are_refused(offset):
    with pytest.raises(ValueError, match="last digits.*Subtract"):
        ll.fit_ols([int(offset) + 100 * i for i in range(4)], [1, 3, 5, 7])


def test_timestamps_in_nanoseconds_are_ordinary():
    t = 1_700_000_000 * 10**9 + 60 * 10**9 * np.arange(4)
    assert_allclose(ll.fit_ols(t, [0, 60, 120, 180]).coef, [1e-9])


def test_a_dict_of_series_keeps_its_row_labels():
    x = pd.Series([0.0, 1, 1, 0])
    for fit in ll.fit_ols, ll.fit_logistic:
        with pytest.raises(ValueError, match="labelled differently"):
            fit({"x": x}, x.sort_values())


@pytest.mark.parametrize("cell", ["62.5 W", "about 62.5", "$5", "<0.1"])
def test_a_number_with_a_unit_or_remark_is_not_called_a_category(cell):
    with pytest.raises(TypeError, match="Remove any unit or remark"):
        ll.fit_ols({"power": ["1", cell]}, [1, 2])


def test_a_table_emptied_by_a_blank_column():
    table = pd.read_csv(io.StringIO("x,y,\n1,2,\n3,4,")).dropna()
    with pytest.raises(ValueError, match="remove blank columns"):
        ll.fit_ols(table[["x"]], table["y"])


def test_polars_columns_keep_their_names_and_their_advice():
    table = pl.DataFrame(TABLE.to_dict("list"))
    fit = ll.fit_ols(table, pl.Series(Y.to_list()))
    assert_allclose(fit.predict(table["b", "a"]), Y)
    assert_allclose(fit.predict(TABLE[["b", "a"]]), Y)
    with pytest.raises(ValueError, match="missing the column"):
        ll.fit_ols(table["a"], Y).predict(table["b"])
    with pytest.raises(ValueError, match="column 'c' of X has 1 missing"):
        ll.fit_ols(table.with_columns(c=pl.Series([1, None, 2, 3])), Y)
    with pytest.raises(TypeError, match="collect"):
        ll.fit_ols(table.lazy(), Y)


DAYS = pd.date_range("2020-01-01", periods=4)


@pytest.mark.parametrize(
    ("labels", "same"),
    [
        (pd.RangeIndex(4), pd.Index(range(4), dtype="Int64")),
        (pd.Index([0.0, 1, 2, 3]), pd.Index(range(4), dtype="UInt8")),
        (pd.Index(list("abcd")), pd.Index(list("abcd"), dtype="string")),
        (pd.CategoricalIndex(list("abcd")), pd.CategoricalIndex(list("abcd"), list("edcba"))),
        (DAYS.as_unit("s"), DAYS.as_unit("ns")),
    ],
)
def test_equal_row_labels_of_different_types(labels, same):
    assert_allclose(ll.fit_ols(TABLE.set_axis(labels), Y.set_axis(same)).coef, [2, 3])
    with pytest.raises(ValueError, match="labelled differently"):
        ll.fit_ols(TABLE.set_axis(labels), Y.set_axis(same[::-1]))


def test_row_labels_count_wherever_they_stand_in_a_dict():
    with pytest.raises(ValueError, match="labelled differently"):
        ll.fit_ols({"a": [0, 1, 2, 100], "b": TABLE.b[::-1]}, Y)


@pytest.mark.parametrize(
    ("cell", "advice"),
    [
        *((date, "to_datetime") for date in ("01.01.2020", "2020-01-31", "1/2/20", "2020-Q1")),
        *((date, "to_datetime") for date in ("12:30", "3 March 2020", "Jan 2020", "12/2020")),
        *((number, "thousands=") for number in ("1.000.000", "1 234,5", "1,234.5", "1.234,5")),
        ("−1.5", "minus sign"),
        ("Marseille", "get_dummies"),
    ],
)
def test_the_advice_fits_the_text(cell, advice):
    with pytest.raises(TypeError, match=advice):
        ll.fit_ols({"a": [cell, cell]}, [1, 2])


@pytest.mark.parametrize("towns", [["Oslo", "Bern", "Rome"], ["zone 2", "zone 1", "zone 3"]])
def test_the_advice_on_categories_is_right_with_and_without_a_penalty(towns):
    y = [1, 2, 7, 2, 4, 9]
    with pytest.raises(TypeError, match="every dummy for a fit with a penalty") as error:
        ll.fit_ridge({"town": towns * 2}, y, 1)
    call, option = re.search(
        r"(pd.get_dummies.*?)\).*no penalty, add (\w+=\w+)", str(error.value)
    ).groups()

    def dummies(names, extra=""):
        code = f"{call.replace('...', repr('town'))}, {extra})"
        return eval(code, {"pd": pd, "X": pd.DataFrame({"town": names * 2})})

    tables = dummies(towns), dummies(["a", "b", "c"])  # another town comes first in the alphabet
    assert_allclose(*(ll.fit_ridge(table, y, 1).predict(table) for table in tables))
    assert_allclose(ll.fit_ols(dummies(towns, option), y).coef, [-1.5, 5])


def test_the_advice_on_a_missing_dummy_gives_the_right_prediction():
    old, new, c = pd.DataFrame({"town": list("ABC")}), pd.DataFrame({"town": list("BC")}), "town"
    fit = ll.fit_ols(pd.get_dummies(old, drop_first=True), [1, 2, 3])
    with pytest.raises(ValueError, match="same categories") as error:
        fit.predict(pd.get_dummies(new, drop_first=True))
    exec(
        str(error.value).split("get_dummies: ")[1].split(". ")[0],
        {"pd": pd, "old": old, "new": new, "c": c},
    )
    assert_allclose(fit.predict(pd.get_dummies(new, drop_first=True)), [2, 3])


def test_rows_that_carry_names_are_matched_by_name():
    fit, swapped = ll.fit_ols(TABLE, Y), TABLE[["b", "a"]]
    tuples = list(swapped.itertuples())
    for rows in tuples, swapped.to_dict("records"), [row for _, row in swapped.iterrows()]:
        assert_allclose(fit.predict(rows), Y)
    assert_allclose(fit.predict(tuples[3]), Y[3])


def test_a_missing_date_is_no_class():
    with pytest.raises(ValueError, match="y has 1 missing"):
        ll.fit_logistic(TABLE, pd.to_datetime(["2020", None, "2021", "2020"]), lam=1)


def test_a_short_tuple_of_coordinate_lists_is_refused():
    with pytest.raises(ValueError, match="column_stack"):
        ll.polynomial_features(([1, 2, 3, 4], [5, 6, 7, 8]), 2)


CODES = [1, 1, 2, 2, 3, 3]


@pytest.mark.parametrize(
    "X",
    [
        pd.Categorical(CODES),
        pd.Categorical(CODES, ordered=True),
        pd.CategoricalIndex(CODES),
        pd.Series(CODES, dtype="category"),
        pd.DataFrame({"a": range(6), "b": pd.Categorical(CODES)}),
        {"b": pd.cut(CODES, 3, labels=[1.0, 2.0, 3.0])},
        pl.Series(map(str, CODES), dtype=pl.Categorical),
        pl.DataFrame({"b": pl.Series(map(str, CODES), dtype=pl.Enum(["1", "2", "3"]))}),
    ],
)
def test_a_category_is_not_read_as_a_number(X):
    fit = ll.fit_ols(np.eye(6)[:, : 2 if np.shape(X) == (6, 2) else 1], range(6))
    for use in fit.predict, lambda X: ll.fit_ols(X, CODES), lambda X: ll.polynomial_features(X, 2):
        with pytest.raises(TypeError, match=r"categories.*get_dummies.*astype\(float\)"):
            use(X)
