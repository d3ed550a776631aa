"""What every solver stands on: checking input, and showing results.

Input:
    numbers.py       anything that should hold finite numbers
    advice.py        what to tell the user if it does not
    inputs.py        X, and that its rows belong to those of y
    new_rows.py      the X given to `predict`
    class_labels.py  the y of a classifier
    noise.py         sigma
    curve_model.py   the model and the start of `fit_curve`
    arguments.py     penalties, levels, counts and sizes

Results:
    tables.py        how any result is displayed
    fits.py          a linear fit, and a path of them
    summary.py       estimates with their error bars
    progress.py      a bar for slow work
"""
