"""Optional reading: how the fits stay exact and fast in floating-point arithmetic.

Every fit:     centring, then factorise, which decides the rank; arithmetic, threads
Least squares: least_squares, refinement
Error bars:    uncertainty, identifiability, p_values
Notes:         summary_notes, residual_patterns, residuals, projections
Curves:        curve_costs, curve_solver, derivatives, poisson_residuals
Ridge:         ridge_solver, leave_one_out
Lasso:         lasso_solver, homotopy, active_set, lasso_screening
Logistic:      logistic_solver, newton, logistic_cost, conjugate_gradients, separation
Assessment:    penalty_grids, blind_resamples, batched_fits

Each threshold is a named constant at the top of its file, with its reason.
"""
