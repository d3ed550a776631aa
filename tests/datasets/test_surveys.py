import numpy as np
import pytest
from statsmodels.datasets import engel

from lecturelib import datasets


def test_brains_give_the_published_line():
    animals = datasets.brains()
    line = np.polyfit(np.log(animals.body_kg), np.log(animals.brain_g), 1)
    assert line == pytest.approx([0.4960, 2.5549], abs=1e-4)


def test_food_budgets_are_those_that_statsmodels_ships():
    np.testing.assert_allclose(datasets.food_budgets(), engel.load_pandas().data, atol=1e-4)
