"""Every lecture in real JupyterLab: run once, presented, and then with each slider moved."""

import pytest
from playwright.sync_api import expect

from tests.lectures.course import cells, each, edited_sources, runs_to_try, seen, slide_type
from tools.browser import PATIENCE, another_screen, jupyterlab
from tools.deck import CELLS, ON_SLIDE, slides
from tools.refresh import LECTURES

pytestmark = pytest.mark.exhaustive
expect.set_options(timeout=PATIENCE)

# Only a picture in view is sharpened, and the page shifts as JupyterLab lays out the cells near it.
SHARP_IN_VIEW = """image => {
    image.scrollIntoView({block: "center"});
    return image.naturalWidth > 1.5 * image.width;
}"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with jupyterlab(tmp_path_factory.mktemp("lab") / "my lectures") as lab:
        yield lab


def present(lab, path):
    """Every cell is reached, and every slide fits, with its maths and its live sliders."""
    with_sliders = {cell.id for cell in cells(path, "code") if "@explore(" in cell.source}
    walked = []
    for slide in slides(lab):
        walked.append(slide)
        if with_sliders.intersection(slide.cells):
            for figure in lab.page.locator(f"{ON_SLIDE} .lecturelib-slider").all():
                expect(figure).to_be_in_viewport(ratio=0.99)
    assert [slide for slide in walked if slide.height > 720 or slide.broken_formulas] == []
    playing = [cell.id for cell in cells(path) if slide_type(cell) != "skip"]
    assert [name for slide in walked for name in slide.cells] == playing


def move_each_slider(lab, figure):
    lab.scroll_to(figure)
    player = figure.locator(".lecturelib-player")
    for handle in figure.locator(".noUi-handle").all():
        before = player.get_attribute("data-shown")
        at_start = float(handle.get_attribute("aria-valuenow")) == 0
        handle.press("ArrowRight" if at_start else "ArrowLeft")
        expect(player).not_to_have_attribute("data-shown", before)
    image = figure.locator("img").element_handle()
    lab.page.wait_for_function(SHARP_IN_VIEW, arg=image)


@each(LECTURES)
def test_the_slides_fit_and_every_slider_answers_a_key(lab, path):
    lab.open(path.name)
    lab.run_all()
    present(lab, path)

    assert len(lab.sliders()) == sum("@explore(" in cell.source for cell in cells(path, "code"))
    with another_screen(lab.page, density=2):
        for figure in lab.sliders():
            move_each_slider(lab, figure)
    expect(lab.page.locator(".lecturelib-still:visible")).to_have_count(0)


@each([LECTURES[2], LECTURES[11]])
def test_after_edits_in_the_show_every_slide_is_what_run_all_gives(lab, path):
    def outputs(names):
        found = lab.page.evaluate(f"{CELLS}.map(({{model}}) => model.toJSON())")
        return {cell["id"]: seen(cell.get("outputs", [])) for cell in found if cell["id"] in names}

    lab.open(path.name)
    lab.run_all()
    before = outputs([cell.id for cell in cells(path)])
    pending, presented = edited_sources(path, runs_to_try(path)[0]), {}
    for slide in slides(lab):
        for name in set(slide.cells) & set(pending):
            model = f"{CELLS}.find(cell => cell.model.id === '{name}').model.sharedModel"
            lab.page.evaluate(f"source => {model}.setSource(source)", pending.pop(name))
            lab.page.keyboard.press("Shift+Enter")
        lab.page.wait_for_function(f"{CELLS}.every(c => c.model.executionState !== 'running')")
        presented |= outputs(slide.cells)
    lab.run_all()
    assert presented == outputs(presented)
    assert sum(presented[name] != before[name] for name in presented) >= 3
