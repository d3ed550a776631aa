"""Tables of animals and people, for the lecture on checking a model."""

from pathlib import Path

import pandas as pd

FOLDER = Path(__file__).parent


def brains() -> pd.DataFrame:
    """Return 28 animals: `species`, the masses `body_kg` and `brain_g`, and their `group`.

    Source: Rousseeuw and Leroy, Robust Regression and Outlier Detection (1987), p. 57. The groups
    are ours.

    >>> brains().group.value_counts().to_dict()
    {'mammal': 25, 'dinosaur': 3}
    """
    return pd.read_csv(FOLDER / "brains.csv")


def food_budgets() -> pd.DataFrame:
    """Return 235 Belgian households' `income` and spending on `food`, in francs a year.

    Source: E. Engel (1857), as in Koenker and Bassett, Econometrica 50, 43 (1982). Licence:
    public domain.

    >>> food_budgets().shape
    (235, 2)
    """
    return pd.read_csv(FOLDER / "engel.csv")


def galton_heights() -> pd.DataFrame:
    """Return 934 grown children: `family`, `father`, `mother`, `child_number`, `sex` and `height`.

    Heights are in inches. `child_number` is the place in Galton's list, not the order of birth.
    Source: F. Galton's notebook (1886), transcribed by B. Shipley, and described by J. Hanley,
    The American Statistician 58, 237 (2004).

    >>> galton_heights().family.nunique()
    205
    """
    return pd.read_csv(FOLDER / "galton_heights.csv")
