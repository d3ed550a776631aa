import numpy as np
import pytest
from statsmodels.datasets import co2

from lecturelib import datasets


def test_bottles_give_the_particle_data_groups_average():
    bottles = datasets.neutron_lifetimes().query("method == 'bottle'")
    weights = bottles.sigma_s**-2
    mean = np.average(bottles.lifetime_s, weights=weights)
    scale = np.sqrt(weights @ (bottles.lifetime_s - mean) ** 2 / 7)
    assert (mean, scale / np.sqrt(weights.sum())) == pytest.approx((878.3, 0.4), abs=0.05)


def test_galaxies_give_hubbles_own_solution():
    galaxies = datasets.hubble_galaxies()
    ra, dec = np.radians(galaxies.ra_deg), np.radians(galaxies.dec_deg)
    X = np.c_[galaxies.r_Mpc, np.cos(dec) * np.cos(ra), np.cos(dec) * np.sin(ra), np.sin(dec)]
    assert np.linalg.lstsq(X, galaxies.v_kms)[0][0] == pytest.approx(465, abs=0.5)


@pytest.mark.parametrize("name", ["I", "II", "III", "IV"])
def test_quartet_has_anscombes_statistics(name):
    table = datasets.anscombe_quartet().query("set == @name")
    assert (len(table), table.x.mean(), table.x.var()) == pytest.approx((11, 9, 11))
    line, (cost,), *_ = np.polyfit(table.x, table.y, 1, full=True)
    assert line == pytest.approx([0.5, 3], abs=0.003)
    assert cost == pytest.approx(13.75, abs=0.03)


def test_co2_is_the_monthly_mean_of_the_weekly_series():
    weekly = co2.load_pandas().data.co2.dropna()
    expected = weekly.groupby([weekly.index.year, weekly.index.month]).mean()
    monthly = datasets.mauna_loa_co2().set_index(["year", "month"]).co2_ppm
    assert monthly.index.tolist() == expected.index.tolist() and len(monthly) == 521
    np.testing.assert_allclose(monthly, expected, rtol=0, atol=5e-5)
