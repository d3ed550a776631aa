"""Published measurements, for the lectures on error bars, Gaussian processes and curves."""

from pathlib import Path

import pandas as pd

FOLDER = Path(__file__).parent


def neutron_lifetimes() -> pd.DataFrame:
    """Return nine measurements: `experiment`, `method`, and `lifetime_s` ± `sigma_s` in seconds.

    They are the eight "bottle" results in the Particle Data Group's average, and one "beam"
    result. Where the upper and lower error bars differ, `sigma_s` is their mean.
    Source: Particle Data Group, Review of Particle Physics, 2026 edition. Licence: CC BY 4.0.

    >>> neutron_lifetimes().method.value_counts().to_dict()
    {'bottle': 8, 'beam': 1}
    """
    return pd.read_csv(FOLDER / "neutron_lifetime.csv")


def hubble_galaxies() -> pd.DataFrame:
    """Return 24 galaxies: `object`, distance `r_Mpc`, velocity `v_kms`, `ra_deg` and `dec_deg`.

    The distances, in megaparsecs, are Hubble's own and far too small. Velocities are in km/s,
    positive away from us. Right ascension and declination are modern (J2000), in degrees.
    Source: E. Hubble, Proceedings of the National Academy of Sciences 15, 168 (1929), table 1.
    Licence: public domain in the United States.

    >>> hubble_galaxies().shape
    (24, 5)
    """
    return pd.read_csv(FOLDER / "hubble1929.csv")


def anscombe_quartet() -> pd.DataFrame:
    """Return four invented sets of 11 points with the same fitted line: `set`, `x` and `y`.

    Source: F. J. Anscombe, "Graphs in statistical analysis", The American Statistician 27, 17
    (1973). The paper states no licence; its numbers are widely reprinted, as in R's `anscombe`.

    >>> anscombe_quartet().groupby("set").y.mean().round(2).to_dict()
    {'I': 7.5, 'II': 7.5, 'III': 7.5, 'IV': 7.5}
    """
    return pd.read_csv(FOLDER / "anscombe.csv")


def mauna_loa_co2() -> pd.DataFrame:
    """Return 521 monthly means of CO₂ in the air at Mauna Loa: `year`, `month` and `co2_ppm`.

    They run from March 1958 to December 2001, with five months missing. Each is the mean of
    that month's values in the weekly series that statsmodels ships, in parts per million.
    Source: C. D. Keeling and T. P. Whorf (2004), in Trends: A Compendium of Data on Global
    Change, Carbon Dioxide Information Analysis Center, Oak Ridge. Licence: public domain.

    >>> mauna_loa_co2().iloc[0].tolist()
    [1958.0, 3.0, 316.1]
    """
    return pd.read_csv(FOLDER / "mauna_loa_co2.csv")


def global_temperatures() -> pd.DataFrame:
    """Return the Earth's surface temperature from 1880 to 2023: `year`, `month` and `anomaly`.

    The anomaly is in °C above that month's mean from 1951 to 1980. NASA revises past values.
    Source: NASA GISS Surface Temperature Analysis, version 4. Licence: a work of the United
    States government.

    >>> global_temperatures().shape
    (1728, 3)
    """
    return pd.read_csv(FOLDER / "gistemp_monthly.csv")


def black_holes() -> pd.DataFrame:
    """Return 72 galaxies: their black holes' `mass`, and the spread `sigma` of their stars' speeds.

    Masses are in suns, and speeds in km/s. `mass_low`, `mass_high`, `sigma_low` and `sigma_high`
    are 68% limits. `galaxy`, `type` and `method` say which galaxy, and how the mass was found.
    Source: McConnell and Ma, The Astrophysical Journal 764, 184 (2013). These are 72 of the 78
    rows of the authors' later table, and may differ from the paper's 72.

    >>> len(black_holes())
    72
    """
    return pd.read_csv(FOLDER / "black_holes.csv")


def muon_decays() -> pd.DataFrame:
    """Return 9,751 cosmic muons stopped in a scintillator: the `day`, and the time `decay_ns`.

    Times are multiples of 20 ns, so put the edges of bins between them.
    Source: Stephen Sekula, Southern Methodist University (2020). Licence: muon_LICENSE.txt (MIT).

    >>> len(muon_decays())
    9751
    """
    return pd.read_csv(FOLDER / "muon_decays.csv")


def muon_pairs() -> pd.DataFrame:
    """Return the `mass_GeV` of 4,106 pairs of muons, from 3.5 to 3.9 GeV, around the ψ(2S).

    Source: CMS Open Data Education. Licence: CC BY 4.0.

    >>> len(muon_pairs())
    4106
    """
    return pd.read_csv(FOLDER / "cms_psi2s.csv")
