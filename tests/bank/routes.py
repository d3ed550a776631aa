"""Solve each problem a second way, from its page alone. A function has its problem's name.

Where a problem uses a formula, these refit, enumerate, search or run the algorithm.
"""

from itertools import product

import numpy as np
from scipy import linalg, optimize, stats
from sklearn import metrics, preprocessing

Z_95 = stats.norm.ppf(0.975)


def root(function, low=1e-9, high=1e5):
    return optimize.brentq(function, low, high)


def ridge(X, y, lam):
    """Least squares with invented rows."""
    p = X.shape[1]
    return np.linalg.lstsq(np.vstack([X, lam**0.5 * np.eye(p)]), np.append(y, np.zeros(p)))[0]


def lasso(gram, z, lam):
    """Try every pattern of signs, and keep the cheapest."""
    tries = [np.zeros(2)]
    for signs in map(np.array, product([-1, 0, 1], repeat=2)):
        used, theta = signs != 0, np.zeros(2)
        theta[used] = np.linalg.solve(gram[np.ix_(used, used)], (z - lam * signs)[used])
        tries.append(theta)
    return min(tries, key=lambda t: t @ gram @ t / 2 - z @ t + lam * np.abs(t).sum())


def least(cost):
    return optimize.minimize_scalar(cost, bounds=(-50, 50), options={"xatol": 1e-8}).x


def slope_of(function, at, h=1e-4):
    return (function(at + h) - function(at - h)) / (2 * h)


def conditioned(covariance, seen):
    """The mean of a Gaussian's last entry, given the others, from its precision matrix."""
    precision = np.linalg.inv(covariance)
    return -precision[-1, :-1] @ seen / precision[-1, -1]


def boltzmann(bonds, T, count):
    """Every state, with its weight. `bonds` maps pairs of spins to their strengths."""
    return {
        s: np.exp(sum(K * s[j] * s[k] for (j, k), K in bonds.items()) / T)
        for s in product([-1, 1], repeat=count)
    }


def slope_interval(page):
    *x, cost, _ = page.numbers
    residuals = linalg.null_space(np.vander(x, 2).T)[:, 0] * cost**0.5
    return stats.linregress(x, residuals).stderr * stats.t.ppf(0.975, len(x) - 2)


def score_a_line(page):
    x, y = page.on_grid()
    return metrics.r2_score(y, np.interp(x, *page.on_grid(index=1)))


def mend_a_reading(page):
    *x, residual, slip = page.numbers
    y = linalg.null_space(np.vander(x, 2).T)
    y = y @ y[-1] * residual / (y[-1] @ y[-1]) - [0, 0, 0, slip]
    return y[-1] - np.polyval(np.polyfit(x, y, 1), x[-1])


def shrink_two_sensors(page):
    on, off, first, second, lam = page.numbers
    X = linalg.cholesky([[on, off], [off, on]])
    return ridge(X, X @ [first, second], lam)[0]


def read_the_shrinkage(page):
    ols, shrunk = np.array(page.on_grid()), np.array(page.on_grid(index=1))

    def fit(j, mu, lam):
        return ridge(np.array([[mu**0.5]]), mu**0.5 * ols[j], lam)[0] - shrunk[j]

    lam = root(lambda lam: fit(0, page.numbers[0], lam))
    return root(lambda mu: fit(1, mu, lam))


def does_the_penalty_pay(page):
    (noise, lam), (_, mu, truth) = page.numbers, page.rows
    X = np.diag(mu**0.5)

    def error(lam):  # noise of ±σ has all the moments that matter
        fits = [ridge(X, X @ truth + kick, lam) for kick in product([-noise, noise], repeat=2)]
        return np.sum((np.array(fits) - truth) ** 2)

    return error(lam) / error(0)


