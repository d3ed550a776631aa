from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import numpy as np
import pytest
from threadpoolctl import ThreadpoolController

from lecturelib import fit_logistic, fit_ridge
from lecturelib.base.inputs import check_data
from lecturelib.numerics import logistic_solver, threads
from lecturelib.numerics.centring import centre
from lecturelib.numerics.threads import without_contention


class SharedPool:
    """A BLAS with one setting for the process. threadpoolctl sees none in NumPy on macOS."""

    threads = 4

    def info(self):
        return [{"num_threads": self.threads}]

    @contextmanager
    def limit(self, limits, user_api):
        before, self.threads = self.threads, limits
        yield
        self.threads = before


def counts(libraries):
    return {pool["num_threads"] for pool in libraries.info()}


def libraries_with_threads():
    yield pytest.param(SharedPool(), id="stand-in")
    real = ThreadpoolController().select(user_api="blas")
    with real.limit(limits=2):
        has_threads = counts(real) == {2}
    if has_threads:
        yield pytest.param(real, id="real")


@pytest.fixture(params=list(libraries_with_threads()))
def blas(request, monkeypatch):
    """The libraries, set by the user to two threads."""
    monkeypatch.setattr(threads, "_libraries", lambda: request.param)
    with request.param.limit(limits=2, user_api="blas"):
        yield request.param


def problem_of(rows):
    X = np.random.default_rng(0).standard_normal((rows, 20))
    return centre(*check_data(X, X[:, 0]), fit_intercept=True)


@pytest.mark.parametrize(("rows", "during"), [(10, 2), (500, 1), (30_000, 2)])
def test_only_middling_problems_are_limited_and_the_users_setting_returns(blas, rows, during):
    assert without_contention(lambda problem: counts(blas))(problem_of(rows)) == {during}
    assert counts(blas) == {2}


def test_the_setting_returns_when_the_first_thread_in_is_the_first_out(blas):
    @without_contention
    def step(problem, entered, leave):
        entered.set()
        assert leave.wait(60)

    with ThreadPoolExecutor(2) as pool:
        calls = []
        for entered, leave in (Event(), Event()), (Event(), Event()):
            calls.append((pool.submit(step, problem_of(500), entered, leave), leave))
            assert entered.wait(60)
        for call, leave in calls:
            leave.set()
            call.result()
    assert counts(blas) == {2}


def test_a_middling_logistic_fit_keeps_to_one_thread(blas, monkeypatch):
    solve, during = logistic_solver.maximise_likelihood, []

    def watched(*arguments, **options):
        during.append(counts(blas))
        return solve(*arguments, **options)

    monkeypatch.setattr(logistic_solver, "maximise_likelihood", watched)
    X = np.random.default_rng(0).standard_normal((500, 20))
    fit_logistic(X, X[:, 0] > 0, lam=1)
    assert during == [{1}]


def test_a_middling_fit_where_no_blas_is_seen(monkeypatch):
    monkeypatch.setattr(threads, "_libraries", lambda: ThreadpoolController().select(prefix="none"))
    X = np.random.default_rng(0).standard_normal((500, 20))
    assert fit_ridge(X, X[:, 0], 1e-9).coef == pytest.approx(np.eye(20)[0], abs=1e-9)
