"""Show a picture that needs no kernel, with a text alternative."""

import base64
import html
import io
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image


def show_figure(figure: Figure, description: str) -> None:
    """Show a finished figure, in place of `plt.show()`. `description` says what it shows."""
    if not isinstance(description, str) or not description.strip():
        raise ValueError("Say in a sentence what the figure shows, for readers who cannot see it.")
    plt.close(figure)  # or the notebook would show it a second time
    FigureCanvasAgg(figure)
    # As in plt.show(), nothing is cut off. A layout engine sees to that at less cost.
    crop = None if figure.get_layout_engine() else "tight"
    figure.savefig(file := io.BytesIO(), format="tiff", dpi="figure", bbox_inches=crop)
    show_still(on_white(Image.open(file).convert("RGBA")), description)


def show_still(picture: Image.Image, description: str, around: str = "{}", note: str = "") -> None:
    """Display `picture` as HTML, which takes the place of "{}" in `around`, and as a PNG.

    Only HTML carries a text alternative into JupyterLab, and GitHub shows only the PNG.
    """
    description = " ".join(description.split())
    # A palette halves the saved notebook. This method keeps colour scales true, and white white.
    picture = picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    webp = encode(picture, "webp", lossless=True, method=1, quality=20)
    image = (
        f'<img src="data:image/webp;base64,{webp}" alt="{html.escape(description)}" '
        'style="max-width: 100%; height: auto">'
    )
    bundle = {
        "text/html": around.replace("{}", image, 1),
        "image/png": encode(picture, "png"),
        "text/plain": f"<Figure{note}: {description}>",
    }
    display(bundle, metadata={"image/png": {"alt": description}}, raw=True)


def on_white(picture: Image.Image) -> Image.Image:
    """Return a copy without transparency, so that black lettering shows in a dark theme too."""
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def encode(picture: Image.Image, kind: str, **options: Any) -> str:
    """Return the file of `picture` in base 64. `kind` and `options` go to Pillow."""
    picture.save(file := io.BytesIO(), kind, **options)
    return base64.b64encode(file.getvalue()).decode()
