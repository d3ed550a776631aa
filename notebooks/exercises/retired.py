"""Exercises that have left the lectures. Notebooks that students kept are marked against these."""

import numpy as np
from scipy import stats
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import Ridge

import lecturelib as ll
from lecturelib.classroom import exercise, finding
from lecturelib.textbook import gaussian_kernel, kernel_ridge

# From lecture 01


@exercise(
    hint="Flatten y with np.ravel first. Then subtract, square, average and take the root.",
    cases=[
        (np.array([1.0, 2.0]), np.array([2.0, 9.0])),
        (np.array([[1.0], [5.0]]), np.array([1.0, 3.0])),
        (np.array([[0.0], [2.0], [-4.0], [1.5]]), np.array([0.5, 2.0, -1.0, 1.0])),
    ],
)
def rms_error(y, predicted):
    residual = np.ravel(y) - predicted
    return np.sqrt(np.mean(residual**2))


@rms_error.mistake(
    "When y is a column, y - predicted broadcasts to an n × n table, so you average over every "
    "pair of a target and a prediction. Flatten y with np.ravel first."
)
def _(y, predicted):
    return np.sqrt(np.mean((y - predicted) ** 2))


@rms_error.mistake(
    "When y is a column, y - predicted broadcasts to an n × n table, so you sum n² squares "
    "where there should be n. Flatten y with np.ravel first."
)
def _(y, predicted):
    return np.sqrt(np.sum((y - predicted) ** 2) / len(y))


@rms_error.mistake("This is the length of the residual. Divide by n before you take the root.")
def _(y, predicted):
    return np.linalg.norm(np.ravel(y) - predicted)


@rms_error.mistake("This is the mean squared error. Take its square root.")
def _(y, predicted):
    return rms_error(y, predicted) ** 2


@rms_error.mistake(
    "The square root is missing, and a column y broadcasts against the predictions to an "
    "n × n table. Flatten y with np.ravel first, and take the root last."
)
def _(y, predicted):
    return np.mean((y - predicted) ** 2)


# From lecture 02

TALL = np.array([[1.0, 2.0], [2.0, -1.0], [0.0, 1.0], [3.0, 1.0]])
# Elimination on XᵀX is exact for these two, so inverting it fails alike on every machine.
TWINS = np.array([[1.0, 1.0], [-1.0, -1.0], [0.0, 0.0]])
WIDE = np.array([[1.0, 0.0, 2.0], [1.0, 2.0, 0.0]])


@exercise(
    hint="Multiply the cost by n, the number of rows. What has the penalty become?",
    cases=[
        (np.ones((2, 1)), np.array([3.0, 5.0]), 1.0),
        (TWINS, np.array([4.0, -2.0, 1.0]), 2.0),
        (WIDE, np.array([3.0, -1.0]), 0.5),
        (TALL, np.array([4.0, 1.0, -2.0, 3.0]), 0.25),
    ],
    tolerance=1e-3,
)
def ridge_for_mean_cost(X, y, lam):
    n, p = X.shape
    return np.linalg.solve(X.T @ X + n * lam * np.eye(p), X.T @ y)


@ridge_for_mean_cost.mistake(
    "The factor n is missing. With 1/n in the cost, the matrix is XᵀX + nλI."
)
def _(X, y, lam):
    return ridge_for_mean_cost(X, y, lam / len(y))


@ridge_for_mean_cost.mistake("The factor n is on the wrong side: λ becomes nλ, not λ/n.")
def _(X, y, lam):
    return ridge_for_mean_cost(X, y, lam / len(y) ** 2)


@ridge_for_mean_cost.mistake("If you divide XᵀX by n, divide Xᵀy by n as well.")
def _(X, y, lam):
    return len(y) * ridge_for_mean_cost(X, y, lam)


@ridge_for_mean_cost.mistake(
    "Adding a number to a matrix adds it to every entry. Multiply it by np.eye(p) first."
)
def _(X, y, lam):
    return np.linalg.solve(X.T @ X + len(y) * lam, X.T @ y)


