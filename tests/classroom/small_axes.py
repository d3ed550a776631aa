import matplotlib.pyplot as plt


def small_axes(**options):
    """Return a figure and its axes, with few ticks and no layout engine, since those are slow."""
    figure, ax = plt.subplots(figsize=(2, 1.5), layout="none", subplot_kw=options)
    ax.locator_params(nbins=1)
    return figure, ax
