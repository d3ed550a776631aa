import numpy as np
import pytest
from sklearn import linear_model
from sklearn.datasets import load_diabetes, load_wine
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import lecturelib as ll
from lecturelib.estimators import OLS, Lasso, Logistic, Ridge


@pytest.mark.parametrize("estimator", [OLS, Ridge, Lasso, Logistic])
def test_scikit_learn_accepts_the_estimator(estimator):
    results = check_estimator(estimator(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize(
    ("ours", "peer", "load", "parameter", "power"),
    [
        (Ridge(), linear_model.Ridge(), load_diabetes, "alpha", 1),
        (Lasso(), linear_model.Lasso(tol=1e-12, max_iter=10**5), load_diabetes, "alpha", 1),
        (Logistic(), linear_model.LogisticRegression(tol=1e-10), load_wine, "C", -1),
    ],
)
def test_grid_search_over_a_pipeline_matches_scikit_learn(ours, peer, load, parameter, power):
    def scores(model, name, values):
        grid = {f"{type(model).__name__.lower()}__{name}": values}
        search = GridSearchCV(make_pipeline(StandardScaler(), model), grid, cv=3)
        return search.fit(*load(return_X_y=True, as_frame=True)).cv_results_["mean_test_score"]

    lams = np.array([0.3, 3, 30])
    assert scores(ours, "lam", lams) == pytest.approx(scores(peer, parameter, lams**power))


def test_options_reach_the_fit():
    X, y = load_diabetes(return_X_y=True)
    expected = ll.fit_ridge(X, y, 1, fit_intercept=False, standardize=True).coef
    assert Ridge(fit_intercept=False, standardize=True).fit(X, y).coef_ == pytest.approx(expected)
    assert OLS(fit_intercept=False).fit(X, y).intercept_ == 0