# From lecture 03


@exercise(
    hint="The squared error at rank m is the sum of sigma[m:] ** 2. Try m = 1, 2, ... in turn.",
    cases=[
        (np.array([4.0, 3.0]), 0.5),
        (np.array([8.0, 4.0, 2.0, 1.0]), 0.25),
        (np.array([10.0, 2.0, 2.0, 2.0, 2.0]), 0.35),
        (np.array([9.0, 3.0, 1.0, 0.0]), 0.01),
        (np.array([20.0, 2.0, 1.0]), 0.12),
    ],
)
def layers_needed(sigma, allowed):
    m = 1
    while np.linalg.norm(sigma[m:]) > allowed * np.linalg.norm(sigma):
        m += 1
    return m


@layers_needed.mistake("This compares the squared error with `allowed`. Take the square root.")
def _(sigma, allowed):
    return layers_needed(sigma, np.sqrt(allowed))


@layers_needed.mistake("This adds up the singular values. The Frobenius norm adds their squares.")
def _(sigma, allowed):
    return layers_needed(np.sqrt(sigma), np.sqrt(allowed))


@layers_needed.mistake("This is the index of the last layer kept. The rank is one more.")
def _(sigma, allowed):
    return layers_needed(sigma, allowed) - 1


# From lecture 04

THREE_SPINS = np.array([[1, 1, 1], [1, 1, -1], [1, -1, 1], [-1, 1, 1]])
FOUR_SPINS = np.array([[1, 1, -1, 1], [1, -1, -1, 1], [-1, 1, 1, 1], [1, 1, 1, -1], [1, 1, 1, 1]])
FIVE_SPINS = np.array([[1, -1, -1, 1, 1], [-1, -1, 1, -1, 1], [1, 1, 1, -1, -1]])


@exercise(
    hint="np.triu_indices(L, 1) gives the indices j and k of all pairs, in the order you need.",
    cases=[(THREE_SPINS,), (FOUR_SPINS,), (FIVE_SPINS,)],
)
def distinct_pair_products(states):
    j, k = np.triu_indices(states.shape[1], 1)
    return states[:, j] * states[:, k]


@distinct_pair_products.mistake("The constant columns sⱼsⱼ are still there. Start k at j + 1.")
def _(states):
    j, k = np.triu_indices(states.shape[1])
    return states[:, j] * states[:, k]


@distinct_pair_products.mistake("Each bond is counted twice, as (j, k) and (k, j). Keep j < k.")
def _(states):
    j, k = np.nonzero(1 - np.eye(states.shape[1]))
    return states[:, j] * states[:, k]


@distinct_pair_products.mistake(
    "The columns are in the wrong order. All pairs with j = 0 come first, then those with j = 1."
)
def _(states):
    k, j = np.tril_indices(states.shape[1], -1)
    return states[:, j] * states[:, k]


@distinct_pair_products.mistake("This has a row for each pair. Transpose it.")
def _(states):
    return distinct_pair_products(states).T


# From lecture 05

TWO_FEATURES = np.array([[2.0, 1.0], [3.0, 0.0], [3.0, 2.0]])
THREE_FEATURES = np.array([[1.0, 0.0, 2.0], [2.0, 1.0, -1.0], [0.0, 3.0, 1.0], [1.0, -1.0, 0.0]])


@exercise(
    hint="With every coefficient at zero, what is the best intercept, and what is the residual?",
    cases=[
        (np.array([[1.0], [2.0], [3.0]]), np.array([1.0, 3.0, 8.0])),
        (TWO_FEATURES, np.array([1.0, 7.0, -2.0])),
        (THREE_FEATURES, np.array([4.0, 9.0, 1.0, 6.0])),
    ],
)
def smallest_lam_for_zero(X, y):
    residual = y - y.mean()  # it sums to zero, so centring X as well would change nothing
    return np.abs(X.T @ residual).max() / len(y)


@smallest_lam_for_zero.mistake("The factor n is missing. The limit on a correlation is nλ, not λ.")
def _(X, y):
    return len(y) * smallest_lam_for_zero(X, y)


