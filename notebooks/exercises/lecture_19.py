"""Exercises for lecture 19, curves and counts."""

import numpy as np

import lecturelib as ll
from lecturelib.classroom import exercise, finding
from lecturelib.datasets import muon_decays


@exercise(
    hint="Differentiate by each parameter in turn. The derivative of −t/τ by τ is t/τ².",
    cases=[
        (np.array([0.0, 2.0]), 3.0, 2.0, 1.0),
        (np.array([1.0, 2.0, 4.0]), 10.0, 4.0, 0.0),
        (np.array([0.0, 0.5, 1.0, 3.0]), -2.0, 0.5, 7.0),
    ],
)
def decay_jacobian(t, a, tau, b):
    falling = np.exp(-t / tau)
    return np.column_stack([falling, a * t / tau**2 * falling, np.ones(len(t))])


@decay_jacobian.mistake("The column for τ has the wrong sign: a longer lifetime raises the curve.")
def _(t, a, tau, b):
    return decay_jacobian(t, a, tau, b) * [1, -1, 1]


@decay_jacobian.mistake("This differentiates by the rate 1/τ. By τ, the exponent gives t/τ².")
def _(t, a, tau, b):
    return decay_jacobian(t, a, tau, b) * [1, -(tau**2), 1]


@decay_jacobian.mistake("This is the transpose. J has a row for each time, like a design matrix.")
def _(t, a, tau, b):
    return decay_jacobian(t, a, tau, b).T


@exercise(
    hint="As y goes to 0, so does y ln y. An empty bin is left with the term 2f.",
    cases=[
        (np.array([2, 5]), np.array([1.0, 3.0])),
        (np.array([3, 0, 1]), np.array([2.0, 1.5, 0.25])),
        (np.array([12, 4, 0, 0]), np.array([9.0, 4.0, 2.0, 0.5])),
    ],
)
def poisson_deviance(y, expected):
    filled = y > 0
    logarithms = y[filled] @ np.log(y[filled] / expected[filled])
    return 2 * (np.sum(expected - y) + logarithms)


@poisson_deviance.mistake("An empty bin is a measurement too. Keep it: its term is 2f.")
def _(y, expected):
    return poisson_deviance(y[y > 0], expected[y > 0])


@poisson_deviance.mistake("An empty bin gives 0 × ln 0, which NumPy makes NaN. Its limit is 0.")
def _(y, expected):
    return 2 * np.sum(expected - y + y * np.log(y / expected))


@poisson_deviance.mistake("The factor 2 is missing. It puts the deviance on the scale of χ².")
def _(y, expected):
    return poisson_deviance(y, expected) / 2


@exercise(
    hint="At a fixed τ the model is linear, with the columns exp(−t/τ) and 1. Whiten, then fit.",
    cases=[
        (np.arange(3.0), np.array([9.0, 4.0, 3.0]), np.array([1.0, 0.5, 0.5]), [1.0, 4.0]),
        (np.arange(4.0), np.array([20.0, 13.0, 8.0, 7.0]), np.full(4, 2.0), [0.5, 2.0, 8.0]),
        (
            np.array([0.0, 1.0, 3.0, 6.0, 10.0]),
            np.array([52.0, 35.0, 22.0, 9.0, 6.0]),
            np.array([3.0, 2.0, 2.0, 1.0, 0.5]),
            [1.0, 3.0, 5.0],
        ),
    ],
    tolerance=1e-3,
)
def lifetime_profile(t, y, sigma, lifetimes):
    profile = []
    for tau in lifetimes:
        X = np.column_stack([np.exp(-t / tau), np.ones(len(t))])
        theta = np.linalg.lstsq(X / sigma[:, None], y / sigma)[0]
        pulls = (y - X @ theta) / sigma
        profile.append(pulls @ pulls)
    return np.array(profile)


@lifetime_profile.mistake("This leaves out the error bars. Divide each row of X and y by its σ.")
def _(t, y, sigma, lifetimes):
    return lifetime_profile(t, y, np.ones(len(t)), lifetimes)


@lifetime_profile.mistake("This holds the background at zero. Fit it afresh at every lifetime.")
def _(t, y, sigma, lifetimes):
    fits = [ll.fit_ols(np.exp(-t / tau), y, sigma, fit_intercept=False) for tau in lifetimes]
    return np.array([fit.chi2 for fit in fits])


@lifetime_profile.mistake("Return χ² itself, without subtracting its least value.")
def _(t, y, sigma, lifetimes):
    profile = lifetime_profile(t, y, sigma, lifetimes)
    return profile - profile.min()


def ripple_falls():
    """The fall in χ² at each frequency: column 0 for the muons, the rest with no ripple."""
    edges = np.arange(190, 19_391, 20) / 1000
    counts = np.histogram(muon_decays()["decay_ns"] / 1000, edges)[0]
    t = (edges[:-1] + edges[1:]) / 2
    fit = ll.fit_curve(
        lambda t, a, tau, b: a * np.exp(-t / tau) + b, t, counts, [90, 2, 0.1], counts=True
    )
    expected = fit.predict(t)
    simulated = np.random.default_rng(0).poisson(expected, (1000, len(t)))
    pulls = (np.vstack([counts, simulated]) - expected) / np.sqrt(expected)
    axes = []  # two for each frequency, perpendicular and of unit length
    for frequency in np.linspace(0.2, 20, 991):
        phase = 2 * np.pi * frequency * t
        columns = np.sqrt(expected) * np.array([np.cos(phase), np.sin(phase)])
        axes.append(np.linalg.qr(columns.T)[0].T)
    along = np.vstack(axes) @ pulls.T
    return along[::2] ** 2 + along[1::2] ** 2


@finding(
    hint="Scan every simulated histogram over all the frequencies, and keep its largest fall.",
    margin=0.08,
)
def ripple_chance():
    largest = ripple_falls().max(axis=0)
    return np.mean(largest[1:] >= largest[0])


@ripple_chance.mistake(
    "This is the chance at one frequency, named beforehand. You picked the best of many, so let "
    "each simulation pick its best too."
)
def _():
    return np.exp(-ripple_falls()[:, 0].max() / 2)


@ripple_chance.mistake(
    "This adds up the chances at all 991 frequencies, and so counts many histograms several times. "
    "Count each simulated histogram once."
)
def _():
    return 991 * np.exp(-ripple_falls()[:, 0].max() / 2)
