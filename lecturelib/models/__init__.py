"""The four models, each with its objective, its record and its `fit_*` function.

Read them in this order: ols, ridge, lasso, logistic.
"""