@smallest_lam_for_zero.mistake("The intercept is forgotten. The residual at θ = 0 is y − mean(y).")
def _(X, y):
    return np.abs(X.T @ y).max() / len(y)


@smallest_lam_for_zero.mistake("A negative correlation counts too. Take absolute values first.")
def _(X, y):
    return (X.T @ (y - y.mean())).max() / len(y)


@smallest_lam_for_zero.mistake("Divide by n, not 2n: the 2 cancels when you differentiate.")
def _(X, y):
    return smallest_lam_for_zero(X, y) / 2


# From lecture 06

OWN_STATISTICS = (
    "The test rows are scaled by their own statistics. "
    "Take the centre and the spread from X_train, and apply those to X_test."
)
LEAKED_STATISTICS = (
    "The centre and the spread come from the training and test rows together, which is a leak. "
    "Use X_train alone."
)

X_SMALL = np.array([[1.0, 10.0], [2.0, 40.0], [4.0, 20.0], [5.0, 30.0], [9.0, 90.0]])
X_NEW = np.array([[3.0, 50.0], [11.0, 0.0], [6.0, 60.0]])
X_WIDE = np.array([[1.0, 0, 7], [2, -3, 5], [0, 4, 6], [6, 1, 9], [3, 2, 2], [4, 8, 3]])


@exercise(
    hint="Min-max scaling gives 0 to 1; double it and subtract 1. Use axis=0 on X_train.",
    cases=[
        (np.array([[0.0], [10.0]]), np.array([[5.0], [20.0]])),
        (X_SMALL, X_NEW),
        (X_WIDE[:4], X_WIDE[4:]),
    ],
)
def scale_to_plus_minus_one(X_train, X_test):
    low, high = X_train.min(axis=0), X_train.max(axis=0)
    return 2 * (X_test - low) / (high - low) - 1


@scale_to_plus_minus_one.mistake(OWN_STATISTICS)
def _(X_train, X_test):
    return scale_to_plus_minus_one(X_test, X_test)


@scale_to_plus_minus_one.mistake(LEAKED_STATISTICS)
def _(X_train, X_test):
    return scale_to_plus_minus_one(np.vstack([X_train, X_test]), X_test)


@scale_to_plus_minus_one.mistake("This scales to [0, 1]. Double the result, and subtract 1.")
def _(X_train, X_test):
    return (scale_to_plus_minus_one(X_train, X_test) + 1) / 2


@scale_to_plus_minus_one.mistake("All the columns share one minimum and maximum. Pass axis=0.")
def _(X_train, X_test):
    return scale_to_plus_minus_one(X_train.ravel(), X_test)


@scale_to_plus_minus_one.mistake("Do not clip: a test row may lie outside the training range.")
def _(X_train, X_test):
    return np.clip(scale_to_plus_minus_one(X_train, X_test), -1, 1)


# From lecture 07


@exercise(
    hint="The diagonal of S holds the variances. Divide entry (j, l) by both standard deviations.",
    cases=[
        (np.array([[4.0, 3.0], [3.0, 9.0]]),),
        (np.array([[0.25, -4.0], [-4.0, 100.0]]),),
        (np.array([[1.0, 1.0, -2.0], [1.0, 4.0, 0.0], [-2.0, 0.0, 25.0]]),),
    ],
)
def correlation_from_covariance(S):
    s = np.sqrt(np.diag(S))
    return S / np.outer(s, s)


@correlation_from_covariance.mistake("This divides by the variances. Take their square roots.")
def _(S):
    return S / np.outer(np.diag(S), np.diag(S))


@correlation_from_covariance.mistake(
    "This divides a whole column by its own variance. Entry (j, l) needs sⱼsₗ: use np.outer(s, s)."
)
def _(S):
    return S / np.diag(S)


@correlation_from_covariance.mistake(
    "np.corrcoef expects data, and S is a covariance matrix already. Rescale its entries."
)
def _(S):
    return np.corrcoef(S)