def picard_plot(page):
    (_, data), (_, singular) = page.marks(), page.marks(index=1)
    assert not np.any((data > 1.25 * data[-1]) & (data < 2.5 * data[-1])), "too near to call"
    let_in, lost = (data[-1] / singular) ** 2, (data**2 - data[-1] ** 2) / singular**2
    return np.argmin([let_in[:m].sum() + lost[m:].sum() for m in range(13)])


def apply_a_cutoff(page):
    _, singular, data = page.rows
    U, V = stats.ortho_group.rvs(4, size=2, random_state=0)
    return np.linalg.norm(np.linalg.pinv(U * singular @ V.T, rcond=page.numbers[0]) @ U @ data)


def which_filter(page):
    X, j = np.diag(page.on_grid("bar")[1]), int(page.prose.split("v_")[1][0]) - 1
    lam = root(lambda lam: ridge(X, X[j], lam)[j] - page.numbers[0] / 100)
    return sum((X @ ridge(X, y, lam)) @ y for y in np.eye(4))


def flip_a_spin(page):
    *spins, j = page.numbers
    J, flipped = np.array(page.rows), np.where(np.arange(4) == j, -1, 1) * spins
    return flipped @ J @ flipped - spins @ J @ spins


def count_the_spins(page):
    n, score = (values[-1] for values in page.marks())

    def spins(score):
        return min(range(3, 30), key=lambda L: abs((n - 1) / np.triu_indices(L, 1)[0].size - score))

    assert spins(score - 0.015) == spins(score + 0.015), "too fine to read"
    return spins(score)


def two_readings_three_bonds(page):
    Z = np.array([row[:3] * row[1:4] for row in page.rows])
    return Z[2] @ np.linalg.pinv(Z[:2]) @ [page.rows[0][4], page.rows[1][4]]


def which_penalty(page):
    z = page.on_grid("bar")[1]
    return root(lambda lam: np.abs(z - np.clip(z, -lam, lam)).sum() - page.numbers[-1])


def audit_a_solver(page):
    (n, lam, m), (_, theta, c) = page.numbers, page.rows
    steps = [
        least(lambda t, a=a, b=b: m * (t - a) ** 2 / 2 - b * (t - a) / n + lam * abs(t))
        for a, b in zip(theta, c, strict=True)
    ]
    (moved,) = np.array(steps)[np.abs(steps - theta) > 1e-4]
    return moved


def undo_the_shrinking(page):
    """Find the data that have this path, check that they do, and fit one feature to them."""
    (_, second, first, _), (end, height, *_) = page.on_grid()
    other = page.on_grid(index=1)[1][0]
    conditions = [[height, 0, 0, 0], [0, height, 0, -1], [end, other, 0, 0], [0, end, other, -1]]
    a, b, c, z_2 = np.linalg.solve(conditions, [first - second, -second, first, 0])
    gram, z = np.array([[a, b], [b, c]]), np.array([first, z_2])
    assert np.linalg.det(gram) > 0
    for lam, theta in [(first, [0, 0]), (second, [height, 0]), (0, [end, other])]:
        assert np.allclose(lasso(gram, z, lam), theta)
    return first / a


def same_fit_in_raw_units(page):
    *x, lam = page.numbers
    x, power = np.array(x) - np.mean(x), 2 if "ridge" in page.prose else 1
    z = stats.zscore(x)

    def prediction(column, lam):
        def cost(theta):
            squares = np.sum((3 * z - theta * column) ** 2)
            return squares + lam * theta**2 if power == 2 else squares / 8 + lam * abs(theta)

        return least(cost) * column[0]

    target = prediction(z, lam)
    return root(lambda other: prediction(x, other) - target, high=100)


def scale_a_new_row(page):
    train, test = page.on_grid()[0], page.on_grid(index=1)[0]
    z = preprocessing.MinMaxScaler().fit(train[:, None]).transform([[np.median(test)]])
    return page.numbers[0] + page.numbers[1] * z.item()


def free_the_intercept(page):
    x, y = page.rows
    X = np.vstack([np.vander(x, 2), [page.numbers[0] ** 0.5, 0]])
    return np.linalg.lstsq(X, [*y, 0])[0][1]


