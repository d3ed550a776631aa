"""Exercises for lecture 11, judging a classifier and more classes."""

import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split

import lecturelib as ll
from lecturelib.classroom.exercises import exercise, finding
from lecturelib.textbook import softmax


# The last three cases tell apart the three ways of losing a probability to rounding.
@exercise(
    hint="A row's loss is ln Σ exp(z) minus the score of its true class. Subtract each row's "
    "largest score first, and never form the probability itself.",
    cases=[
        (np.array([[0.0, 0.0], [1.0, 3.0]]), np.array([0, 1])),
        (np.array([[1.0, 2.0, 0.0], [0.5, -1.0, 2.0]]), np.array([2, 0])),
        (np.array([[1000.0, 999.0], [998.0, 1000.0]]), np.array([0, 0])),
        (np.array([[1000.0, 0.0], [1000.0, 999.0]]), np.array([1, 0])),
        (np.array([[1000.0, 999.0], [-1000.0, -998.0]]), np.array([1, 1])),
    ],
)
def softmax_cross_entropy(Z, labels):
    shifted = Z - Z.max(axis=1, keepdims=True)
    true_scores = shifted[np.arange(len(Z)), labels]
    return np.mean(np.log(np.exp(shifted).sum(axis=1)) - true_scores)


def _unshifted(Z, labels):
    return np.mean(np.log(np.exp(Z).sum(axis=1)) - Z[np.arange(len(Z)), labels])


@softmax_cross_entropy.mistake(
    "Overflow in the softmax: exp(1000) is infinite. Subtract each row's largest score first."
)
def _(Z, labels):
    return _unshifted(Z, labels)


@softmax_cross_entropy.mistake(
    "A tiny probability rounds to 0 before you take its logarithm. "
    "Use ln π = z − ln Σ exp(z), with the shifted scores."
)
def _(Z, labels):
    return -np.mean(np.log(softmax(Z)[np.arange(len(Z)), labels]))


@softmax_cross_entropy.mistake(
    "One shift for the whole array lets a low row round to 0. Use Z.max(axis=1, keepdims=True)."
)
def _(Z, labels):
    return _unshifted(Z - Z.max(), labels)


@softmax_cross_entropy.mistake("This averages over the classes too. Divide the sum by n, not nm.")
def _(Z, labels):
    return softmax_cross_entropy(Z, labels) / Z.shape[1]


@softmax_cross_entropy.mistake("This is the summed cross-entropy. Divide by n.")
def _(Z, labels):
    return len(Z) * softmax_cross_entropy(Z, labels)


@exercise(
    hint="The expected cost of answering a is the sum over c of Pi[i, c] * costs[c, a]. "
    "That is a matrix product.",
    cases=[
        (np.array([[0.9, 0.1], [0.99, 0.01], [0.3, 0.7]]), np.array([[0, 1], [20, 0]])),
        (np.array([[0.4, 0.6], [0.1, 0.9]]), np.array([[0, 3], [1, 0]])),
        (
            np.array([[0.5, 0.1, 0.4], [0.9, 0.1, 0.0], [0.1, 0.2, 0.7]]),
            np.array([[0, 1, 4], [2, 0, 1], [6, 2, 0]]),
        ),
    ],
)
def cheapest_class(Pi, costs):
    return np.argmin(Pi @ costs, axis=1)


@cheapest_class.mistake("This is the most probable class, which ignores the costs.")
def _(Pi, costs):
    return np.argmax(Pi, axis=1)


@cheapest_class.mistake("The costs are transposed: rows are the truth, and columns the answer.")
def _(Pi, costs):
    return cheapest_class(Pi, costs.T)


@cheapest_class.mistake("These are the least costs. Return the classes that have them: argmin.")
def _(Pi, costs):
    return np.min(Pi @ costs, axis=1)


@cheapest_class.mistake("This is the dearest answer. Use argmin.")
def _(Pi, costs):
    return np.argmax(Pi @ costs, axis=1)


@exercise(
    hint="For a threshold t, the precision is the mean of y[scores >= t].",
    cases=[
        (np.array([1, 0, 1]), np.array([0.9, 0.8, 0.6])),
        (np.array([0, 1, 0, 1, 0]), np.array([0.1, 0.4, 0.7, 0.5, 0.3])),
        (np.array([0, 1, 0, 1, 0]), np.array([0.5, 0.5, 0.5, 0.8, 0.2])),
        (np.array([0, 1, 1]), np.array([0.9, 0.5, 0.5])),
    ],
)
def average_precision(y, scores):
    return np.mean([np.mean(y[scores >= t]) for t in scores[y == 1]])


@average_precision.mistake("This averages over every row. Use only the positive rows' thresholds.")
def _(y, scores):
    return np.mean([np.mean(y[scores >= t]) for t in scores])


def _one_at_a_time(ranked):
    return np.mean((np.cumsum(ranked) / np.arange(1, len(ranked) + 1))[ranked == 1])


@average_precision.mistake(
    "Sorting has split a tie. A threshold calls all the rows with that score positive together."
)
def _(y, scores):
    return _one_at_a_time(y[np.argsort(-scores, kind="stable")])


@average_precision.mistake(
    "Sorting has put a positive ahead of the rows tied with it. They all pass a threshold together."
)
def _(y, scores):
    return _one_at_a_time(y[np.lexsort((-y, -scores))])


@average_precision.mistake("The row that sets the threshold is called positive too. Use >=, not >.")
def _(y, scores):
    return np.mean([np.sum(y[scores > t]) / np.sum(scores > t) for t in scores[y == 1]])


def patients_by_falling_risk():
    X, benign = load_breast_cancer(return_X_y=True)
    past, waiting, past_diagnosis, diagnosis = train_test_split(
        X, 1 - benign, test_size=0.25, stratify=1 - benign, random_state=0
    )
    risk = ll.fit_logistic(past, past_diagnosis, 1.0, standardize=True).predict_proba(waiting)[:, 1]
    order = np.argsort(-risk)
    return risk[order], diagnosis[order]


@finding(
    hint="Each patient left out is a cancer with probability π. What is the expected total?",
    tolerance=0.02,
)
def cancers_missed():
    risk, _ = patients_by_falling_risk()
    return risk[40:].sum()


@cancers_missed.mistake(
    "This is a count of patients. The diagnoses are not known yet, and any of those left out "
    "may have cancer: add up their probabilities."
)
def _():
    _, diagnosis = patients_by_falling_risk()
    return diagnosis[40:].sum()


@cancers_missed.mistake("These are the cancers that you expect to find. Sum over the others.")
def _():
    risk, _ = patients_by_falling_risk()
    return risk[:40].sum()