def _concavity_r2(m, scored=slice(400, None)):
    tumours = load_breast_cancer(as_frame=True).data
    sizes = tumours[["mean radius", "mean perimeter", "mean area"]].to_numpy()
    concavity = tumours["mean concavity"].to_numpy()
    Z = (sizes - sizes[:400].mean(axis=0)) / sizes[:400].std(axis=0)
    components = Z @ np.linalg.svd(Z[:400], full_matrices=False).Vh[:m].T
    fit = ll.fit_ols(components[:400], concavity[:400])
    return ll.r2(concavity[scored], fit.predict(components[scored]))


@finding(
    hint="Standardise with the means and standard deviations of the first 400 tumours. "
    "pcr_path then gives the coefficients for m = 1, 2 and 3: try all three.",
    margin=0.006,
)
def best_concavity_r2():
    return max(_concavity_r2(m) for m in (1, 2, 3))


@best_concavity_r2.mistake("This is R² without the last component. Try every m.")
def _():
    return _concavity_r2(1)


@best_concavity_r2.mistake("The fit has seen the tumours that it is scored on. Fit the first 400.")
def _():
    tumours = load_breast_cancer(as_frame=True).data
    sizes = tumours[["mean radius", "mean perimeter", "mean area"]].to_numpy()
    concavity = tumours["mean concavity"].to_numpy()
    return ll.r2(concavity[400:], ll.fit_ols(sizes, concavity).predict(sizes[400:]))


# From lecture 09

Y_FIVE = np.array([5.0, 8.0, 6.0, 9.0, 15.0])
RESAMPLES = np.array([[0, 0, 1, 3, 3], [4, 2, 2, 1, 0], [1, 4, 4, 4, 1], [2, 3, 0, 2, 2]])


@exercise(
    hint="values[resamples] has one resample to a row. Take np.median along axis 1.",
    cases=[
        (np.array([1.0, 2.0, 9.0]), np.array([[0, 0, 2], [1, 2, 2]])),
        (np.array([4.0, 0.0, 1.0, 20.0]), np.array([[0, 1, 1, 3], [3, 3, 2, 0], [2, 2, 1, 0]])),
        (Y_FIVE, RESAMPLES),
    ],
)
def bootstrap_error_of_median(values, resamples):
    return np.median(values[resamples], axis=1).std(ddof=1)


@bootstrap_error_of_median.mistake("Do not divide by √B. The scatter itself is the standard error.")
def _(values, resamples):
    return bootstrap_error_of_median(values, resamples) / np.sqrt(len(resamples))


@bootstrap_error_of_median.mistake("The variance divides by B, not B − 1. Pass ddof=1.")
def _(values, resamples):
    return np.median(values[resamples], axis=1).std()


@bootstrap_error_of_median.mistake("The medians run across resamples. Take one per row: axis=1.")
def _(values, resamples):
    return np.median(values[resamples], axis=0).std(ddof=1)


@bootstrap_error_of_median.mistake("This is the standard error of the mean. Use np.median.")
def _(values, resamples):
    return values[resamples].mean(axis=1).std(ddof=1)


# From lecture 10


@exercise(
    hint="Find π = g(Xθ) and the weights π(1 − π). Invert the whole of XᵀWX, and only then take "
    "the diagonal.",
    cases=[
        (np.array([[1.0, 0], [1, 1], [1, 2]]), np.array([0.0, 0.0])),
        (np.array([[1.0, -1], [1, 0], [1, 1], [1, 3]]), np.array([-0.5, 1.0])),
        (
            np.array([[1.0, 0, 2], [1, 1, 0], [1, 2, 1], [1, -1, 1], [1, 3, -1]]),
            np.array([0.5, -1.0, 0.25]),
        ),
    ],
)
def logistic_standard_errors(X, theta):
    pi = 1 / (1 + np.exp(-X @ theta))
    hessian = (X.T * (pi * (1 - pi))) @ X
    return np.sqrt(np.diag(np.linalg.inv(hessian)))


