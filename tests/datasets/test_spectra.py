"""The glucose spectra, against values in the source's files."""

from importlib.resources import files

import numpy as np
import pytest

from lecturelib.datasets import glucose_fermenter, glucose_standards


def test_first_entries_are_those_of_the_source():
    (standards, made), (fermenter, assays) = glucose_standards(), glucose_fermenter()
    assert standards.loc[0, [428, 429]].tolist() == pytest.approx([0.493506, -0.383721])
    assert fermenter.loc[0, [428, 429]].tolist() == pytest.approx([1.878788, 1.185065])
    assert made["glucose"][:2].tolist() == pytest.approx([1.664707074, 0])
    assert assays.iloc[-1].tolist() == pytest.approx([33.88333333, 4, 0.967684737, 22.65715158])


def test_both_sets_share_rising_wavenumbers_and_no_spectrum_is_blank():
    standards, fermenter = glucose_standards()[0], glucose_fermenter()[0]
    assert standards.columns.equals(fermenter.columns)
    assert set(np.diff(standards.columns)) == {1, 2}
    assert np.vstack([standards.loc[:, 950:1500], fermenter.loc[:, 950:1500]]).std(axis=1).min() > 0


def test_the_credit_and_licence_travel_with_the_data():
    text = (files("lecturelib.datasets") / "glucose_LICENSE.txt").read_text(encoding="utf-8")
    assert "Cabaneros Lopez" in text and "Permission is hereby granted" in text
