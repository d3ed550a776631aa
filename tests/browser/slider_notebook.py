"""A small notebook with every kind of control, and a question, for the tests in each front end."""

CELLS = [
    """
import matplotlib.pyplot as plt, numpy as np
from lecturelib.classroom import drag, explore, use_style
use_style()
x = np.linspace(0, 1, 50)
fig, ax = plt.subplots(figsize=(7, 2))
ax.set(xlim=(0, 1), ylim=(-1, 1))

@explore(fig, k=range(12), grid=False, wave={"sine": np.sin, "cosine": np.cos})
def waves(k=3, grid=False, wave=np.sin):
    "A wave that tightens as k grows."
    ax.plot(x, wave(k * x) if k < 11 else {}["<b>"])
    ax.grid(grid)
    ax.set_title(f"{k} radians")
""",
    """
fig, ax = plt.subplots(figsize=(7, 2))
ax.set(xlim=(0, 10), ylim=(0, 10))

@explore(fig, drag(ax, "a", "b"), drag(ax, "c", "d"), **dict.fromkeys("abcd", range(11)))
def points(a=2, b=2, c=8, d=8):
    "A line between two points."
    ax.plot([a, c], [b, d], "o-")
""",
]
QUESTION = "Which?\n\n" + "\n".join(
    f'<details name="q" class="option"><summary>\n\n**{letter}.** $x^2$\n\n</summary>\n\n'
    f"{reply}\n\n</details>"
    for letter, reply in zip("ABC", ["**No.** a", "**Yes.** b", "**No.** c"], strict=True)
)