@logistic_standard_errors.mistake("These are the variances. Take their square roots.")
def _(X, theta):
    return logistic_standard_errors(X, theta) ** 2


@logistic_standard_errors.mistake(
    "The diagonal of the inverse is not the inverse of the diagonal. Use np.linalg.inv."
)
def _(X, theta):
    weights = 0.25 / np.cosh(X @ theta / 2) ** 2
    return 1 / np.sqrt(weights @ X**2)


@logistic_standard_errors.mistake("The covariance is the inverse of the Hessian. Invert it first.")
def _(X, theta):
    return np.sqrt(0.25 / np.cosh(X @ theta / 2) ** 2 @ X**2)


@logistic_standard_errors.mistake("The weights π(1 − π) are missing: the Hessian is XᵀWX, not XᵀX.")
def _(X, theta):
    return np.sqrt(np.diag(np.linalg.inv(X.T @ X)))


# From lecture 11


@exercise(
    hint="The diagonal holds each class's true positives. A column sums to the number of times "
    "that its class was predicted, and a row to the number of times that it occurred.",
    cases=[
        (np.array([[6, 2], [1, 1]]),),
        (np.array([[5, 0, 0], [1, 2, 1], [2, 0, 3]]),),
        (np.array([[8, 1, 1, 0], [0, 4, 0, 1], [3, 0, 0, 1], [0, 3, 1, 6]]),),
    ],
)
def precision_recall_by_class(confusion):
    right = np.diag(confusion)
    return right / confusion.sum(axis=0), right / confusion.sum(axis=1)


@precision_recall_by_class.mistake(
    "Precision and recall are swapped. Precision divides by the column sums, axis=0."
)
def _(confusion):
    return precision_recall_by_class(confusion.T)


@precision_recall_by_class.mistake(
    "Both divide by the number of all cases. Divide by each class's column sum and row sum."
)
def _(confusion):
    share = np.diag(confusion) / confusion.sum()
    return share, share


# From lecture 13

LINE = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0], [1.0, 6.0]])


@exercise(
    hint="T⁻¹ε has covariance T⁻¹VT⁻ᵀ = I. Whiten X and y with np.linalg.solve(T, ...).",
    cases=[
        (np.ones((2, 1)), np.array([1.0, 3.0]), np.array([[1.0, 0.5], [0.5, 4.0]])),
        (LINE, np.array([0.0, 1.0, 3.0, 5.0]), np.diag([1.0, 2.0, 0.5, 3.0]) + 2),
        (LINE, np.array([2.0, -1.0, 3.0, 8.0]), 0.7 ** np.abs(LINE[:, 1:] - LINE[:, 1])),
    ],
)
def fit_correlated_errors(X, y, V):
    T = np.linalg.cholesky(V)
    X_white, y_white = np.linalg.solve(T, X), np.linalg.solve(T, y)
    covariance = np.linalg.inv(X_white.T @ X_white)
    return covariance @ X_white.T @ y_white, covariance


@fit_correlated_errors.mistake("You use only the diagonal of V, and so ignore the correlations.")
def _(X, y, V):
    return fit_correlated_errors(X, y, np.diag(np.diag(V)))


@fit_correlated_errors.mistake("The weight matrix is the inverse of V, not V itself.")
def _(X, y, V):
    return fit_correlated_errors(X, y, np.linalg.inv(V))


@fit_correlated_errors.mistake(
    "Whiten with T⁻¹, not its transpose. (SciPy's cholesky returns Tᵀ unless you pass lower=True.)"
)
def _(X, y, V):
    T = np.linalg.cholesky(V)
    return fit_correlated_errors(X, y, T.T @ T)


@fit_correlated_errors.mistake("Whiten with T⁻¹, not V⁻¹, just as we divide by σ and not by σ².")
def _(X, y, V):
    return fit_correlated_errors(X, y, V @ V)


def geiger_counts():
    return np.random.default_rng(13).poisson(100, 4000)


@finding(
    hint="Every minute has the same true rate. Should their error bars really differ?",
    tolerance=1.5e-4,
)
def count_rate():
    return geiger_counts().mean()


