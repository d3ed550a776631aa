"""The practice exercise on the start page."""

import numpy as np

from lecturelib.classroom import exercise


@exercise(
    hint="Subtract, take np.abs of the differences, and then their mean.",
    # The errors sum to zero, so every way of letting them cancel gives the same wrong answer.
    cases=[
        (np.array([1.0, 2.0]), np.array([2.0, 1.0])),
        (np.array([0.0, 3.0, 5.0]), np.array([1.0, 6.0, 1.0])),
        (np.array([-2.0, 0.5, 4.0, 1.0]), np.array([-1.5, 0.0, 7.0, -2.0])),
    ],
)
def mean_absolute_error(y, predicted):
    return np.mean(np.abs(y - predicted))


@mean_absolute_error.mistake("Errors of opposite sign cancel. Take the absolute value first.")
def _(y, predicted):
    return np.mean(y - predicted)


@mean_absolute_error.mistake("This is the sum of the errors. Divide by n.")
def _(y, predicted):
    return np.sum(np.abs(y - predicted))


@mean_absolute_error.mistake("This is the mean squared error. Use np.abs in place of the square.")
def _(y, predicted):
    return np.mean((y - predicted) ** 2)


@mean_absolute_error.mistake("These are the n separate errors. Return their mean.")
def _(y, predicted):
    return np.abs(y - predicted)
