"""Exercises for lecture 16, kernels and Gaussian processes."""

import numpy as np

from lecturelib.classroom import exercise, finding
from lecturelib.datasets import mauna_loa_co2
from lecturelib.textbook import distances, gaussian_kernel, kernel_ridge

TIMES = np.array([0.0, 0.7, 1.5, 3.0])
SITES = np.array([0.3, 1.1, 2.0, 3.2, 4.5, 5.0, 6.1])


@exercise(
    hint="The variances are the diagonal of a matrix with no y in it. Append each choice to x.",
    cases=[
        (np.array([0.0]), np.array([1.0, 2.0, 2.2]), 2, 1.0, 0.1),
        (np.array([1.0, 4.0]), SITES, 3, 1.2, 0.2),
        (np.array([0.0, 2.5, 6.0]), SITES, 4, 2.0, 0.5),
        (np.array([2.9]), SITES, 5, 3.0, 0.3),
    ],
)
def plan_survey(x, sites, count, length, noise):
    for _ in range(count):
        K_y = gaussian_kernel(x, x, length) + noise**2 * np.eye(len(x))
        B = gaussian_kernel(x, sites, length)
        variances = 1 - np.sum(B * np.linalg.solve(K_y, B), axis=0)
        x = np.append(x, sites[np.argmax(variances)])
    return x[len(x) - count :]


@plan_survey.mistake(
    "You rank the sites once, so your choices crowd together. Recompute after each choice."
)
def _(x, sites, count, length, noise):
    chosen = []
    for _ in range(count):
        chosen += [*plan_survey(x, np.setdiff1d(sites, chosen), 1, length, noise)]
    return chosen


@plan_survey.mistake(
    "You choose the same site each time. Add each choice to the measured positions."
)
def _(x, sites, count, length, noise):
    return np.repeat(plan_survey(x, sites, 1, length, noise), count)


@plan_survey.mistake("Return the positions themselves, not their indices in `sites`.")
def _(x, sites, count, length, noise):
    return np.searchsorted(sites, plan_survey(x, sites, count, length, noise))


@plan_survey.mistake("Return only the new positions, without the old ones.")
def _(x, sites, count, length, noise):
    return np.append(x, plan_survey(x, sites, count, length, noise))


@exercise(
    hint="The derivative of k(x, xᵢ) with respect to x is −(x − xᵢ) k(x, xᵢ)/ℓ².",
    cases=[
        (np.array([0.0]), np.array([2.0]), np.array([-1.0, 1.0]), 2.0, 0.5),
        (TIMES, np.array([1.0, 3.0, 2.0, -1.0]), np.array([0.2, 1.0, 2.5]), 0.8, 0.3),
        (TIMES, np.array([-2.0, -1.0, 0.5, 2.0]), np.array([1.5]), 1.5, 0.1),
    ],
    tolerance=1e-3,
)
def posterior_slope(x, y, x_new, length, noise):
    alpha = kernel_ridge(gaussian_kernel(x, x, length), y, noise**2)
    return ((x - x_new[:, None]) / length**2 * gaussian_kernel(x_new, x, length)) @ alpha


@posterior_slope.mistake("The sign is wrong: a bump falls to the right of its centre.")
def _(x, y, x_new, length, noise):
    return -posterior_slope(x, y, x_new, length, noise)


@posterior_slope.mistake("The chain rule brings down a factor 1/ℓ².")
def _(x, y, x_new, length, noise):
    return length**2 * posterior_slope(x, y, x_new, length, noise)


@posterior_slope.mistake("`noise` is a standard deviation, so λ is its square.")
def _(x, y, x_new, length, noise):
    return posterior_slope(x, y, x_new, length, np.sqrt(noise))


@exercise(
    hint=(
        "Let Q be the inverse of K + noise² I. Given the others, yᵢ has variance 1/Qᵢᵢ, "
        "and it lies (Qy)ᵢ/Qᵢᵢ above its mean."
    ),
    cases=[
        (np.array([[1.0, 0.5], [0.5, 1.0]]), np.array([1.0, 2.0]), 0.5),
        (gaussian_kernel(TIMES, TIMES, 1.0), np.array([1.0, 3.0, 2.0, -1.0]), 0.3),
        (4 * np.exp(-distances(TIMES, TIMES)), np.array([-2.0, 1.0, 0.5, 2.0]), 1.5),
    ],
)
def left_out_surprises(K, y, noise):
    Q = np.linalg.inv(K + noise**2 * np.eye(len(y)))
    return Q @ y / np.sqrt(np.diag(Q))


def left_out_variances(K, noise):
    return 1 / np.diag(np.linalg.inv(K + noise**2 * np.eye(len(K))))


@left_out_surprises.mistake("You predict a measurement, so add noise² to the variance of f.")
def _(K, y, noise):
    variances = left_out_variances(K, noise)
    return left_out_surprises(K, y, noise) * np.sqrt(variances / (variances - noise**2))


@left_out_surprises.mistake("These are the misses. Divide each by its standard deviation.")
def _(K, y, noise):
    return left_out_surprises(K, y, noise) * np.sqrt(left_out_variances(K, noise))


@left_out_surprises.mistake("Divide by the standard deviation, not by the variance.")
def _(K, y, noise):
    return left_out_surprises(K, y, noise) / np.sqrt(left_out_variances(K, noise))


def seasons(d):
    return 2.4**2 * np.exp(-(d**2) / (2 * 90**2) - 2 * (np.sin(np.pi * d) / 1.3) ** 2)


def seasonal_swing(year):
    """The fall of the posterior's seasonal part from May to October."""
    record = mauna_loa_co2()
    t, ppm = (record.year + (record.month - 1) / 12).to_numpy(), record.co2_ppm.to_numpy()
    d = distances(t, t)
    K = seasons(d) + 0.66**2 * (1 + d**2 / (2 * 0.78 * 1.2**2)) ** -0.78
    K += 66**2 * gaussian_kernel(t, t, 67) + 0.18**2 * gaussian_kernel(t, t, 0.134)
    alpha = kernel_ridge(K, ppm - ppm.mean(), 0.19**2)
    may, october = seasons(distances(year + np.array([4, 9]) / 12, t)) @ alpha
    return may - october


@finding(
    hint='Take the means from part_posterior("seasons", swing_times), and subtract twice.',
    tolerance=0.03,
)
def swing_growth():
    return seasonal_swing(2000) - seasonal_swing(1960)


@swing_growth.mistake("This is the swing in 2000. Subtract the swing in 1960.")
def _():
    return seasonal_swing(2000)


@swing_growth.mistake("The swing is May less October, and the change is 2000 less 1960.")
def _():
    return seasonal_swing(1960) - seasonal_swing(2000)