@count_rate.mistake(
    "This is the manual's answer. Which counts get the most weight when the error bar is √y?"
)
def _():
    return 1 / np.mean(1 / geiger_counts())


@count_rate.mistake("Blocks of ten minutes make the bias smaller. Which weights remove it?")
def _():
    return 0.1 / np.mean(1 / geiger_counts().reshape(-1, 10).sum(axis=1))


@count_rate.mistake("This is the rate in the question. Estimate it from the counts.")
def _():
    return 100.0


# From lecture 14


def bowl_gradient(theta):
    return 2 * theta


def valley_gradient(theta):
    return np.array([[2.0, 1.5], [1.5, 2.0]]) @ theta - [1.0, 0.0]


VELOCITY_CASES = [
    (bowl_gradient, np.array([1.0]), np.array([-0.5]), 0.1, 0.9),
    (valley_gradient, np.array([2.0, -1.0]), np.array([0.0, 0.0]), 0.2, 0.5),
    (valley_gradient, np.array([0.5, 3.0]), np.array([1.0, -2.0]), 0.3, 0.8),
]


@exercise(hint="Update u first, and then move θ by the new u.", cases=VELOCITY_CASES)
def momentum_step(gradient, theta, u, eta, beta):
    u = beta * u - eta * gradient(theta)
    return theta + u, u


@momentum_step.mistake("θ has moved by the old velocity. Update u first.")
def _(gradient, theta, u, eta, beta):
    return theta + u, beta * u - eta * gradient(theta)


@momentum_step.mistake("In this rule the gradient is not multiplied by 1 − β.")
def _(gradient, theta, u, eta, beta):
    return momentum_step(gradient, theta, u, (1 - beta) * eta, beta)


@momentum_step.mistake("Our u is the step itself, so it points downhill and is added to θ.")
def _(gradient, theta, u, eta, beta):
    u = beta * u + eta * gradient(theta)
    return theta - u, u


@exercise(
    hint="With no gradient at all, the next step would be βu. Take the gradient where that ends.",
    cases=VELOCITY_CASES,
)
def nesterov_step(gradient, theta, u, eta, beta):
    u = beta * u - eta * gradient(theta + beta * u)
    return theta + u, u


@nesterov_step.mistake("This is plain momentum. Take the gradient at θ + βu.")
def _(gradient, theta, u, eta, beta):
    return momentum_step(gradient, theta, u, eta, beta)


@nesterov_step.mistake("The look ahead is too long. It is βu, not u.")
def _(gradient, theta, u, eta, beta):
    return momentum_step(lambda at: gradient(at + u), theta, u, eta, beta)


@nesterov_step.mistake("βu is added twice. The new u already contains it, so add u to the old θ.")
def _(gradient, theta, u, eta, beta):
    new_theta, new_u = nesterov_step(gradient, theta, u, eta, beta)
    return new_theta + beta * u, new_u


ADAPTIVE_CASES = [
    (np.array([1.0]), np.array([3.0]), np.array([16.0]), 0.5),
    (np.array([1.0, 2.0]), np.array([100.0, -0.1]), np.array([0.0, 0.0]), 0.1),
    (np.array([0.5, -1.0, 4.0]), np.array([-2.0, 0.0, 1.0]), np.array([5.0, 0.0, 0.25]), 1.0),
]


@exercise(hint="Add g² to s entry by entry, and only then divide.", cases=ADAPTIVE_CASES)
def adagrad_step(theta, g, s, eta):
    s = s + g**2
    return theta - eta * g / (np.sqrt(s) + 1e-8), s


@adagrad_step.mistake("The square root is missing. g/√s is the ratio that has no units.")
def _(theta, g, s, eta):
    return theta - eta * g / (s + g**2 + 1e-8), s + g**2


@adagrad_step.mistake("Each coefficient has its own sum. Use g**2, not g @ g.")
def _(theta, g, s, eta):
    return theta - eta * g / (np.sqrt(s + g @ g) + 1e-8), s + g @ g


