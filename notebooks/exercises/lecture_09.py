"""Exercises for lecture 09: the bootstrap, bias and variance."""

import itertools

import numpy as np

import lecturelib as ll
from lecturelib.classroom import exercise, finding

X_FIVE, Y_FIVE = np.array([0.0, 1.0, 2.0, 4.0, 7.0]), np.array([5.0, 8.0, 6.0, 9.0, 15.0])
RESAMPLES = np.array([[0, 0, 1, 3, 3], [4, 2, 2, 1, 0], [1, 4, 4, 4, 1], [2, 3, 0, 2, 2]])


@exercise(
    hint="Means and variances over the fits use axis=0. The squared gap between the mean fit "
    "and y_test estimates bias² + σ², so subtract σ².",
    cases=[
        (np.array([[1.0, 4.0], [3.0, 10.0]]), np.array([0.0, 5.0]), 0.5),
        (np.array([[0.0, 2, 7], [2, 2, 5], [1, 5, 9]]), np.array([3.0, 1.0, 4.0]), 2.0),
        (
            np.array([[1.0, -2, 0, 6], [2, -1, 1, 4], [0, 0, 5, 5], [1, -1, 2, 9]]),
            np.array([2.0, -3.0, 1.0, 6.5]),
            0.3,
        ),
        (np.array([[1.0, 4.0], [2.0, 7.0]]), np.array([1.0, 5.0]), 0.8),
    ],
)
def split_error_with_noisy_targets(predictions, y_test, sigma):
    bias2_and_noise = np.mean((predictions.mean(axis=0) - y_test) ** 2)
    variance = np.mean(predictions.var(axis=0))
    return bias2_and_noise - sigma**2, variance, sigma**2


# The slips below come alone or together. The cases are square, so that a wrong axis still runs.
MEANS = {
    "": {"axis": 0},
    "The mean fit averages over the test points. Average over the fits: axis=0.": {"axis": 1},
    "Each fit is averaged over its test points. Average over the fits: axis=0.": {
        "axis": 1,
        "keepdims": True,
    },
    "With no axis, the mean fit also averages over the test points. Pass axis=0.": {},
}
VARIANCES = {
    "": 0,
    "The variance runs over the test points. Take it over the fits: axis=0.": 1,
    "With no axis, the variance also runs over the test points. Pass axis=0.": None,
}
TWICE = "The noise is counted twice. A bias² measured against noisy y contains σ², so subtract it."


def with_slips(mean_slip, variance_slip, noise_slip):
    def answer(predictions, y_test, sigma):
        gap = np.mean((predictions.mean(**MEANS[mean_slip]) - y_test) ** 2)
        variance = predictions.var(axis=VARIANCES[variance_slip]).mean()
        return gap if noise_slip else gap - sigma**2, variance, sigma**2

    return answer


for slips in itertools.product(MEANS, VARIANCES, ["", TWICE]):
    if any(slips):
        split_error_with_noisy_targets.mistake("\n".join(filter(None, slips)))(with_slips(*slips))


@split_error_with_noisy_targets.mistake("Keep a negative bias², or the three do not add up.")
def _(predictions, y_test, sigma):
    bias2, variance, noise = split_error_with_noisy_targets(predictions, y_test, sigma)
    return max(bias2, 0), variance, noise


@split_error_with_noisy_targets.mistake("The noise term is the variance σ², not σ.")
def _(predictions, y_test, sigma):
    return split_error_with_noisy_targets(predictions, y_test, np.sqrt(sigma))


@exercise(
    hint="np.setdiff1d(np.arange(len(y)), rows) gives the points that a resample misses.",
    cases=[
        (X_FIVE[:4], Y_FIVE[:4], np.array([[0, 0, 1, 2], [1, 3, 3, 1]])),
        (X_FIVE, Y_FIVE, RESAMPLES),
        (X_FIVE, Y_FIVE[::-1], np.array([[0, 1, 1, 2, 4], [4, 3, 2, 1, 0], [3, 3, 0, 0, 2]])),
    ],
    tolerance=1e-3,
)
def out_of_bag_error(x, y, resamples):
    errors = []
    for rows in resamples:
        missed = np.setdiff1d(np.arange(len(y)), rows)
        if len(missed):
            errors.append(ll.mse(y[missed], ll.fit_ols(x[rows], y[rows]).predict(x[missed])))
    return np.mean(errors)


