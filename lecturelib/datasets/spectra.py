"""Infrared spectra of sugar solutions and of a fermenter, taken from the `chemotools` package."""

from pathlib import Path

import pandas as pd


def glucose_standards() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the spectra of 21 mixtures made in the laboratory, and their `glucose` in g/L.

    The spectra's columns are 1,047 wavenumbers, from 428 to 1,833 cm⁻¹.
    Source: Cabaneros Lopez et al. Licence: glucose_LICENSE.txt (MIT).

    >>> [table.shape for table in glucose_standards()]
    [(21, 1047), (21, 1)]
    """
    return _read("glucose_standards.csv.gz", assays=1)


def glucose_fermenter() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return 34 spectra taken during a fermentation, and the assays of samples drawn from it.

    The assays, by liquid chromatography, have `hours`, and `glucose`, `xylose` and `ethanol` in
    g/L. The source has 1,629 spectra with no times, of which the last three are blank. We take the
    other 1,626 to be evenly spaced from the first assay to the last, and keep the nearest to each
    assay. So the pairing is approximate, which matters most while the glucose is falling fast.
    Source: Cabaneros Lopez et al. Licence: glucose_LICENSE.txt (MIT).

    >>> [table.shape for table in glucose_fermenter()]
    [(34, 1047), (34, 4)]
    """
    return _read("glucose_fermenter.csv.gz", assays=4)


def _read(name: str, assays: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    table = pd.read_csv(Path(__file__).with_name(name))
    return table.iloc[:, assays:].rename(columns=int), table.iloc[:, :assays]
