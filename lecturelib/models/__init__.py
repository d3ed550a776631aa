"""The five models, each with its objective, its record and its `fit_*` function.

Read them in this order: ols, ridge, lasso, logistic, curve. What ols and curve share is in
goodness_of_fit and error_bars.
"""
