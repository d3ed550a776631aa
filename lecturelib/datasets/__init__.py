"""The course's data. Everything loads offline, and each docstring gives its source."""

from lecturelib.datasets.functions import franke, runge, two_bumps
from lecturelib.datasets.measurements import (
    anscombe_quartet,
    hubble_galaxies,
    mauna_loa_co2,
    neutron_lifetimes,
)
from lecturelib.datasets.nuclei import binding_energies

__all__ = [
    "anscombe_quartet",
    "binding_energies",
    "franke",
    "hubble_galaxies",
    "mauna_loa_co2",
    "neutron_lifetimes",
    "runge",
    "two_bumps",
]
