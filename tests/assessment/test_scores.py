import numpy as np
import pandas as pd
import pytest

import lecturelib as ll


def test_a_column_is_not_broadcast_against_a_row():
    assert ll.mse([[1], [2], [3]], [1, 2, 3]) == 0
    assert ll.r2([1, 2, 3], [[1], [2], [3]]) == 1


def test_small_integers_do_not_wrap_round():
    assert ll.mse(np.uint8([0, 0]), np.uint8([200, 0])) == 20_000


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-200, 0), (1e200, 0), (1, 1e12)])
def test_r2_ignores_units_and_offsets(unit, offset):
    y, predicted = unit * np.array([[0, 2, 4], [0, 2, 2]]) + offset
    assert ll.r2(y, predicted) == pytest.approx(0.5)


def test_r2_of_a_constant():
    assert ll.r2([0.1] * 3, [0.1] * 3) == ll.r2([0.3, 0.1 + 0.2], [0.3, 0.3]) == 1
    assert ll.r2([0.1] * 3, [0.1, 0.1, 0.2]) == 0


@pytest.mark.parametrize("score", [ll.mse, ll.r2])
@pytest.mark.parametrize(
    ("predicted", "message"),
    [([1], "predicted has 1"), ([1, np.nan], "missing"), (pd.Series([2, 1], [1, 0]), "labelled")],
)
def test_rows_must_belong_together(score, predicted, message):
    with pytest.raises(ValueError, match=message):
        score(pd.Series([1, 2]), predicted)
