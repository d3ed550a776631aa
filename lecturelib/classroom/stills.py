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

from lecturelib.classroom.plots import rough_out_margins


def show_figure(figure: Figure, description: str) -> None:
    """Show a finished figure, in place of `plt.show()`. `description` says what it shows."""
    if not isinstance(description, str) or not description.strip():
        raise ValueError("Say in a sentence what the figure shows, for readers who cannot see it.")
    plt.close(figure)  # or the notebook would show it a second time
    FigureCanvasAgg(figure)
    # As in plt.show(), nothing is cut off. A layout engine sees to that at less cost.
    engine = figure.get_layout_engine()
    crop = None if engine else "tight"
    if engine:
        rough_out_margins(figure, engine)
    file = io.BytesIO()
    figure.savefig(file, format="tiff", dpi="figure", bbox_inches=crop)
    picture = on_white(Image.open(file).convert("RGBA"))
    description = " ".join(description.split())
    show_still(picture, description, f"<Figure: {description}>")


def show_still(
    picture: Image.Image, alt: str, text: str, around: tuple[str, str] = ("", "")
) -> None:
    """Display `picture` as HTML, between the two pieces `around` it, as a PNG, and as `text`.

    Only HTML carries a text alternative into JupyterLab, and GitHub shows only the PNG.
    """
    # A palette halves the saved notebook. This method keeps colour scales true, and white white.
    picture = picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    webp = encode(picture, "webp", lossless=True, method=1, quality=20)
    image = (
        f'<img src="data:image/webp;base64,{webp}" alt="{html.escape(alt)}" '
        'style="max-width: 100%; height: auto">'
    )
    bundle = {
        "text/html": image.join(around),
        "image/png": encode(picture, "png"),
        "text/plain": text,
    }
    display(bundle, metadata={"image/png": {"alt": alt}}, raw=True)


def on_white(picture: Image.Image) -> Image.Image:
    """Return a copy without transparency, so that black lettering shows in a dark theme too."""
    white = Image.new("RGBA", picture.size, "white")
    return Image.alpha_composite(white, picture).convert("RGB")


def encode(picture: Image.Image, kind: str, **options: Any) -> str:
    """Return the file of `picture` in base 64. `kind` and `options` go to Pillow."""
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return base64.b64encode(file.getvalue()).decode()
