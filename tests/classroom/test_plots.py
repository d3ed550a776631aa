import matplotlib.pyplot as plt
import numpy as np

from lecturelib.classroom import draw_cost_contours, draw_couplings, draw_path


def test_contours_put_the_first_parameter_across():
    _, ax = plt.subplots()
    draw_cost_contours(ax, lambda theta: np.sum((theta - [1, -2]) ** 2), (-4, 4), (-4, 4))
    innermost = ax.collections[0].get_paths()[0].vertices
    np.testing.assert_allclose(innermost.mean(axis=0), [1, -2], atol=0.05)


def test_a_zero_coupling_is_the_middle_colour():
    _, ax = plt.subplots()
    assert draw_couplings(ax, -np.eye(3), limit=0.5).norm(0) == 0.5


def test_names_appear_as_typed():
    figure, ax = plt.subplots()
    draw_path(ax, [1, 2], np.eye(2), names=[r"$\cost$", "_id"])
    texts = ax.legend().get_texts()
    figure.canvas.draw()  # raises if the first name is read as mathematics
    assert [text.get_text().strip("\u200b") for text in texts] == [r"\$\cost\$", "_id"]
