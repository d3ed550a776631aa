"""A student's name picks their data, however it is typed."""

import hashlib
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecturelib import datasets
from lecturelib.datasets import student_seed

SPELLINGS = [
    ["Emmy Noether", "emmy  noether ", "EMMY\tNOETHER", "EmmyNoether", "Emmy\xa0Noether\u200b"],
    ["Schrödinger", "Schro\u0308dinger", "SCHRÖDINGER"],
    ["Gauß", "GAUSS", "Ｇａｕｓｓ"],
    ["d'Alembert", "D’Alembert"],
    ["Işık İnce", "IŞIK İNCE", "ışık ince"],
    [12345, "12345", " 12 345", "012345", "１２３４５", "١٢٣٤٥", 12345.0, np.int64(12345)],
    [123450],
    ["राम"],
    ["रमा"],
]


def test_spellings_of_one_name_agree_and_different_names_do_not():
    seeds = [set(map(student_seed, spellings)) for spellings in SPELLINGS]
    assert [len(group) for group in seeds] == [1] * len(SPELLINGS)
    assert len(set.union(*seeds)) == len(SPELLINGS)


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(categories=["Lu", "Ll"], max_codepoint=0x52F), min_size=1))
def test_any_case_or_unicode_form_gives_the_same_seed(name):
    forms = [unicodedata.normalize(form, name) for form in ("NFC", "NFD", "NFKC", "NFKD")]
    assert len(set(map(student_seed, [*forms, name.upper(), name.lower(), " ".join(name)]))) == 1


def test_the_seed_is_a_fixed_hash_so_that_marking_can_repeat_it():
    assert student_seed("Emmy Noether") == int(hashlib.sha256(b"emmynoether").hexdigest()[:16], 16)


@pytest.mark.parametrize("student", ["", "  ", "...", None, ..., 1.5, float("nan"), ["Ada"]])
def test_what_is_no_name_is_refused(student):
    with pytest.raises(ValueError, match="a name in quotes or a whole number"):
        student_seed(student)


def test_survey_and_test_points_are_distinct_points_of_the_terrain():
    east, north, height = datasets.terrain()
    mine = datasets.terrain_variant(1)
    points, heights = map(np.concatenate, zip(mine.survey, mine.test, strict=True))
    assert len(mine.survey[0]) == 1000 and len(np.unique(points, axis=0)) == 6000
    rows, columns = np.searchsorted(north, points[:, 1]), np.searchsorted(east, points[:, 0])
    assert np.array_equal(heights, height[rows, columns])


def test_the_blur_is_the_rounded_weighted_mean_that_the_project_describes():
    widths, blurred, known = datasets.deblurring_variant(1)
    A, B = (np.exp(-(np.subtract.outer(*[np.arange(256)] * 2) ** 2) / (2 * w**2)) for w in widths)
    exact = A @ datasets.mri_slice() @ B.T / np.outer(A.sum(axis=1), B.sum(axis=1))
    assert np.array_equal(blurred, exact.round())
    assert known.mean() == 0.25


def test_the_pilot_samples_cover_the_run():
    held_out, pilot = datasets.spectra_variant(1)
    assert (held_out.sum(), pilot.sum()) == (6, 11)
    assert np.diff([-1, *np.flatnonzero(pilot), 34]).max() <= 6
