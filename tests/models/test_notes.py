"""A summary says when its error bars cannot be believed, and is silent otherwise."""

from functools import cache

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy.signal import lfilter

import lecturelib as ll
from lecturelib.classroom import draw_residuals
from lecturelib.datasets import anscombe_quartet

ROW, BEND, FAN, ALIKE, CHI2 = "One row", "curve along", "spread", "Neighbouring", "χ²"
x = np.linspace(0, 1, 200)


def kinds(fit, **options):
    notes = fit.summary(**options).notes
    return [next(k for k in (ROW, BEND, FAN, ALIKE, CHI2, "") if k in note) for note in notes]


def draws(make, trials):
    return [kinds(make(np.random.default_rng([seed, 1]))) for seed in range(trials)]


def remembered(rng, n, rho):
    return lfilter([1], [1, -rho], rng.normal(size=n))


def decay(t, size, lifetime):
    return size * np.exp(-t / lifetime)


def line(rng, n):
    return ll.fit_ols(np.arange(n), 0.1 * np.arange(n) + rng.normal(size=n))


def skewed_and_weighted(rng, n):
    x, sigma = rng.lognormal(0, 1.5, n), rng.lognormal(size=n)
    return ll.fit_ols(x, x + sigma * rng.normal(size=n), sigma)


def rare_dummies(rng, n):
    groups = rng.geometric(0.4, n).clip(max=n - 2)
    X = groups[:, None] == np.unique(groups)[1:]
    return ll.fit_ols(X, groups + rng.normal(size=n)) if X.size else line(rng, n)


@cache
def covariance_and_root(n):
    C = 0.7 ** np.abs(np.subtract.outer(range(n), range(n))) + 1
    return C, np.linalg.cholesky(C)


def shared_noise(rng, n):
    C, root = covariance_and_root(n)
    return ll.fit_ols(range(n), root @ rng.normal(size=n), C)


def curve(rng, n):
    t = np.linspace(0, 5, n)
    return ll.fit_curve(decay, t, decay(t, 10, 2) + 0.2 * rng.normal(size=n), [10, 2], 0.2)


def sparse_counts(rng, n):
    t = np.linspace(0, 12, n)
    start = [600 / n, 2]
    return ll.fit_curve(decay, t, rng.poisson(decay(t, *start)), start, counts=True)


SOUND = [line, skewed_and_weighted, rare_dummies, shared_noise, curve, sparse_counts]


def test_few_sound_fits_get_a_note():
    notes = [k for make in SOUND for k in draws(lambda rng, make=make: make(rng, 60), 40)]
    assert np.mean(list(map(bool, notes))) <= 0.03


@pytest.mark.exhaustive
@pytest.mark.parametrize("n", [5, 30, 500])
@pytest.mark.parametrize("make", SOUND)
def test_at_most_3_sound_fits_in_100_get_a_note(make, n):
    assert np.mean(list(map(bool, draws(lambda rng: make(rng, n), 400)))) <= 0.03


def far_row(rng):
    far = np.append(x[:-1], 4)
    return ll.fit_ols(far, 3 * np.minimum(far, 1) + rng.normal(size=200))


def bend_in_an_idle_column(rng):
    X = rng.normal(size=(200, 4))
    return ll.fit_ols(X, 5 * X[:, 0] + X[:, 2] ** 2 + rng.normal(size=200))


def counted_twice(rng):
    return ll.fit_curve(decay, x, 2 * rng.poisson(decay(x, 20, 1)), [40, 1], counts=True)


def period(rng):
    t = np.arange(3000.0)
    y = np.sin(2 * np.pi * t / 300) + 0.1 * remembered(rng, 3000, 0.9)
    return ll.fit_curve(lambda t, a, P, f: a * np.sin(2 * np.pi * t / P + f), t, y, [1, 300, 0])


