"""Runs inside a notebook's kernel, after its last cell, and moves every slider."""

import warnings

from lecturelib.classroom import sliders


def audit(explorer):
    first = bytes(explorer.image.value)
    for control in explorer.controls:
        where = f"{explorer.name}, slider {control.description}"
        start, pictures = control.index, []
        for index in (0, len(control.options) - 1):
            with warnings.catch_warnings(action="error"):
                control.index = index
            assert not explorer.error.value, f"{where} {control.value}: {explorer.error.value}"
            pictures.append(bytes(explorer.image.value))
            assert index == start or pictures[-1] != first, f"{where} leaves its picture unchanged"
        assert pictures[0] != pictures[1], f"{where} leaves its picture unchanged"
        control.index = start
    # Drawn afresh, past the cache: fails on unseeded noise, or on data that a later cell changed.
    again = sliders.jpeg(explorer.picture(explorer.start))
    assert again == first, f"{explorer.name} does not return to its first picture"


def audit_all(at_least):
    assert len(sliders.live) >= at_least, f"{len(sliders.live)} slider figures; need {at_least}"
    for explorer in sliders.live.values():
        audit(explorer)
