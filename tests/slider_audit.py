"""Runs inside a notebook's kernel, after its last cell, and moves every control."""

import warnings

from lecturelib.classroom import sliders


def audit(explorer):
    with warnings.catch_warnings(action="error"):
        for number, parameter in enumerate(explorer.parameters):
            pictures = {parameter.start: explorer.still}
            for index in {0, explorer.shape[number] - 1} - {parameter.start}:
                position = (*explorer.start[:number], index, *explorer.start[number + 1 :])
                picture = explorer.picture(position)
                where = f"{explorer.name} at {explorer.caption(position)}"
                assert picture not in pictures.values(), f"{where} leaves its picture unchanged"
                pictures[index] = picture
        # Fails on unseeded noise, or on data that a later cell has changed in place.
        again = explorer.picture(explorer.start)
        assert again == explorer.still, f"{explorer.name} does not return to its first picture"
        own = explorer.frames.paint(position, in_full=True).picture
        assert own == picture, f"{where} is not matplotlib's picture"


def audit_all(at_least):
    assert len(sliders.live) >= at_least, f"{len(sliders.live)} slider figures; need {at_least}"
    for explorer in sliders.live.values():
        audit(explorer)
