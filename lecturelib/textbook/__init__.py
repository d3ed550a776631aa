"""Start here: the algorithms as derived on the board, in the lectures' own letters.

They are for reading: they take float arrays, check next to nothing and fit no intercept (centre
the data, or add a column of ones). For your own data use the `fit_*` functions.
"""

from lecturelib.textbook.bayes import gaussian_posterior, log_evidence, maximise_evidence
from lecturelib.textbook.classification import (
    gradient_descent,
    log_loss,
    logistic,
    newton,
    softmax,
    softmax_descent,
)
from lecturelib.textbook.error_bars import chi_squared_fit, cook_distances, f_test, huber_fit
from lecturelib.textbook.gradients import (
    adagrad,
    adam,
    descent,
    mini_batch,
    momentum,
    nesterov,
    proximal_descent,
    rmsprop,
)
from lecturelib.textbook.kernels import (
    distances,
    exponential_kernel,
    gaussian_kernel,
    gp_log_evidence,
    gp_posterior,
    kernel_ridge,
)
from lecturelib.textbook.lasso import coordinate_descent, duality_gap, soft_threshold
from lecturelib.textbook.least_squares import (
    least_squares_qr,
    normal_equations,
    pseudoinverse,
    ridge,
)
from lecturelib.textbook.monte_carlo import cluster_move, heat_bath_sweep, sparse_bonds
from lecturelib.textbook.resampling import (
    bootstrap,
    k_fold_errors,
    residual_bootstrap,
    ridge_leave_one_out,
)

__all__ = [
    "adagrad",
    "adam",
    "bootstrap",
    "chi_squared_fit",
    "cluster_move",
    "cook_distances",
    "coordinate_descent",
    "descent",
    "distances",
    "duality_gap",
    "exponential_kernel",
    "f_test",
    "gaussian_kernel",
    "gaussian_posterior",
    "gp_log_evidence",
    "gp_posterior",
    "gradient_descent",
    "heat_bath_sweep",
    "huber_fit",
    "k_fold_errors",
    "kernel_ridge",
    "least_squares_qr",
    "log_evidence",
    "log_loss",
    "logistic",
    "maximise_evidence",
    "mini_batch",
    "momentum",
    "nesterov",
    "newton",
    "normal_equations",
    "proximal_descent",
    "pseudoinverse",
    "residual_bootstrap",
    "ridge",
    "ridge_leave_one_out",
    "rmsprop",
    "soft_threshold",
    "softmax",
    "softmax_descent",
    "sparse_bonds",
]
