"""Problems for lecture 12: couplings from snapshots."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator
from scipy.special import expit, logit

from tools.papers.problem import Variant, pick, problem, table


@problem(minutes=4)
def heat_bath(rng: Generator) -> Variant | None:
    """One draw of the heat bath."""
    bonds, spins = pick(rng, -1.2, 1.6, 0.2, size=4), rng.choice([-1, 1], 4)
    T, total = pick(rng, 1.5, 4, 0.5), bonds @ spins
    if not (bonds.all() and -3 < 2 * total / T < 1.5):
        return None
    return Variant(
        text=rf"""A magnet with the energy $E = -\sum_{{j<k}}K_{{jk}}s_js_k$ is in equilibrium at
        $T = {T}$. Spin 0 is bonded to four others, which are held as follows.
        {table({"$k$": range(1, 5), "$K_{0k}$": bonds, "$s_k$": spins})}
        What is the probability, in percent, that spin 0 is up?""",
        answer=100 * expit(2 * total / T),
        working=rf"""$\sum_k K_{{0k}}s_k = {total:.3g}$. Up and down differ in energy by twice that,
        so the score is $z = 2 \times ({total:.3g})/{T} = {2 * total / T:.4g}$, and the probability
        is $1/(1 + e^{{-z}})$.""",
        mistakes={
            "A flip changes the energy by twice the sum.": 100 * expit(total / T),
            "That is the probability of down. A positive bond favours parallel spins.": (
                100 * expit(-2 * total / T)
            ),
            "Divide the energy by the temperature.": 100 * expit(2 * total),
        },
    )


@problem(minutes=7)
def bond_from_counts(rng: Generator) -> Variant | None:
    """Read a bond from the snapshots."""
    T, percents = pick(rng, 3, 6, 0.5), np.array([pick(rng, 70, 95, 5), pick(rng, 20, 80, 5)])
    both, left_only = logit(percents / 100)
    slope = (both + left_only) / 2

    def picture(ax: Axes) -> None:
        """How often the middle spin is up, for each of the four settings of its neighbours."""
        ax.bar(range(4), [*percents, *(100 - percents[::-1])], color="0.5", width=0.5)
        ax.set_xticks(range(4), ["up, up", "up, down", "down, up", "down, down"])
        ax.set(xlabel="left neighbour, right neighbour", ylabel="middle spin up (%)")
        ax.set(yticks=range(0, 101, 10))
        ax.set_yticks(range(0, 101, 5), minor=True)
        ax.grid(which="minor", color="0.85", linewidth=0.6)

    return Variant(
        text=rf"""A magnet has the energy $E = -\sum_{{j<k}}K_{{jk}}s_js_k$.
        A spin is bonded only to its left and right neighbours, with different strengths.
        Very many snapshots at $T = {T}$ give these percentages, which are multiples of 5.
        What is its bond $K$ to the left neighbour?""",
        picture=picture,
        answer=T * slope / 2,
        working=rf"""The logit is $\theta_Ls_L + \theta_Rs_R$. The first two bars, {percents[0]}%
        and {percents[1]}%, give $\theta_L + \theta_R = {both:.3f}$ and
        $\theta_L - \theta_R = {left_only:.3f}$. So $\theta_L = {slope:.4f}$, and
        $K = T\theta_L/2$.""",
        mistakes={
            "That is the coefficient, $2K/T$.": slope,
            "The first bar alone gives the sum of both bonds.": T * both / 2,
            "That is the bond to the right.": T * (both - left_only) / 4,
        },
    )


@problem(minutes=6)
def real_or_phantom(rng: Generator) -> Variant | None:
    """How much of this bond is real?"""
    T, (left, right) = pick(rng, 1.5, 3, 0.5), pick(rng, 1, 2.4, 0.2, size=2)
    seen = pick(rng, 0.1, 1.8, 0.1)
    correlation = np.tanh(left / T) * np.tanh(right / T)
    phantom = T * np.arctanh(correlation)
    if abs(seen - phantom) < 0.25:
        return None
    return Variant(
        text=rf"""A magnet has the energy $E = -\sum_{{j<k}}K_{{jk}}s_js_k$.
        At $T = {T}$, pseudolikelihood on very many snapshots finds a bond of {seen}
        between the spins A and B. You then learn of a hidden spin, which has a bond of {left} to
        A, a bond of {right} to B, and no others. Its phantom bond adds to the direct one.
        What is the direct bond between A and B?""",
        answer=seen - phantom,
        working=rf"""By itself, the path through the hidden spin makes the correlation
        $\tanh({left}/{T})\tanh({right}/{T}) = {correlation:.4f}$. A single bond that did so would
        be $K' = T\operatorname{{artanh}}({correlation:.4f}) = {phantom:.4f}$.
        Subtract that from {seen}.""",
        mistakes={
            "You subtracted the correlation. Turn it into a bond first.": seen - correlation,
            "Correlations multiply along a path, and bonds do not.": seen - left * right,
            "The phantom is part of what was found, so subtract it.": seen + phantom,
        },
    )
