"""Problems for lecture 03: the SVD and the pseudoinverse."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from tools.papers.problem import Variant, distinct, pick, problem, table


@problem(minutes=4)
def picard_plot(rng: Generator) -> Variant | None:
    """Where should the SVD stop?"""
    j, keep = np.arange(1, 13), pick(rng, 3, 8)
    noise, fall = pick(rng, 0.02, 0.09, 0.01), pick(rng, 4.5, 5.5, 0.5)
    data = noise * np.hypot(1, 2.8 * fall ** (keep - j))
    singular = pick(rng, 2, 9) * pick(rng, 1.4, 2.4, 0.2) ** (1 - j)

    def picture(ax: Axes) -> None:
        """Twelve singular values and the data along each direction, on a logarithmic axis."""
        ax.plot(j, data, "ko", label=r"rms of $u_j^\top y$")
        ax.plot(j, singular, "kx:", label=r"$\sigma_j$")
        ax.set(xlabel="$j$", xticks=j, yscale="log")
        ax.legend()

    return Variant(
        text=r"""An instrument has twelve singular values $\sigma_j$. The dots show the rms of
        $u_j^\top y$ over many recordings, whose noise is independent and of one unknown size.
        How many directions should a truncated SVD keep, to come closest to the true $\theta$?""",
        picture=picture,
        answer=keep,
        working=rf"""The dots level off at the noise, $\sigma_\varepsilon \approx {noise}$. A
        direction is worth keeping while its dot is above
        $\sqrt2\,\sigma_\varepsilon = {2**0.5 * noise:.2g}$. Dot {keep} is at
        {data[keep - 1]:.2g}, and dot {keep + 1} at {data[keep]:.2g}. The singular values, which
        start at {singular[0]:g}, divide signal and noise alike, and so do not decide.""",
        mistakes={
            "Compare the data with the noise, and not the singular values with the noise.": (
                np.sum(singular > noise)
            ),
            "That dot is barely above the floor, and holds more noise than signal.": (keep + 1),
        },
    )


@problem(minutes=5)
def apply_a_cutoff(rng: Generator) -> Variant | None:
    """A pseudoinverse with a cutoff."""
    singular = np.array(
        [pick(rng, 40, 80, 10), pick(rng, 4, 9), pick(rng, 0.1, 0.3, 0.1), pick(rng, 1, 5) / 1000]
    )
    data = np.array([pick(rng, 100, 300, 20), pick(rng, 10, 40), *pick(rng, 1, 4, size=2)])
    cutoff = pick(rng, 0.01, 0.04, 0.01)
    along = data / singular
    rows = {"$j$": range(1, 5), r"$\sigma_j$": singular, r"$u_j^\top y$": data}
    return Variant(
        text=rf"""A matrix $X$ with four columns has these singular values, and the targets have
        these components.
        {table(rows)}
        You compute $\hat\theta = X^+y$ with a cutoff of {cutoff}, which as in the lecture is
        relative to the largest singular value. What is the length of $\hat\theta$?""",
        answer=np.hypot(*along[:2]),
        working=rf"""A singular value counts as zero unless it exceeds
        ${cutoff} \times {singular[0]:g} = {cutoff * singular[0]:.3g}$, so two survive. The
        coordinates $u_j^\top y/\sigma_j$ are {along[0]:.4g} and {along[1]:.4g}, and zero for the
        rest. The $v_j$ are orthonormal, so add the squares and take the root.""",
        mistakes={
            r"Multiply the cutoff by $\sigma_1$: the third direction goes too.": (
                np.linalg.norm(along[:3])
            ),
            r"Divide by $\sigma_j$, not by $\sigma_j^2$.": np.hypot(*(along / singular)[:2]),
            "The directions are perpendicular, so their squares add.": along[:2].sum(),
        },
    )


@problem(minutes=6)
def which_filter(rng: Generator) -> Variant | None:
    """How flexible is this fit?"""
    singular = distinct(rng, 1, 12, 4)[::-1]
    which, percent = pick(rng, 1, 2), rng.choice([10, 20, 25, 75, 80, 90])
    odds = 100 / percent - 1
    lam = singular[which] ** 2 * odds
    factors = singular**2 / (singular**2 + lam)

    def picture(ax: Axes) -> None:
        """Four singular values, as bars whose heights are whole numbers."""
        ax.bar(range(1, 5), singular, color="0.5", width=0.5)
        ax.set(xlabel="$j$", ylabel=r"$\sigma_j$", xticks=range(1, 5), yticks=range(13))

    return Variant(
        text=rf"""The bars are all the singular values of $X$, and are whole numbers. A ridge fit
        keeps {percent}% of the least-squares coordinate along $v_{which + 1}$.
        How many effective degrees of freedom does that fit have?""",
        picture=picture,
        answer=factors.sum(),
        working=rf"""From ${singular[which]}^2/({singular[which]}^2 + \lambda) = {percent / 100}$,
        $\lambda = {lam:.4g}$. The singular values {", ".join(map(str, singular))} then have the
        filter factors {", ".join(f"{factor:.3f}" for factor in factors)}. Add them up.""",
        mistakes={
            r"A filter factor holds $\sigma_j^2$, not $\sigma_j$.": (
                np.sum(singular / (singular + singular[which] * odds))
            ),
            "Each direction has a factor of its own.": 4 * percent / 100,
            "That is the rank, which only least squares uses in full.": 4,
        },
    )
