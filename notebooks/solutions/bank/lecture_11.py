"""Problems for lecture 11: judging a classifier."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from tools.papers.problem import Variant, distinct, pick, problem, table


@problem(minutes=5)
def cost_of_the_rule(rng: Generator) -> Variant | None:
    """What do the mistakes cost?"""
    dear = pick(rng, 2, 7)
    cracked, sound = distinct(rng, 1, 19, 7) / 20, distinct(rng, 1, 15, 9) / 20
    threshold = 1 / (1 + dear)
    if np.abs(np.append(cracked, sound) - threshold).min() < 0.015:
        return None

    def mistakes_at(t: float) -> np.ndarray:
        return np.array([np.sum(sound >= t), np.sum(cracked < t)])

    def picture(ax: Axes) -> None:
        """The probabilities given to seven cracked welds and nine sound ones."""
        ax.plot(cracked, np.ones(7), "ko")
        ax.plot(sound, np.zeros(9), "ks")
        ax.set(xlabel="held-out probability of a crack", xticks=np.arange(11) / 10, ylim=(-1, 2))
        ax.set_yticks([0, 1], ["is sound", "is cracked"])
        ax.set_xticks(np.arange(21) / 20, minor=True)
        ax.grid(which="minor", color="0.85", linewidth=0.6)

    alarms, misses = mistakes_at(threshold)
    return Variant(
        text=f"""A model gives each weld a probability of being cracked. A false alarm costs 1, and
        a missed crack costs {dear}. You trust the probabilities, and fix the threshold of least
        expected cost before you see these sixteen welds. What do its mistakes on them cost?""",
        picture=picture,
        answer=alarms + dear * misses,
        working=rf"""The threshold is $1/(1 + {dear}) = {threshold:.3f}$. Sound welds above it are
        false alarms, and cracked ones below it are misses. (The lowest cracked one is at
        {cracked[0]}.) The cost is
        ${alarms} + {dear} \times {misses}$.""",
        mistakes={
            "A threshold of one half suits only equal costs.": mistakes_at(0.5) @ [1, dear],
            "Dear misses call for a low threshold, not a high one.": (
                mistakes_at(1 - threshold) @ [1, dear]
            ),
        },
    )


@problem(minutes=7)
def where_to_screen(rng: Generator) -> Variant | None:
    """Where is this test worth using?"""
    caught, missed = pick(rng, 50, 90), pick(rng, 15, 40)
    alarms, cleared, percent = pick(rng, 8, 30), pick(rng, 170, 400), pick(rng, 30, 70, 10)
    recall, rate = caught / (caught + missed), alarms / (alarms + cleared)

    def prevalence(recall: float, rate: float) -> float:
        return 100 * percent * rate / (percent * rate + (100 - percent) * recall)

    rows = {"": ["called healthy", "called ill"], "is healthy": [cleared, alarms]}
    return Variant(
        text=f"""A test was tried in a clinic, with this result.
        {table(rows | {"is ill": [missed, caught]})}
        Elsewhere it will keep its recall and its false-positive rate. It is worth using only where
        at least {percent}% of its alarms are real. What is the lowest prevalence, in percent, at
        which that holds?""",
        answer=prevalence(recall, rate),
        working=rf"""The recall is {recall:.4f}, and the false-positive rate is {rate:.4f}. At the
        prevalence $q$, real and false alarms are in the ratio ${recall:.4f}\,q$ to
        ${rate:.4f}\,(1 - q)$. Set that equal to ${percent}/{100 - percent}$, and solve for $q$.""",
        mistakes={
            "The false-positive rate is a share of the healthy, not of the alarms.": (
                prevalence(recall, alarms / (alarms + caught))
            ),
            "The test does not catch everyone who is ill.": prevalence(1, rate),
        },
    )


@problem(minutes=5)
def best_corner(rng: Generator) -> Variant | None:
    """The cheapest corner of an ROC curve."""
    ill, healthy, dear = pick(rng, 20, 60, 10), pick(rng, 100, 400, 50), pick(rng, 2, 8)
    across = np.array([0, 0, *distinct(rng, 1, 7, 3), 10])
    up = np.array([0, *distinct(rng, 2, 9, 4), 10])
    alarms, misses = healthy * across // 10, ill * (10 - up) // 10
    costs = alarms + dear * misses
    if not 2 <= costs.argmin() <= 4:
        return None

    def picture(ax: Axes) -> None:
        """An ROC curve through six marked points, all on a grid of tenths."""
        ax.plot(across / 10, up / 10, "ko-")
        ax.set(xlabel="false-positive rate", ylabel="recall")
        ax.set(xticks=np.arange(11) / 10, yticks=np.arange(11) / 10)

    return Variant(
        text=f"""This ROC curve comes from {ill} ill people and {healthy} healthy ones. Each dot is
        a threshold that you may choose, and lies on the grid. A false alarm costs 1, and a miss
        costs {dear}. What is the least total cost for these people?""",
        picture=picture,
        answer=costs.min(),
        working=f"""From the bottom left, the dots have {", ".join(map(str, alarms))} false alarms
        and {", ".join(map(str, misses))} misses. So they cost {", ".join(map(str, costs))}.""",
        mistakes={
            "That dot makes the fewest mistakes, but misses cost more.": (
                costs[np.argmin(alarms + misses)]
            ),
            "The two rates are shares of groups of different sizes. Turn them into counts.": (
                costs[np.argmin(across + dear * (10 - up))]
            ),
        },
    )
