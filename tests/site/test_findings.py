from bisect import bisect_right

import numpy as np
import pytest

from lecturelib.classroom.exercises import finding
from tools.site.findings import verdicts


@pytest.mark.parametrize(
    ("answer", "mistakes", "allowance"),
    [
        (99.98, [100.0, 50.0], {}),
        (0.9031, [0.9083], {}),
        (-5.0217e-19, [5.0217e-19, float("nan")], {"tolerance": 1e-4}),
        (20100, [19900], {}),
        (0.0, [1.0], {"margin": 0.01}),
    ],
)
def test_the_table_gives_the_checkers_verdict_on_any_number(answer, mistakes, allowance):
    question = finding(hint="", **allowance)(lambda scale: scale * answer)
    for number, mistake in enumerate(mistakes):
        question.mistake(f"Mistake {number}.")(lambda scale, mistake=mistake: mistake)
    starts, replies = zip(*verdicts(question, 1), strict=True)
    assert list(starts) == sorted(starts)

    rng, seen = np.random.default_rng(0), set()
    for centre in filter(np.isfinite, [answer, *mistakes]):
        near = (centre or 0.3) * (1 + rng.standard_normal(40) * np.geomspace(1e-6, 1, 40))
        typed = [float(f"{number:.{rng.integers(1, 8)}g}") for number in near]
        for number in [centre, -1e300, 1e300, *typed]:
            reply = replies[max(bisect_right(starts, number) - 1, 0)]
            first, _, reason = question.verdict(number, 1).partition("\n")
            assert reply == f"{first[:5]}. {reason}".strip()
            seen.add(reply)
    assert {"Right.", "Wrong.", "Wrong. Likely mistake: Mistake 0."} <= seen
