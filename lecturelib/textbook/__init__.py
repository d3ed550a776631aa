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
from lecturelib.textbook.curves import gauss_newton, jacobian, levenberg_marquardt, poisson_fit
from lecturelib.textbook.dependent_errors import (
    block_bootstrap,
    generalised_least_squares,
    total_least_squares,
    york_line,
)
from lecturelib.textbook.diagnostics import cook_distances, f_test, huber_fit, sandwich_covariance
from lecturelib.textbook.error_bars import chi_squared_fit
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
    "block_bootstrap",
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
    "gauss_newton",
    "gaussian_kernel",
    "gaussian_posterior",
    "generalised_least_squares",
    "gp_log_evidence",
    "gp_posterior",
    "gradient_descent",
    "heat_bath_sweep",
    "huber_fit",
    "jacobian",
    "k_fold_errors",
    "kernel_ridge",
    "least_squares_qr",
    "levenberg_marquardt",
    "log_evidence",
    "log_loss",
    "logistic",
    "maximise_evidence",
    "mini_batch",
    "momentum",
    "nesterov",
    "newton",
    "normal_equations",
    "poisson_fit",
    "proximal_descent",
    "pseudoinverse",
    "residual_bootstrap",
    "ridge",
    "ridge_leave_one_out",
    "rmsprop",
    "sandwich_covariance",
    "soft_threshold",
    "softmax",
    "softmax_descent",
    "sparse_bonds",
    "total_least_squares",
    "york_line",
]
