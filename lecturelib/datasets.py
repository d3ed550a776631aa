"""The lectures' test functions and the nuclear binding energies."""

from typing import Any

import numpy as np
import pandas as pd
import periodictable

from lecturelib.inputs import Array, as_numbers

MEV_PER_DALTON = 931.49410372  # CODATA 2022


def binding_energies() -> pd.DataFrame:
    """Return the 2,877 nuclides with A ≥ 16: `element`, `Z`, `N`, `A` and `B`, in MeV.

    B = (Z m_H + N m_n − M)c² is the total binding energy. The atomic masses M, some of them
    estimates, are those of the 2020 Atomic Mass Evaluation (AME2020: Wang et al., Chinese
    Physics C 45, 030003), as shipped in the `periodictable` package.

    >>> binding_energies().query("element == 'Fe' and A == 56").round(2).to_numpy().tolist()
    [['Fe', 26, 30, 56, 492.26]]
    """
    hydrogen, neutron = periodictable.elements[1][1].mass, periodictable.constants.neutron_mass
    rows = []
    for element in periodictable.elements:
        for nuclide in element:
            Z, A = element.number, nuclide.isotope
            mass_defect = Z * hydrogen + (A - Z) * neutron - nuclide.mass
            if A >= 16:
                rows.append((element.symbol, Z, A - Z, A, mass_defect * MEV_PER_DALTON))
    return pd.DataFrame(rows, columns=["element", "Z", "N", "A", "B"])


def two_bumps(x: Any) -> Array:
    """Return f(x) = exp(−x²) + 1.5 exp(−(x − 2)²)."""
    points = as_numbers(x, "x")
    return np.exp(-(points**2)) + 1.5 * np.exp(-((points - 2) ** 2))


def runge(x: Any) -> Array:
    """Return Runge's function 1/(1 + 25x²), which polynomials fit badly near x = ±1."""
    return 1 / (1 + 25 * as_numbers(x, "x") ** 2)


def franke(x: Any, y: Any) -> Array:
    """Return Franke's surface, two peaks and a dip on the unit square; x and y broadcast."""
    u, v = 9 * as_numbers(x, "x"), 9 * as_numbers(y, "y")
    return (
        0.75 * np.exp(-((u - 2) ** 2 + (v - 2) ** 2) / 4)
        + 0.75 * np.exp(-((u + 1) ** 2) / 49 - (v + 1) / 10)
        + 0.5 * np.exp(-((u - 7) ** 2 + (v - 3) ** 2) / 4)
        - 0.2 * np.exp(-((u - 4) ** 2) - (v - 7) ** 2)
    )