def how_many_components(page):
    X = np.diag(page.on_grid("bar")[1])
    lost = [np.sum(X[:, m:] ** 2) / np.sum(X**2) for m in range(10)]
    return next(m for m in range(10) if lost[m] <= 1 - page.numbers[0] / 100)


def standardise_first(page):
    a, b, c = page.numbers
    X = linalg.cholesky([[a, c], [c, b]])
    variances = linalg.svdvals(stats.zscore(np.vstack([X, -X]))) ** 2
    return 100 * variances[1] / variances.sum()


def surest_slope(page):
    (n, noise), (_, variances, slopes) = page.numbers, page.rows
    X = linalg.helmert(int(n))[:4].T
    X *= variances**0.5 / X.std(axis=0)
    return np.max(np.abs(slopes) / (noise * np.linalg.norm(np.linalg.pinv(X), axis=1)))


def one_standard_error(page):
    _, cv, errors = page.drawn.calls["errorbar"][0][0]
    lams, line = page.drawn.calls["set_xticks"][0][0][1], cv.min() + errors[cv.argmin()]
    assert np.abs(cv - line).min() > 0.025 * np.ptp([cv - errors, cv + errors]), "too near to call"
    return lams[cv <= line].max()


def leave_one_out(page):
    x, y, _ = page.rows  # residuals will do as targets, since adding a line changes no miss
    fits = [np.polyfit(np.delete(x, i), np.delete(y, i), 1) for i in range(5)]
    return np.mean([(y[i] - np.polyval(fits[i], x[i])) ** 2 for i in range(5)])


def judge_the_search(page):
    return np.mean([min(zip(row[:3], row[3:], strict=True))[1] for row in page.rows])


def average_the_fits(page):
    (labs, noise), (truth,) = page.numbers, page.on_grid(index=1)[0]
    averages = np.mean(list(product(page.on_grid()[0], repeat=int(labs))), axis=1)
    return np.mean([(truth + kick - averages) ** 2 for kick in (-noise, noise)])


def percentile_interval(page):
    refits, methods = page.on_grid()[0], ["linear", "lower", "higher", "hazen", "weibull"]
    (width,) = {np.ptp(np.percentile(refits, [10, 90], method=method)) for method in methods}
    return width


def weighted_prediction(page):
    (truth, noise), (_, weights, curve) = page.numbers, page.rows
    targets = curve + np.array(list(product([-noise, noise], repeat=4)))
    return np.mean((targets @ weights - truth) ** 2)


def read_the_odds_ratio(page):
    page.on_grid(steps=(1, 0.1))
    chances = np.interp([4, 4 + page.numbers[0]], *page.marks(index=1))
    before, after = chances / (1 - chances)
    return after / before


def one_newton_step(page):
    (x, y), lam = page.rows, page.numbers[0]

    def cost(theta):
        chances = 1 / (1 + np.exp(-theta * x))
        return lam * theta**2 / 2 - np.log(np.where(y, chances, 1 - chances)).sum()

    return -slope_of(cost, 0) / slope_of(lambda theta: slope_of(cost, theta), 0)


def cautious_risk(page):
    slope, error, percent, years, _ = page.numbers
    odds = percent / (100 - percent) * np.exp(stats.norm.ppf(0.025, slope, error)) ** years
    return 100 * odds / (1 + odds)


def cost_of_the_rule(page):
    alarm, miss = page.numbers
    cracked, sound = (page.on_grid(index=i, steps=(0.05, 1))[0] for i in (0, 1))
    silent_cost = sum(miss for p in cracked if p * miss < (1 - p) * alarm)
    return silent_cost + sum(alarm for p in sound if p * miss > (1 - p) * alarm)


def where_to_screen(page):
    healthy, ill = (row[1] / row.sum() for row in page.rows)
    return root(lambda q: q * ill / (q * ill + (100 - q) * healthy) - page.numbers[0] / 100, 0, 100)


