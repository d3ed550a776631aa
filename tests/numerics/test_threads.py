import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from lecturelib.base.inputs import check_data
from lecturelib.numerics.centring import centre
from lecturelib.numerics.threads import without_contention


def blas_threads(problem=None):
    return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]


@pytest.mark.parametrize(("rows", "limited"), [(10, False), (500, True), (30_000, False)])
def test_only_middling_problems_are_limited_and_the_users_setting_returns(rows, limited):
    X = np.random.default_rng(0).standard_normal((rows, 20))
    problem = centre(*check_data(X, X[:, 0]), fit_intercept=True)
    with threadpool_limits(2, "blas"):
        before = blas_threads()
        during = without_contention(blas_threads)(problem)
        assert during == ([1] * len(before) if limited else before)
        assert blas_threads() == before
