"""What the data cannot determine, and what rounding has cost them."""

import numpy as np

from lecturelib.base.fits import term_labels
from lecturelib.base.types import Array, Mask
from lecturelib.numerics.arithmetic import column_norms
from lecturelib.numerics.centring import Problem
from lecturelib.numerics.factorise import Factors, rounding_units
from lecturelib.numerics.projections import unfitted

SAME_VALUE = 1e-6  # a new row may miss a relation between columns by this, as in single precision
ROUNDINGS = 10  # and by so many times the rounding error of the fitted columns
MOST_NAMED = 5  # columns in a note
PROBES = 4  # random changes of θ: one might leave a free coefficient nearly still by chance
SURELY_STILL, SURELY_MOVED = 1e-12, 1e-3  # a coefficient's share of such a change


def lost_to_rounding(problem: Problem, rank: int) -> tuple[str, ...]:
    """Return a note that names the columns which float64, and not the data, made dependent.

    Exact dependence is sudden. Powers of a far-off x fade gradually, so the last of the columns
    that still count has itself lost half its digits.
    """
    if not 0 < rank < problem.max_rank:
        return ()
    # How far each column is from those before it, in units of its own rounding error.
    distances = np.abs(np.diagonal(np.linalg.qr(problem.X / problem.noise, mode="r")))
    order = np.argsort(distances[: problem.max_rank])
    count = problem.max_rank - rank
    weakest = order[count]
    if distances[weakest] ** 2 * problem.features.precision[problem.kept[weakest]] > 1:
        return ()
    labels = term_labels(problem.features.names, len(problem.source))[1:]
    lost = [labels[j] for j in problem.kept[np.sort(order[:count])]]
    if count > MOST_NAMED:
        lost[MOST_NAMED:] = ["…"]
    return (
        f"Lost to rounding: {', '.join(lost)}, which the other columns "
        "reproduce to the last digit. If they are powers of x, centre x first: take the powers "
        "of x - x.mean().",
    )


def row_span(problem: Problem, factors: Factors) -> Array | None:
    """Return independent rows that span those of X, or None if its columns are independent."""
    return factors.Q.T @ problem.X if factors.rank < len(problem.kept) else None


def undetermined_terms(problem: Problem, span: Array | None) -> Mask:
    """Say which of (θ₀, θ) differ between equally good fits. A constant column leaves θ₀ alone."""
    moves = np.zeros(1 + len(problem.kept), bool) if span is None else _free_terms(problem, span)
    slopes = np.append(moves[1:], True)[problem.source]  # a dropped column is always free
    is_copy = problem.share < 1
    return np.append(moves[0], slopes | is_copy)


def _free_terms(problem: Problem, span: Array) -> Mask:
    """Say which of the centred problem's (θ₀, θ) can change and leave the fit as it is."""
    unit = rounding_units(problem)
    _, strengths, Vt = np.linalg.svd(span / unit, full_matrices=False)
    probes = np.random.default_rng(0).standard_normal((len(unit), PROBES))
    unseen = unfitted(probes, Vt.T)
    offsets = problem.mean * problem.factor / unit  # θ₀ = ȳ − offsets · θ
    moved = column_norms(np.vstack([offsets @ unseen, unseen]).T)
    # Rounding the data turns those changes a little towards the weakest directions.
    blur = ROUNDINGS * column_norms(np.column_stack([Vt @ offsets, Vt]) / strengths[:, None])
    sizes = np.append(np.linalg.norm(offsets), np.ones(len(unit)))
    allowed = np.clip(blur * np.sqrt(len(unit)), SURELY_STILL * sizes, SURELY_MOVED * sizes)
    allowed[0] += ROUNDINGS  # the means are rounded too
    return np.asarray(moved > allowed)


def keeps_relations(problem: Problem, span: Array | None, rows: Array) -> Mask:
    """Say which new rows keep the data's constant columns, copies and other linear relations.

    At any other row, equally good fits predict different values.
    """
    kept = rows[:, problem.kept]
    keeps = np.ones(len(rows), bool)
    if kept.shape != rows.shape:
        copied = np.column_stack([kept, np.zeros(len(rows))])[:, problem.source]
        expected = np.where(problem.dropped, problem.features.values[0], copied)
        keeps &= np.isclose(rows, expected, rtol=SAME_VALUE, atol=0).all(axis=1)
    if span is not None:
        # Each column is scaled to length 1, so that its units do not matter.
        basis = np.linalg.qr((span / problem.norms).T)[0]
        scaled = ((kept - problem.mean) * problem.factor / problem.norms).T
        rounding = ROUNDINGS * np.linalg.norm(problem.noise / problem.norms)
        outside = column_norms(unfitted(scaled, basis))
        keeps &= outside <= SAME_VALUE * column_norms(scaled) + rounding
    return keeps
