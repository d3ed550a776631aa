from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from lecturelib import fit_logistic
from lecturelib.base.inputs import check_data
from lecturelib.numerics import logistic_solver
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


def test_the_setting_returns_when_the_first_thread_in_is_the_first_out():
    X = np.random.default_rng(0).standard_normal((500, 20))
    problem = centre(*check_data(X, X[:, 0]), fit_intercept=True)

    @without_contention
    def step(problem, entered, leave):
        entered.set()
        assert leave.wait(60)

    with threadpool_limits(2, "blas"), ThreadPoolExecutor(2) as pool:
        before, calls = blas_threads(), []
        for entered, leave in (Event(), Event()), (Event(), Event()):
            calls.append((pool.submit(step, problem, entered, leave), leave))
            assert entered.wait(60)
        for call, leave in calls:
            leave.set()
            call.result()
        assert blas_threads() == before


def test_a_middling_logistic_fit_keeps_to_one_thread(monkeypatch):
    solve, during = logistic_solver.maximise_likelihood, []

    def watched(*arguments, **options):
        during.extend(blas_threads())
        return solve(*arguments, **options)

    monkeypatch.setattr(logistic_solver, "maximise_likelihood", watched)
    X = np.random.default_rng(0).standard_normal((500, 20))
    with threadpool_limits(2, "blas"):
        fit_logistic(X, X[:, 0] > 0, lam=1)
    assert set(during) == {1}
