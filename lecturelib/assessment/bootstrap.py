"""The bootstrap: what refitting to resampled rows says about a fit's uncertainty."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lecturelib.assessment.bootstrap_refits import Resampler
from lecturelib.assessment.bootstrap_result import Bootstrap
from lecturelib.base.arguments import check_count, check_size
from lecturelib.base.progress import progress
from lecturelib.base.types import Seed
from lecturelib.models.ols import fit_ols


def bootstrap(
    X: Any,
    y: Any,
    fit: Callable[..., Any] = fit_ols,
    *,
    B: int = 1000,
    block: int = 1,
    seed: Seed = 0,
    **options: Any,
) -> Bootstrap:
    """Call `fit(X, y, **options)` on B resamples of the rows, drawn with replacement.

    `fit` is any `fit_*` function, as in `bootstrap(X, y, fit_ridge, lam=1)`, or for a curve
    `partial(fit_curve, model)`; `fit_logistic` must have two classes. `sigma` follows its row.
    Where neighbours share their noise, `block` resamples runs of rows, which should outlast it.
    The spread of a penalised fit shows its variance but not its bias.

    >>> low, high = bootstrap(range(8), [0, 3, 4, 5, 8, 11, 12, 13], B=200).interval()
    >>> bool(low[0] < 2 < high[0])
    True
    """
    B = check_count(B, "B", minimum=2)
    rng = np.random.default_rng(seed)
    data = Resampler(X, y, fit, options)
    block = _check_block(block, len(data.y))
    shape = B, 1 + len(data.whole.coef)  # a row of (θ₀, θ) for each resample
    check_size(f"B={B}", *shape)
    thetas = np.empty(shape)
    blind = np.empty(shape)
    left_open = np.zeros(shape, bool)
    for b in progress(range(B), "Refits"):
        rows = data.draw(rng, block)
        refit = data.refit(rows)
        thetas[b, 0] = getattr(refit, "intercept", 0)
        thetas[b, 1:] = refit.coef
        blind[b] = data.blind_direction(rows, refit)
        left_open[b, 1:] = data.open_coefficients(b, rows, refit)
    return Bootstrap(
        fit=data.whole,
        coefs=thetas[:, 1:],
        intercepts=thetas[:, 0],
        undetermined=left_open | (blind != 0) | data.never_determined(),
        redrawn=data.redrawn,
        _blind=blind,
        _in_reach=data.blindness.in_reach if data.blindness else None,
        _open_curves=data.open_curves,
    )


def _check_block(block: Any, n: int) -> int:
    length = check_count(block, "block")
    if length > max(n // 2, 1):
        raise ValueError(f"block={length} is over half of the {n} rows; use a shorter one.")
    return length