def best_corner(page):
    (ill, healthy, alarm, miss), (rates, recalls) = page.numbers, page.on_grid(steps=(0.1, 0.1))
    return round(ill * miss - np.max(recalls * ill * miss - rates * healthy * alarm), 6)


def heat_bath(page):
    _, bonds, spins = page.rows
    weights = boltzmann({(0, k + 1): K for k, K in enumerate(bonds)}, page.numbers[0], 5)
    return 100 * weights[1, *spins] / (weights[1, *spins] + weights[-1, *spins])


def bond_from_counts(page):
    percents = page.on_grid("bar", steps=(1, 5))[1]

    def misses(K):
        w = boltzmann({(0, 1): K[0], (0, 2): K[1]}, page.numbers[0], 3)
        return [100 * w[1, *s] / (w[1, *s] + w[-1, *s]) for s in product([1, -1], repeat=2)]

    fit = optimize.least_squares(lambda K: misses(K) - percents, [0, 0], method="lm")
    assert fit.cost < 1e-9
    return fit.x[0]


def real_or_phantom(page):
    T, seen, left, right = page.numbers

    def apparent(direct):
        w = boltzmann({(0, 1): direct, (0, 2): left, (1, 2): right}, T, 3)
        return T / 2 * np.log((w[1, 1, 1] + w[1, 1, -1]) / (w[-1, 1, 1] + w[-1, 1, -1]))

    return root(lambda direct: apparent(direct) - seen, -9, 9)


def scale_the_error(page):
    sigma = page.drawn.calls["errorbar"][0][1]["xerr"]
    y, x = page.on_grid("errorbar")
    return np.polyfit(x, y, 0, w=1 / sigma, cov=True)[1].item() ** 0.5


def next_reading(page):
    a, b, rho, x, noise, _ = page.numbers
    L = np.linalg.cholesky([[a * a, rho * a * b, 0], [rho * a * b, b * b, 0], [0, 0, noise**2]])
    return Z_95 * np.std(np.array(list(product([-1, 1], repeat=3))) @ L.T @ [1, x, 1])


def believe_the_error_bars(page):
    chi_squared = page.rows[1]
    degree = np.argmax(stats.chi2.sf(-np.diff(chi_squared), 1) > 0.05)
    mean, variance = stats.chi2.stats(page.numbers[0] - degree - 1)
    return (chi_squared[degree] - mean) / variance**0.5


def read_the_zigzag(page):
    errors = np.array([page.marks(index=i)[1][:2] for i in (0, 1)])
    assert np.allclose(errors, np.rint(errors))
    curvatures = (errors[:, 0] - errors[:, 1]) / (page.numbers[0] * errors[:, 0])
    return least(lambda eta: np.abs(1 - eta * curvatures).max())


def count_the_steps(page):
    rho, _, factor = page.numbers
    hessian = np.array([[1, rho], [rho, 1]])
    step, error = np.eye(2) - hessian / np.linalg.norm(hessian, 2), np.array([1, -np.sign(rho)])
    steps = 0
    while error[0] > 1 / factor:
        error, steps = step @ error, steps + 1
    return steps


def proximal_step(page):
    (eta, lam), (_, theta, gradient) = page.numbers, page.rows
    return sum(
        abs(least(lambda t, a=a, g=g: g * (t - a) + (t - a) ** 2 / (2 * eta) + lam * abs(t)))
        for a, g in zip(theta, gradient, strict=True)
    )


def predictive_width(page):
    noise, tau, *x = page.numbers
    return np.linalg.inv(tau**2 * np.outer(x, x) + noise**2 * np.eye(4))[-1, -1] ** -0.5


def what_was_measured(page):
    """Divide the posterior by the prior, and find the peak of the likelihood that is left."""
    means, widths = page.on_grid("errorbar")[0], page.drawn.calls["errorbar"][0][1]["xerr"]
    return least(lambda theta: np.diff(((theta - means) / widths) ** 2).item())


