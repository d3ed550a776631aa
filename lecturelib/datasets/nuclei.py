"""The binding energies of atomic nuclei."""

import pandas as pd
import periodictable

MEV_PER_DALTON = 931.49410372  # CODATA 2022
LIGHTEST = 16  # lighter nuclei are too small to be like a liquid drop


def binding_energies() -> pd.DataFrame:
    """Return the 2,877 nuclides with A ≥ 16: `element`, `Z`, `N`, `A` and `B`, in MeV.

    B = (Z m_H + N m_n − M)c² is the total binding energy. The atomic masses M, some of them
    estimates, are those of the 2020 Atomic Mass Evaluation (AME2020: Wang et al., Chinese
    Physics C 45, 030003), as shipped in the `periodictable` package.

    >>> binding_energies().query("element == 'Fe' and A == 56").round(2).to_numpy().tolist()
    [['Fe', 26, 30, 56, 492.26]]
    """
    hydrogen = periodictable.elements[1][1].mass  # of ¹H
    neutron = periodictable.constants.neutron_mass
    rows = []
    for element in periodictable.elements:
        for nuclide in element:
            Z, A = element.number, nuclide.isotope
            mass_defect = Z * hydrogen + (A - Z) * neutron - nuclide.mass
            if A >= LIGHTEST:
                rows.append((element.symbol, Z, A - Z, A, mass_defect * MEV_PER_DALTON))
    return pd.DataFrame(rows, columns=["element", "Z", "N", "A", "B"])
