"""How good a fit is, and how sure.

Read in this order: scores, compare, folds, cross_validation, bootstrap, bias_variance.
"""