def squared_errors(x, y, resamples):
    return np.array([(y - ll.fit_ols(x[rows], y[rows]).predict(x)) ** 2 for rows in resamples])


@out_of_bag_error.mistake("Each fit is scored on all points, even those it saw. Use the others.")
def _(x, y, resamples):
    return squared_errors(x, y, resamples).mean()


@out_of_bag_error.mistake("The repeats are dropped. A point drawn twice counts twice in the fit.")
def _(x, y, resamples):
    return out_of_bag_error(x, y, [np.unique(rows) for rows in resamples])


@out_of_bag_error.mistake(
    "All the out-of-bag errors are pooled. Take the MSE of each resample, and then their mean."
)
def _(x, y, resamples):
    missed = np.array([~np.isin(np.arange(len(y)), rows) for rows in resamples])
    return squared_errors(x, y, resamples)[missed].mean()


@exercise(
    hint="θ̂ = Ay with A = (XᵀX + λI)⁻¹Xᵀ. Its mean is the fit to Xθ*, "
    "and row j of A holds the weights of coefficient j.",
    cases=[
        (np.array([[1.0], [2.0]]), np.array([3.0]), 0.5, 1.0),
        (np.array([[1.0, 1], [1, 2], [0, -1]]), np.array([2.0, -1.0]), 2.0, 0.5),
        (np.array([[1.0, 0, 2], [-1, 3, 1]]), np.array([1.0, 2.0, -2.0]), 1.5, 4.0),
    ],
)
def ridge_coefficient_error_split(X, theta_true, sigma, lam):
    A = np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T)
    bias = A @ X @ theta_true - theta_true
    return bias @ bias, sigma**2 * np.sum(A**2)


@ridge_coefficient_error_split.mistake(
    "The covariance is not σ²(XᵀX + λI)⁻¹. With θ̂ = Ay it is σ²AAᵀ, which has that inverse twice."
)
def _(X, theta_true, sigma, lam):
    inverse = np.linalg.inv(X.T @ X + lam * np.eye(X.shape[1]))
    return ridge_coefficient_error_split(X, theta_true, sigma, lam)[0], sigma**2 * np.trace(inverse)


@ridge_coefficient_error_split.mistake("The variance grows as σ², not as σ.")
def _(X, theta_true, sigma, lam):
    return ridge_coefficient_error_split(X, theta_true, np.sqrt(sigma), lam)


@ridge_coefficient_error_split.mistake(
    "The part of θ* in the null space of X is left out. Ridge sets it to zero, so it is all bias."
)
def _(X, theta_true, sigma, lam):
    return ridge_coefficient_error_split(X, np.linalg.pinv(X) @ X @ theta_true, sigma, lam)


WALKS = np.random.default_rng(0).standard_normal((30, 50)).cumsum(axis=1)


@finding(
    hint="ll.bootstrap(hours, readings).standard_errors() gives the error of the slope. "
    "Then fit a line to each row of certified, and take the standard deviation of those slopes.",
    tolerance=0.15,  # covers the luck of a few hundred resamples
    cases=[(WALKS[0], WALKS[1:])],
)
def drift_error_ratio(readings, certified):
    hours = np.arange(len(readings))
    slopes = np.polyfit(hours, np.transpose(certified), 1)[0]
    # With many rows and resamples, the row bootstrap's standard error tends to ‖weights × r‖.
    weights = (hours - hours.mean()) / (len(hours) * hours.var())
    return slopes.std(ddof=1) / np.linalg.norm(weights * ll.fit_ols(hours, readings).residuals)


@drift_error_ratio.mistake("This is upside down. Put the certified balances' scatter on top.")
def _(readings, certified):
    return 1 / drift_error_ratio(readings, certified)


@drift_error_ratio.mistake("This is the ratio of the variances. Take its square root.")
def _(readings, certified):
    return drift_error_ratio(readings, certified) ** 2
