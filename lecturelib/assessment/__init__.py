"""How good a fit is, and how sure.

Read in this order: scores, compare, cross_validation, bootstrap, bias_variance.
The files named fold* serve cross_validation, and those named bootstrap_* serve bootstrap.
"""
