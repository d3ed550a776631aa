"""Optional reading: how the fits stay exact and fast in floating-point arithmetic.

Every fit:     centring, then factorise, which decides the rank; arithmetic, threads
Least squares: least_squares, refinement, covariance, diagnostics
Curves:        curve_costs, curve_solver, derivatives, counting
Ridge:         ridge_solver, leave_one_out
Lasso:         lasso_solver, homotopy, active_set, screening
Logistic:      logistic_solver, newton, likelihood, conjugate_gradients, separation
Assessment:    grids, identifiability, nested_fits

Each threshold is a named constant at the top of its file, with its reason.
"""
