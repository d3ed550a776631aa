"""The five models, each with its objective, its record and its `fit_*` function.

Read them in this order: ols, ridge, lasso, logistic, curve. What ols and curve share is in misfit
and error_bars.
"""
