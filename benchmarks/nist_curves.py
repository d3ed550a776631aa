"""NIST's 27 nonlinear problems, each from both of its starts."""

import re
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy import arctan, cos, exp, pi, sin
from scipy.optimize import curve_fit

import lecturelib as ll
from lecturelib.base.types import Array

HEADER_LINES = 60  # of each of NIST's files, before the data

# With these, curve_fit gets six digits of every parameter. They were chosen on NIST's cases.
CAREFUL = {
    "method": "trf",
    "jac": "3-point",
    "diff_step": 6e-6,
    "ftol": 1e-15,
    "xtol": 1e-15,
    "gtol": 1e-15,
    "max_nfev": 10_000,
}


def saturation(x, a, b):
    return a * (1 - exp(-b * x))


def chwirut(x, a, b, c):
    return exp(-a * x) / (b + c * x)


def two_peaks(x, a, b, c, d, e, f, g, h):
    return a * exp(-b * x) + c * exp(-((x - d) ** 2) / e**2) + f * exp(-((x - g) ** 2) / h**2)


def three_decays(x, a, b, c, d, e, f):
    return a * exp(-b * x) + c * exp(-d * x) + e * exp(-f * x)


def rational(x, *b):
    split = len(b) // 2 + 1
    above, below = b[:split], (1, *b[split:])
    return np.polyval(above[::-1], x) / np.polyval(below[::-1], x)


def three_cycles(x, level, *b):
    cycles = np.reshape([12, *b], (3, 3))
    return level + sum(c * cos(2 * pi * x / T) + s * sin(2 * pi * x / T) for T, c, s in cycles)


MODELS: dict[str, Callable[..., Array]] = {
    "Bennett5": lambda x, a, b, c: a * (b + x) ** (-1 / c),
    "BoxBOD": saturation,
    "Chwirut1": chwirut,
    "Chwirut2": chwirut,
    "DanWood": lambda x, a, b: a * x**b,
    "ENSO": three_cycles,
    "Eckerle4": lambda x, a, b, c: a / b * exp(-0.5 * ((x - c) / b) ** 2),
    "Gauss1": two_peaks,
    "Gauss2": two_peaks,
    "Gauss3": two_peaks,
    "Hahn1": rational,
    "Kirby2": rational,
    "Lanczos1": three_decays,
    "Lanczos2": three_decays,
    "Lanczos3": three_decays,
    "MGH09": lambda x, a, b, c, d: a * (x**2 + x * b) / (x**2 + x * c + d),
    "MGH10": lambda x, a, b, c: a * exp(b / (x + c)),
    "MGH17": lambda x, a, b, c, d, e: a + b * exp(-x * d) + c * exp(-x * e),
    "Misra1a": saturation,
    "Misra1b": lambda x, a, b: a * (1 - (1 + b * x / 2) ** -2),
    "Misra1c": lambda x, a, b: a * (1 - (1 + 2 * b * x) ** -0.5),
    "Misra1d": lambda x, a, b: a * b * x / (1 + b * x),
    "Nelson": lambda x, a, b, c: a - b * x[:, 0] * exp(-c * x[:, 1]),
    "Rat42": lambda x, a, b, c: a / (1 + exp(b - c * x)),
    "Rat43": lambda x, a, b, c, d: a / (1 + exp(b - c * x)) ** (1 / d),
    "Roszman1": lambda x, a, b, c, d: a - b * x - arctan(c / (x - d)) / pi,
    "Thurber": rational,
}


class Case(NamedTuple):
    name: str
    model: Callable[..., Array]
    x: Array
    y: Array
    start: Array
    certified: Array
    certified_errors: Array


def read_file(file: Path) -> tuple[list[str], Array, Array]:
    """Return the header's lines, X and y from one of NIST's files, linear or not."""
    lines = file.read_text(encoding="utf-8").splitlines()
    table = np.loadtxt(lines[HEADER_LINES:])
    return lines[:HEADER_LINES], table[:, 1:], table[:, 0]


def read_cases(folder: Path) -> Iterator[Case]:
    """Yield the 54 cases."""
    for name, model in MODELS.items():
        header, x, y = read_file(folder / f"{name}.dat")
        terms = [line.split()[2:] for line in header if re.match(r"\s*b\d+ +=", line)]
        *starts, certified, errors = np.array(terms, float).T
        x = x.squeeze()
        if name == "Nelson":  # its model is for log y
            y = np.log(y)
        for number, start in enumerate(starts, 1):
            yield Case(f"{name} from start {number}", model, x, y, start, certified, errors)


def by_fit_curve(case: Case) -> tuple[Array, Array]:
    summary = ll.fit_curve(case.model, case.x, case.y, case.start).summary()
    return summary.estimates, summary.standard_errors


def by_curve_fit(case: Case, **options: object) -> tuple[Array, Array]:
    with warnings.catch_warnings(action="ignore"):  # the digits tell of its failures
        theta, covariance = curve_fit(case.model, case.x, case.y, case.start, **options)
        return theta, np.sqrt(covariance.diagonal())
