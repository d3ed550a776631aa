import matplotlib as mpl
import matplotlib.pyplot as plt
import pytest

from lecturelib.classroom import sliders, use_style


@pytest.fixture(autouse=True)
def course_style_without_a_screen():
    mpl.use("agg")
    with mpl.rc_context():
        use_style()
        yield
    plt.close("all")
    while sliders.live:
        sliders.live.popitem()[1].close()
