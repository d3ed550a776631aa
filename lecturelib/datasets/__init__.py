"""The course's data. Everything loads offline, and each docstring gives its source."""

from lecturelib.datasets.functions import franke, runge, two_bumps
from lecturelib.datasets.images import mri_slice, terrain
from lecturelib.datasets.measurements import (
    anscombe_quartet,
    hubble_galaxies,
    mauna_loa_co2,
    neutron_lifetimes,
)
from lecturelib.datasets.nuclei import binding_energies
from lecturelib.datasets.spectra import glucose_fermenter, glucose_standards
from lecturelib.datasets.variants import (
    deblurring_variant,
    spectra_variant,
    student_seed,
    terrain_variant,
)

__all__ = [
    "anscombe_quartet",
    "binding_energies",
    "deblurring_variant",
    "franke",
    "glucose_fermenter",
    "glucose_standards",
    "hubble_galaxies",
    "mauna_loa_co2",
    "mri_slice",
    "neutron_lifetimes",
    "runge",
    "spectra_variant",
    "student_seed",
    "terrain",
    "terrain_variant",
    "two_bumps",
]
