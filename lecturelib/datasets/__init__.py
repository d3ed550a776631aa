"""The course's data. Everything loads offline, and each docstring gives its source."""

from lecturelib.datasets.functions import franke, runge, two_bumps
from lecturelib.datasets.images import mri_slice, terrain
from lecturelib.datasets.measurements import (
    anscombe_quartet,
    black_holes,
    global_temperatures,
    hubble_galaxies,
    mauna_loa_co2,
    muon_decays,
    muon_pairs,
    neutron_lifetimes,
)
from lecturelib.datasets.nuclei import binding_energies
from lecturelib.datasets.spectra import glucose_fermenter, glucose_standards
from lecturelib.datasets.surveys import brains, food_budgets, galton_heights
from lecturelib.datasets.variants import (
    deblurring_variant,
    spectra_variant,
    student_seed,
    terrain_variant,
)

__all__ = [
    "anscombe_quartet",
    "binding_energies",
    "black_holes",
    "brains",
    "deblurring_variant",
    "food_budgets",
    "franke",
    "galton_heights",
    "global_temperatures",
    "glucose_fermenter",
    "glucose_standards",
    "hubble_galaxies",
    "mauna_loa_co2",
    "mri_slice",
    "muon_decays",
    "muon_pairs",
    "neutron_lifetimes",
    "runge",
    "spectra_variant",
    "student_seed",
    "terrain",
    "terrain_variant",
    "two_bumps",
]
