import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import linear_model
from sklearn.datasets import load_diabetes, load_wine
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import lecturelib as ll
from lecturelib.estimators import OLS, Lasso, Logistic, Ridge

LAMS = [0.3, 3, 30]


@pytest.mark.parametrize("estimator", [OLS, Ridge, Lasso, Logistic])
def test_scikit_learn_accepts_the_estimator(estimator):
    results = check_estimator(estimator(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def grid_scores(load, steps, parameter, values):
    search = GridSearchCV(make_pipeline(StandardScaler(), *steps), {parameter: values}, cv=3)
    return search.fit(*load(return_X_y=True, as_frame=True)).cv_results_["mean_test_score"]


@pytest.mark.parametrize(
    ("name", "ours", "peer"),
    [
        ("ridge", Ridge(), linear_model.Ridge()),
        ("lasso", Lasso(), linear_model.Lasso(tol=1e-12, max_iter=10**5)),
    ],
)
def test_grid_search_over_a_regression_matches_scikit_learn(name, ours, peer):
    expected = grid_scores(load_diabetes, [peer], f"{name}__alpha", LAMS)
    assert grid_scores(load_diabetes, [ours], f"{name}__lam", LAMS) == pytest.approx(expected)


def test_grid_search_over_a_classifier_matches_scikit_learn():
    # The peer's default penalty of 1 on X / √λ is a penalty of λ on X.
    peer = FunctionTransformer(), linear_model.LogisticRegression(tol=1e-10)
    shrink = [lambda X, lam=lam: X / np.sqrt(lam) for lam in LAMS]
    expected = grid_scores(load_wine, peer, "functiontransformer__func", shrink)
    assert grid_scores(load_wine, [Logistic()], "logistic__lam", LAMS) == pytest.approx(expected)


def test_one_hot_columns_may_be_sparse():
    model = make_pipeline(OneHotEncoder(), OLS()).fit([["a"], ["b"], ["a"]], [1, 5, 3])
    assert model.predict([["b"], ["a"]]) == pytest.approx([5, 2])
    with pytest.raises(ValueError, match="sparse X dense.*limit"):
        OLS().fit(sparse.eye_array(20_000), np.ones(20_000))


def test_options_reach_the_fit():
    X, y = load_diabetes(return_X_y=True)
    expected = ll.fit_ridge(X, y, 1, fit_intercept=False, standardize=True).coef
    assert Ridge(fit_intercept=False, standardize=True).fit(X, y).coef_ == pytest.approx(expected)
    assert OLS(fit_intercept=False).fit(X, y).intercept_ == 0


def test_a_table_keeps_the_name_and_precision_of_each_column():
    x = np.array([0.1, 0.2, 0.7, 1.1])
    table = pd.DataFrame({"a": x, "b": np.float32(3 * x)})
    assert OLS().fit(table, 10 * x).coef_ == pytest.approx([1, 3])
    with pytest.raises(TypeError, match="column 'town' of X holds text"):
        OLS().fit(table.assign(town=list("ABAB")), x)


@pytest.mark.parametrize("estimator", [OLS, Ridge, Lasso, Logistic])
def test_the_refusals_of_the_fits_hold_for_the_estimators(estimator):
    X, y = pd.DataFrame({"a": [0.0, 1, 2, 3]}), pd.Series([1, 0, 1, 0])
    with pytest.raises(ValueError, match="labelled differently"):
        estimator().fit(X, y.sort_values())
    with pytest.raises(ValueError, match="labelled differently"):
        estimator().fit(X, y).score(X, y.sort_values())
    with pytest.raises(ValueError, match="masked"):
        estimator().fit(np.ma.masked_equal(X.to_numpy(), 2), y)
    with pytest.raises(ValueError, match="masked"):
        estimator().fit(X, np.ma.masked_equal([0, 1, 9, 1], 9))
    with pytest.raises(ValueError, match="last digits"):
        estimator().fit(2**60 + np.arange(4)[:, None], y)


def test_columns_with_numbers_for_names_are_matched_too():
    X = pd.DataFrame({2020: [0.0, 1, 2], 2021: [1.0, 0, 0]})
    assert OLS().fit(X, X[2020]).predict(X[[2021, 2020]]) == pytest.approx([0, 1, 2])


@pytest.mark.parametrize("classes", [2, 3])
def test_the_decision_function_is_scikit_learns(classes):
    X, y = load_wine(return_X_y=True)
    X, y = StandardScaler().fit_transform(X), y % classes
    peer = linear_model.LogisticRegression(tol=1e-12, solver="newton-cg").fit(X, y)
    assert Logistic().fit(X, y).decision_function(X) == pytest.approx(
        peer.decision_function(X), abs=1e-6
    )


@pytest.mark.parametrize("labels", [[False, True], [3, 7], list(pd.interval_range(0, 2))])
def test_labels_held_as_objects(labels):
    X, y = np.arange(6.0)[:, None], pd.Series(labels, dtype=object).repeat(3)
    model = Logistic().fit(X, y)
    assert model.predict(X).tolist() == y.tolist()
    assert model.score(X[[0, 1, 5, 3, 4, 5]], y) == pytest.approx(5 / 6)


def test_the_weights_of_a_score_must_belong_to_its_rows():
    X, y = pd.DataFrame({"x": [0, 1, 2]}), pd.Series([1, 3, 4])
    with pytest.raises(ValueError, match="sample_weight are labelled differently"):
        OLS().fit(X, y).score(X, y, y[::-1])