def weigh_the_models(page):
    evidences = np.exp(page.drawn.calls["plot"][0][0][1])
    return 100 * evidences.max() / evidences.sum()


def two_boreholes(page):
    (length, variance, new), (x, y) = page.numbers, page.rows
    K = metrics.pairwise.rbf_kernel(np.append(x, new)[:, None], gamma=0.5 / length**2)
    return conditioned(K + np.diag([variance, variance, 0]), y)


def read_the_kernel(page):
    page.on_grid()
    apart, noise = page.numbers
    K = linalg.toeplitz(np.interp([0, apart], *page.marks(index=1))) + noise**2 * np.eye(2)
    return np.linalg.norm(linalg.cholesky(K) @ [1, -1])


def take_it_apart(page):
    """Weigh the three parts of the reading by ridge, and carry the trend's forward."""
    trend, length, weather, noise, reading, later = page.numbers
    now = trend * ridge(np.array([[trend, weather]]), reading, noise**2)[0]
    return now * stats.norm.pdf(later / length) / stats.norm.pdf(0)


def read_an_interaction(page):
    ln_x = np.log(page.numbers[-1])
    bird, mammal = np.exp(np.array([[1, ln_x, g, g * ln_x] for g in (1, 0)]) @ page.rows[0])
    return bird / mammal


def deciding_row(page):
    """Give a row this leverage and residual in a table of two, drop it, and see the fit move."""
    (p, noise), moves = page.numbers, []
    for h, r in zip(*page.on_grid(steps=(0.1, 1)), strict=True):
        x = np.sqrt([h, 1 - h])
        y = np.array([r, -r * x[0] / x[1]])
        moves.append(np.sum((x * (x @ y) - x * y[1] / x[1]) ** 2))
    return max(moves) / (p * noise**2)


def what_to_hold_fixed(page):
    names = {given[:2]: given[2].strip("$") for given, _ in page.drawn.calls["text"]}
    arrows = [(names[given[2]], names[given[1]]) for given, _ in page.drawn.calls["annotate"]]
    (cause,) = (tail for tail, head in arrows if head == "x")
    return page.numbers[0] * page.rows[0][page.cells[0].index(f" {cause} ")]


def is_the_trend_real(page):
    (slope, error, *_), rho = page.numbers, page.marks()[1][1]
    t = np.linspace(-1, 1, 8000)
    spread = linalg.matmul_toeplitz(rho ** np.arange(len(t)), t) @ t / (t @ t)
    return slope / (error * spread**0.5)


def two_meters(page):
    blocks = [s**2 * np.eye(int(n)) + b**2 for n, s, b in zip(*page.rows, strict=True)]
    return np.linalg.inv(linalg.block_diag(*blocks)).sum() ** -0.5


def intrinsic_scatter(page):
    n, slope, chi_squared, sigma_x, sigma_y = page.numbers
    squares = chi_squared * np.hypot(sigma_y, slope * sigma_x) ** 2
    return root(lambda s: squares / np.linalg.norm([sigma_y, slope * sigma_x, s]) ** 2 - (n - 2))


def gauss_newton_step(page):
    (a, tau), (t, y) = page.numbers, page.rows
    J = slope_of(lambda tau: a * np.exp(-t / tau), tau)
    return tau + least(lambda v: np.sum((y - a * np.exp(-t / tau) - J * v) ** 2))


def read_the_profile(page):
    tau, chi_squared = page.marks()
    low, high = (tau[chi_squared < chi_squared.min() + Z_95**2 + d].max() for d in (-0.15, 0.15))
    assert high / low < 1.1, "too flat to read"
    return (low + high) / 2


def compare_two_curves(page):
    _, y, first, second = page.rows
    return -2 * np.sum(stats.poisson.logpmf(y, first) - stats.poisson.logpmf(y, second))
