"""How good a fit is, and how sure.

Read in this order: scores, folds, cross_validation, bootstrap, bias_variance.
"""
