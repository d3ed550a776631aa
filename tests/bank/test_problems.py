"""Every problem's answer follows from its page, and stands clear of its mistakes."""

import pickle
from itertools import combinations

import numpy as np
import pytest

from tests.bank import routes
from tests.bank.reading import Page
from tools.papers import bank
from tools.refresh import LECTURES

PROBLEMS = [(lecture, each) for lecture in bank.lectures() for each in bank.problems_of(lecture)]
NAMES = [f"{lecture:02}-{each.name}" for lecture, each in PROBLEMS]
SEEDS = [
    pytest.param([0], id="one seed"),
    pytest.param(range(1, 11), id="ten seeds", marks=pytest.mark.exhaustive),
]


def test_every_lecture_has_three_problems_of_a_fair_length():
    lectures = [lecture for lecture, _ in PROBLEMS]
    assert all(lectures.count(int(path.name[:2])) >= 3 for path in LECTURES[1:])
    assert all(3 <= each.minutes <= 15 for _, each in PROBLEMS)
    assert len({each.name for _, each in PROBLEMS}) == len(PROBLEMS)


@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize(("lecture", "problem"), PROBLEMS, ids=NAMES)
def test_a_second_route_gives_the_answer_and_none_of_the_mistakes(lecture, problem, seeds):
    for seed in seeds:
        variants = bank.draw(lecture, problem, bank.MOST_VARIANTS, seed).variants
        pages = set()
        for variant in variants:
            page = Page(variant)
            pages.add((variant.text, pickle.dumps(page.drawn.calls)))
            found = getattr(routes, problem.name)(page)
            assert abs(found - variant.answer) <= variant.margin(variant.answer) / 2, variant.text
            for one, other in combinations([variant.answer, *variant.mistakes.values()], 2):
                assert abs(one - other) > 2 * (variant.margin(one) + variant.margin(other))
        assert len(pages) == len(variants)

        # No number that is passed round the class serves for many.
        answers, margins = np.array([(v.answer, v.margin(v.answer)) for v in variants]).T
        hits = abs(answers[:, None] - answers) <= margins
        assert hits.sum(axis=1).max() <= 0.4 * len(variants)


def test_more_variants_leave_the_first_ones_as_they_were():
    def texts(count, seed):
        return [variant.text for variant in bank.draw(*PROBLEMS[0], count, seed).variants]

    assert texts(3, seed=5) == texts(8, seed=5)[:3]
    assert not set(texts(3, seed=5)) & set(texts(3, seed=6))