@adagrad_step.mistake("δ is missing, so a gradient that has always been zero gives 0/0.")
def _(theta, g, s, eta):
    return theta - eta * g / np.sqrt(s + g**2), s + g**2


@exercise(
    hint="The new s is a weighted mean of the old s and g², with weights that add up to 1.",
    cases=[(*case, gamma) for case, gamma in zip(ADAPTIVE_CASES, [0.9, 0.99, 0.6], strict=True)],
)
def rmsprop_step(theta, g, s, eta, gamma):
    s = gamma * s + (1 - gamma) * g**2
    return theta - eta * g / (np.sqrt(s) + 1e-8), s


@rmsprop_step.mistake("The weights are swapped. γ multiplies the old s.")
def _(theta, g, s, eta, gamma):
    return rmsprop_step(theta, g, s, eta, 1 - gamma)


@rmsprop_step.mistake("g² needs the weight 1 − γ, or s is a sum and not a mean.")
def _(theta, g, s, eta, gamma):
    return adagrad_step(theta, g, gamma * s, eta)


# From lecture 15

TILTED = np.array([[2.0, -0.8], [-0.8, 0.5]])
THREE = np.array([[1.0, 0.3, 0.0], [0.3, 2.0, -0.5], [0.0, -0.5, 0.7]])


@exercise(
    hint="The new measurement is Gaussian, with mean xᵀm and variance xᵀSx + noise².",
    cases=[
        (np.array([1.0]), np.array([10.0]), np.array([[9.0]]), 4.0, 15.0),
        (np.array([1.0, 2.0]), np.array([0.5, 1.0]), TILTED, 0.5, 2.0),
        (np.array([1.0, -1.0, 3.0]), np.array([2.0, 0.0, -1.0]), THREE, 2.0, 4.0),
    ],
)
def chance_above_limit(x, m, S, noise, limit):
    return stats.norm.sf((limit - x @ m) / np.sqrt(x @ S @ x + noise**2))


@chance_above_limit.mistake("This is the chance for the curve. A measurement also has noise.")
def _(x, m, S, noise, limit):
    return chance_above_limit(x, m, S, 0, limit)


@chance_above_limit.mistake("You treat θ as known. Add xᵀSx to the variance.")
def _(x, m, S, noise, limit):
    return chance_above_limit(x, m, 0 * S, noise, limit)


@chance_above_limit.mistake("Add the variances, not the standard deviations.")
def _(x, m, S, noise, limit):
    return stats.norm.sf(limit, x @ m, np.sqrt(x @ S @ x) + noise)


@chance_above_limit.mistake("This is the chance of staying below the limit.")
def _(x, m, S, noise, limit):
    return 1 - chance_above_limit(x, m, S, noise, limit)


def coating_gains():
    rng = np.random.default_rng(15)
    return rng.normal(0, rng.uniform(0.4, 0.8), 400) + rng.standard_normal(400)


@finding(
    hint="The measured gains have variance τ² + 1. Estimate τ, then take the posterior means.",
    tolerance=0.08,
)
def retest_gain():
    gains = coating_gains()
    return (1 - 1 / np.mean(gains**2)) * np.sort(gains)[-10:].mean()


@retest_gain.mistake("This is what they measured the first time. How much of it was luck?")
def _():
    return np.sort(coating_gains())[-10:].mean()


@retest_gain.mistake("The spread of the gains includes the noise: their variance is τ² + 1.")
def _():
    gains = coating_gains()
    return gains.var() / (gains.var() + 1) * np.sort(gains)[-10:].mean()


@retest_gain.mistake("This is τ. Go on to the posterior means of the best ten.")
def _():
    return np.sqrt(np.mean(coating_gains() ** 2) - 1)


# From lecture 16

TIMES = np.array([0.0, 0.7, 1.5, 3.0])


