"""Lectures as readers use them: alone in a folder, going back, and changing numbers."""

import pytest

from tests.lectures.course import (
    cells,
    each,
    edited_sources,
    move_every_slider,
    run,
    runs_to_try,
    seen,
)
from tools.refresh import LECTURES


@pytest.mark.exhaustive
@each(LECTURES)
def test_after_run_all_every_cell_gives_the_same_again(path, tmp_path):
    code = cells(path, "code")
    # Backwards, so that no cell is rescued by the ones above it having just been run.
    shown = list(map(seen, run([cell.source for cell in code + code[::-1]], tmp_path)))
    pairs = zip(code, shown, reversed(shown), strict=False)
    assert {cell.id: (first, again) for cell, first, again in pairs if first != again} == {}


@pytest.mark.exhaustive
@each(LECTURES)
def test_the_obvious_numbers_can_be_changed(path, tmp_path):
    saved = {cell.id: cell for cell in cells(path, "code")}
    assert runs_to_try(path)
    for changes in runs_to_try(path):
        sources = {name: cell.source for name, cell in saved.items()}
        sources |= edited_sources(path, changes)
        outputs = run([*sources.values(), move_every_slider(path)], tmp_path)
        shown = dict(zip(sources, map(seen, outputs), strict=False))
        assert changes["moves"]
        assert [name for name in changes["moves"] if shown[name] == seen(saved[name].outputs)] == []
