"""The course's data. Everything loads offline, and each docstring gives its source."""

from lecturelib.datasets.functions import franke, runge, two_bumps
from lecturelib.datasets.nuclei import binding_energies

__all__ = ["binding_energies", "franke", "runge", "two_bumps"]