@exercise(
    hint="Solve for α with y − ȳ. The predictions are ȳ + gaussian_kernel(x_new, x, length) @ α.",
    cases=[
        (np.array([0.0, 1.0]), np.array([288.0, 292.0]), np.array([0.0, 50.0]), 1.0, 0.5),
        (TIMES, np.array([1.0, 3.0, 2.0, -1.0]), np.array([1.0, 2.0, 4.0]), 0.8, 0.1),
        (TIMES, np.array([290.0, 295.0, 293.0, 284.0]), np.array([2.2]), 2.0, 2.0),
    ],
)
def fill_gaps(x, y, x_new, length, lam):
    alpha = kernel_ridge(gaussian_kernel(x, x, length), y - y.mean(), lam)
    return y.mean() + gaussian_kernel(x_new, x, length) @ alpha


@fill_gaps.mistake("Add the mean back to the predictions.")
def _(x, y, x_new, length, lam):
    return fill_gaps(x, y, x_new, length, lam) - y.mean()


@fill_gaps.mistake("Far from the data your predictions fall to zero. Subtract the mean of y first.")
def _(x, y, x_new, length, lam):
    return gaussian_kernel(x_new, x, length) @ kernel_ridge(gaussian_kernel(x, x, length), y, lam)


@fill_gaps.mistake("λ is already a variance. Add it to the diagonal without squaring it.")
def _(x, y, x_new, length, lam):
    return fill_gaps(x, y, x_new, length, lam**2)


# From lecture 20

DOWN = np.array([[0.7, 0.3, 0.0], [0.2, 0.5, 0.3], [0.1, 0.3, 0.6]])
ACROSS = np.array([[0.8, 0.2], [0.4, 0.6]])
SMALL = np.array([[9.0, 2.0], [4.0, 7.0], [1.0, 5.0]])
WIDE = np.array(
    [
        [1.0, 2.0, 0.0, 3.0, 1.0, 4.0, 2.0],
        [0.0, 1.0, 4.0, 1.0, 5.0, 2.0, 2.0],
        [3.0, 3.0, 1.0, 0.0, 2.0, 1.0, 6.0],
        [2.0, 0.0, 2.0, 5.0, 1.0, 0.0, 1.0],
    ]
)
AMOUNTS = np.array([4.0, 9.0, 1.0, 6.0])


@exercise(
    hint="Write both matrices as UΣVᵀ. Which products with Y and with Θ make the blur entrywise?",
    cases=[
        (ACROSS, np.eye(2), SMALL[:2], 0.0),
        (DOWN, ACROSS, SMALL, 0.1),
        (ACROSS, DOWN, SMALL.T, 2.0),
    ],
)
def ridge_deblur(A, B, Y, lam):
    # Only for tiny pictures: this matrix has a row and a column for every pixel.
    fit = Ridge(alpha=lam, fit_intercept=False).fit(np.kron(A, B), Y.ravel())
    return fit.coef_.reshape(Y.shape)


@ridge_deblur.mistake("B is transposed. The blur is AΘBᵀ, and B is not symmetric.")
def _(A, B, Y, lam):
    return ridge_deblur(A, B.T, Y, lam)


@ridge_deblur.mistake(
    "This is ridge down the columns and then along the rows, which is not the same."
)
def _(A, B, Y, lam):
    return ridge_deblur(np.eye(len(A)), B, ridge_deblur(A, np.eye(len(B)), Y, lam), lam)


@exercise(
    hint="Centre X and y. Then θ = Xᵀα, where α solves an n × n system, and θ₀ restores the means.",
    cases=[(WIDE[:2, :3], AMOUNTS[:2], 1.0), (WIDE, AMOUNTS, 0.01), (WIDE, AMOUNTS, 20.0)],
)
def wide_calibration(X, y, lam):
    fit = Ridge(alpha=lam).fit(X, y)
    return fit.intercept_, fit.coef_


@wide_calibration.mistake("The intercept is the mean of y less the prediction for the mean row.")
def _(X, y, lam):
    return y.mean(), wide_calibration(X, y, lam)[1]


@wide_calibration.mistake("In this course ridge's λ is not multiplied by n.")
def _(X, y, lam):
    return wide_calibration(X, y, lam * len(y))