@pytest.mark.parametrize(
    ("kind", "make"),
    [
        (ALIKE, lambda rng: ll.fit_ols(x, x + remembered(rng, 200, 0.5))),
        (ALIKE, lambda rng: ll.fit_ols(x, remembered(rng, 200, 1))),  # a random walk
        (ALIKE, lambda rng: ll.fit_ols(x, np.cumsum(10 + rng.normal(size=200)))),  # y is sorted
        (ALIKE, period),
        (BEND, lambda rng: ll.fit_ols(x, 8 * x**2 + rng.normal(size=200))),
        (BEND, bend_in_an_idle_column),
        (FAN, lambda rng: ll.fit_ols(x, x + (1 + 3 * x) * rng.normal(size=200))),
        (ROW, far_row),
        (ROW, lambda rng: ll.fit_ols(x, rng.normal(size=200) + 15 * (x == x[100]))),
        (CHI2, lambda rng: ll.fit_ols(x, rng.normal(size=200), 0.7)),
        (CHI2, lambda rng: ll.fit_ols(x, rng.normal(size=200), 1.5)),
        (CHI2, counted_twice),
    ],
)
def test_a_plain_fault_gets_its_note_and_seldom_another(kind, make):
    notes = draws(make, 20)
    assert sum(kind in each for each in notes) >= 19
    assert sum(each == [kind] for each in notes) >= 13


def test_with_many_rows_only_what_matters_gets_a_note():
    rng, x = np.random.default_rng(0), np.linspace(0, 1, 100_000)
    noise = (1 + 0.08 * x) * remembered(rng, len(x), 0.05)
    assert kinds(ll.fit_ols(x, x + 0.5 * x**2 + noise, sigma=1)) == []
    assert kinds(ll.fit_ols(x, 5 * x**2 + noise)) == [BEND]
    assert kinds(ll.fit_ols(x, (1 + 2 * x) * noise)) == [FAN]
    faint_drift = 0.015 * remembered(rng, len(x), 0.998)  # neighbours correlate at only 0.1
    assert kinds(ll.fit_ols(x, noise + faint_drift)) == [ALIKE]


def test_anscombes_quartet():
    fits = [ll.fit_ols(table["x"], table["y"]) for _, table in anscombe_quartet().groupby("set")]
    assert list(map(kinds, fits)) == [[], [BEND], [ROW], [ROW]]
    assert "row 2 " in fits[2].summary().notes[0] and "row 7 " in fits[3].summary().notes[0]


def test_rows_sorted_by_y_are_not_called_neighbours():
    y = x + np.random.default_rng(0).normal(size=200)
    for order in np.argsort(y), np.argsort(-y):
        assert kinds(ll.fit_ols(x[order], y[order])) == []


@pytest.mark.parametrize("y", [0 * x, 0 * x + 3, 0.1 * x + 3])
def test_rounding_errors_are_no_pattern(y):
    assert kinds(ll.fit_ols(x, y)) == []


def test_robust_errors_answer_the_note_on_spread_and_notes_are_wrapped():
    fit = ll.fit_ols({"dose": x}, x * np.random.default_rng(1).normal(size=200))
    assert (kinds(fit), kinds(fit, robust=True)) == ([FAN], [])
    assert "along dose" in repr(fit.summary()) and "lecture 17" in fit.summary()._repr_html_()
    assert max(map(len, repr(fit.summary()).splitlines())) <= 90


@pytest.mark.parametrize("make", [line, rare_dummies, shared_noise, sparse_counts])
def test_every_kind_of_fit_is_drawn_beside_noise_on_the_same_scale(make):
    figure = draw_residuals(make(np.random.default_rng(0), 40))
    plt.close(figure)
    for upper, lower in np.reshape(figure.axes, (2, 4)).T:
        assert upper.get_ylim() == lower.get_ylim()
        assert upper.lines[1].get_xydata().shape == lower.lines[1].get_xydata().shape == (40, 2)


def test_the_picture_is_in_the_users_units_and_keeps_the_far_row_among_many():
    price = np.append(np.linspace(100, 101, 9999), 120)
    fit = ll.fit_ols({"$a$_$": price}, np.random.default_rng(0).normal(size=10_000), sigma=1)
    figure = draw_residuals(fit)
    figure.canvas.draw()
    plt.close(figure)
    across, up = figure.axes[0].lines[1].get_data()
    assert len(across) < 2100 and across[-1] == pytest.approx(120)
    assert up[-1] == pytest.approx(fit.residuals[-1] / np.sqrt(1 - fit.leverage[-1]))


def test_only_fits_with_residuals_can_be_drawn():
    with pytest.raises(TypeError, match="fit_ols or fit_curve"):
        draw_residuals(ll.fit_ridge(x, x, 1))
    with pytest.raises(ValueError, match="every row"):
        draw_residuals(ll.fit_ols([0, 1], [1, 3], 1))
