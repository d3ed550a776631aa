"""Count correct digits on NIST's regression sets: python -m benchmarks.nist FOLDER."""

import argparse
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LinearRegression

import lecturelib as ll
from benchmarks.harness import flag, print_header, print_row
from benchmarks.nist_curves import CAREFUL, Case, by_curve_fit, by_fit_curve, read_cases, read_file
from lecturelib.base.types import Array

FLOOR = 13.0
FILIP_FLOOR = 7.5  # rounding its powers of x to float64 already changes the eighth digit
ORDERS = 20  # of the rows
CURVE_FLOORS = 54, 52  # cases with six digits of each parameter, and four of each standard error

# Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, Tables 3.2 and 3.3.
PROSTATE_ESTIMATES = [2.465, 0.680, 0.263, -0.141, 0.210, 0.305, -0.288, -0.021, 0.267]
PROSTATE_STANDARD_ERRORS = [0.09, 0.13, 0.10, 0.10, 0.10, 0.12, 0.15, 0.15, 0.15]
PROSTATE_TEST_MSE = 0.521


def digits(values: Array, certified: Array) -> float:
    """Return the fewest correct digits of any value; NIST certifies 15."""
    errors = np.abs(values - certified) / np.where(certified == 0, 1, np.abs(certified))
    worst = np.nan_to_num(errors, nan=1).max()
    return float(np.log10(1 / np.clip(worst, 1e-15, 1)))


def check_nist(file: Path) -> bool:
    """Print the worst result over several row orders, and say whether it reaches the floor."""
    header, X, y = read_file(file)
    terms = np.array([line.split() for line in header if re.match(r"\s*B\d+\s", line)])
    certified, certified_errors = terms[:, 1:].astype(float).T
    intercept = bool(terms[0, 0] == "B0")
    if X.shape[1] == 1:
        X = ll.polynomial_features(X, len(terms) - intercept)

    rng = np.random.default_rng(0)
    shuffles = [rng.permutation(len(y)) for _ in range(ORDERS - 1)]
    scores = []
    for rows in [np.arange(len(y)), *shuffles]:
        ours = ll.fit_ols(X[rows], y[rows], fit_intercept=intercept).summary()
        model = LinearRegression(fit_intercept=intercept).fit(X[rows], y[rows])
        design = np.column_stack([np.ones(len(y)), X[rows]]) if intercept else X[rows]
        theirs = np.append(model.intercept_, model.coef_)[-len(terms) :]
        answers = ours.estimates, theirs, np.linalg.lstsq(design, y[rows])[0]
        scores.append([digits(answer, certified) for answer in answers])
        scores[-1].append(digits(ours.standard_errors, certified_errors))
    worst = np.min(scores, axis=0)
    floor = FILIP_FLOOR if file.stem == "Filip" else FLOOR
    passed = bool(worst[0] >= floor)
    print_row([file.stem, flag(f"{floor:g}", passed), *(f"{score:.1f}" for score in worst)])
    return passed


class Score(NamedTuple):
    case: str
    digits: float  # of the parameters
    error_digits: float  # of their standard errors
    is_near: bool

    def goals_met(self) -> tuple[bool, bool, bool]:
        return self.digits >= 6, self.error_digits >= 4, self.is_near


def score_curve(method: Callable[[Case], tuple[Array, Array]], case: Case) -> Score:
    """Compare one method's answer with NIST's."""
    try:
        theta, errors = method(case)
    except (RuntimeError, ValueError):  # it did not converge
        return Score(case.name, 0.0, 0.0, False)
    near = (np.abs(theta - case.certified) < 0.1 * case.certified_errors).all()
    return Score(
        case.name, digits(theta, case.certified), digits(errors, case.certified_errors), near
    )


def check_curves(folder: Path) -> bool:
    """Count the nonlinear cases that each method gets right, and say whether we get enough."""
    cases = list(read_cases(folder))
    goals = "Parameters to 6 digits", "Errors to 4 digits", "Within 0.1 standard error"
    print()
    print_header([f"Of {len(cases)} cases", *goals])

    ours = [score_curve(by_fit_curve, case) for case in cases]
    counts = np.sum([score.goals_met() for score in ours], axis=0)
    passed = bool((counts[:2] >= CURVE_FLOORS).all())
    print_row([flag("`fit_curve`", passed), *map(str, counts)])
    for name, options in ("defaults", {}), ("tuned to these cases", CAREFUL):
        peer = partial(by_curve_fit, **options)
        counts = np.sum([score_curve(peer, case).goals_met() for case in cases], axis=0)
        print_row([f"`curve_fit`, {name}", *map(str, counts)])

    misses = [
        f"{score.case}: {score.digits:.1f} and {score.error_digits:.1f} digits"
        for score in ours
        if not all(score.goals_met()[:2])
    ]
    print("\nOur misses:", "; ".join(misses) or "none")
    return passed


def check_prostate(file: Path) -> bool:
    """Say whether the book's estimates, standard errors and test error come out as printed."""
    table = np.loadtxt(file, dtype=str, skiprows=1)
    X, y = table[:, 1:9].astype(float), table[:, 9].astype(float)
    train = table[:, 10] == "T"
    X = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    fit = ll.fit_ols(X[train], y[train])
    passed = (
        fit.summary().estimates.round(3).tolist() == PROSTATE_ESTIMATES
        and fit.summary().standard_errors.round(2).tolist() == PROSTATE_STANDARD_ERRORS
        and round(ll.mse(y[~train], fit.predict(X[~train])), 3) == PROSTATE_TEST_MSE
    )
    print("\n" + flag("Prostate: the book's table to every printed digit", passed))
    return passed


def main() -> int:
    """Check every set in the folder. The exit status is 1 if any falls short."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds NIST's .dat files")
    parser.add_argument("--prostate", type=Path, help="the book's prostate.data, to check as well")
    parser.add_argument("--nonlinear", type=Path, help="holds NIST's nonlinear .dat files")
    options = parser.parse_args()
    files = sorted(options.folder.glob("*.dat"))
    if not files:
        parser.error(f"{options.folder} holds no .dat files")
    peers = "`LinearRegression`", "`np.linalg.lstsq`"
    print_header(["Set", "Floor", "`fit_ols`", *peers, "Our standard errors"])
    outcomes = [check_nist(file) for file in files]
    if options.nonlinear:
        outcomes.append(check_curves(options.nonlinear))
    if options.prostate:
        outcomes.append(check_prostate(options.prostate))
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
