"""Problems for lecture 04: Ising couplings."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from tools.papers.problem import Variant, pick, problem, table


@problem(minutes=6)
def flip_a_spin(rng: Generator) -> Variant | None:
    """What does one flip cost?"""
    J, spins = pick(rng, -3, 3, size=(4, 4)), rng.choice([-1, 1], 4)
    j = pick(rng, 0, 3)
    others = np.arange(4) != j
    sums = (J + J.T)[j, others]
    share = spins[j] * (sums @ spins[others])
    rows = {"$J_{jk}$": [f"$k = {k}$" for k in range(4)]} | {f"$j = {k}$": J[k] for k in range(4)}
    return Variant(
        text=rf"""A fit gives the energy $E = \sum_j\sum_k J_{{jk}}s_js_k$, with these couplings.
        {table(rows)}
        The spins are $(s_0, s_1, s_2, s_3) = ({", ".join(map(str, spins))})$, and then spin {j}
        is reversed. What is the new energy minus the old?""",
        answer=-2 * share,
        working=rf"""Only the pair sums $J_{{jk}} + J_{{kj}}$ matter, since $s_j^2 = 1$. Those of
        spin {j} with the other three are ${", ".join(map(str, sums))}$. Times $s_js_k$, they add
        ${share}$ to the old energy. The flip reverses that, so $E$ changes by $-2$ times it.""",
        mistakes={
            "Each pair appears twice, in a row and in a column.": (
                -2 * spins[j] * (J[j, others] @ spins[others])
            ),
            "The terms change sign, and do not just vanish.": -share,
            "The diagonal term holds $s_j^2$, which does not change.": -2 * (share + J[j, j]),
            "That is old minus new. This energy has no minus sign in front.": 2 * share,
        },
    )


@problem(minutes=4)
def count_the_spins(rng: Generator) -> Variant | None:
    """How many spins are in the box?"""
    spins = pick(rng, 10, 24)
    pairs = spins * (spins - 1) // 2
    states = np.rint(1 + pairs * pick(rng, 0.5, 0.9, 0.05) * np.arange(1, 5) / 4).astype(int)
    scores = (states - 1) / pairs

    def picture(ax: Axes) -> None:
        """The mean test score at four numbers of training states. It rises in a straight line."""
        ax.plot(states, scores, "ko-")
        ax.set(xlabel="training states, $n$", ylabel="mean test $R^2$", xticks=[0, *states])
        ax.set(yticks=np.arange(11) / 10)
        ax.set_yticks(np.arange(41) / 40, minor=True)
        ax.grid(which="minor", color="0.85", linewidth=0.6)

    return Variant(
        text="""Any pair of the spins in a box may interact. The exact energies of $n$ random
        states are fitted by least squares of least norm, with an intercept and one column for each
        pair. The picture shows the score on new states, averaged over many training sets.
        How many spins does the box hold?""",
        picture=picture,
        answer=spins,
        working=rf"""The score is about $n - 1$ over the number of pairs. At $n = {states[-1]}$ it
        is {scores[-1]:.2f}, so there are about {pairs} pairs. Solve $L(L - 1)/2 = {pairs}$.""",
        mistakes={
            "That is the number of pairs.": pairs,
            "There are $L(L - 1)/2$ distinct pairs, not $L^2$.": round(pairs**0.5),
        },
    )


@problem(minutes=8)
def two_readings_three_bonds(rng: Generator) -> Variant | None:
    """Two readings for three bonds."""
    states, energies = rng.choice([-1, 1], (3, 4)), pick(rng, -9, 9, size=2)
    products = states[:, :-1] * states[:, 1:]
    if abs(np.linalg.det(products)) < 1:
        return None
    Z, new = products[:2], products[2]
    weights = np.linalg.solve(Z @ Z.T, energies)
    bonds = weights @ Z
    rows = {"state": ["$s_0$", "$s_1$", "$s_2$", "$s_3$", "$E$"]}
    rows |= {"A": [*states[0], energies[0]], "B": [*states[1], energies[1]], "C": [*states[2], "?"]}
    return Variant(
        text=rf"""Four spins in a row have the energy $E = b_1s_0s_1 + b_2s_1s_2 + b_3s_2s_3$,
        with no intercept. You measure the states A and B exactly.
        {table(rows)}
        What energy does the least-norm fit predict for the state C?""",
        answer=new @ bonds,
        working=rf"""The rows of products are $z_A = {tuple(Z[0].tolist())}$ and
        $z_B = {tuple(Z[1].tolist())}$. The least-norm fit lies in their span,
        $\hat b = \alpha z_A + \beta z_B$. Fitting both energies needs $\alpha = {weights[0]:.4g}$
        and $\beta = {weights[1]:.4g}$. Take the scalar product of $\hat b$ with
        $z_C = {tuple(new.tolist())}$.""",
        mistakes={
            "The two rows are not perpendicular, so their shadows cannot just be added.": (
                new @ (energies @ Z) / 3
            ),
            r"$Z^\top y$ does not fit the readings. Solve for the weight of each row.": (
                new @ (energies @ Z)
            ),
        },
    )
