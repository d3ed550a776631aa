"""Whatever is done to some stores, their copies notice it and put it right."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lecturelib.classroom.sliders.restoring import Copies

# Several are equal without being the same, and arrays cannot be compared with == at all.
ITEMS = [None, True, np.True_, 1, 1.0, [], [], np.zeros(2), np.zeros(2)]
contents = st.lists(st.lists(st.sampled_from(ITEMS), max_size=3), min_size=3, max_size=3)


def fill(stores, items):
    first, second, named = stores
    first[:], second[:] = items[:2]
    named.clear()
    named.update(enumerate(items[2]))


def identities(stores):
    first, second, named = stores
    return [*map(id, first)], [*map(id, second)], [(key, id(item)) for key, item in named.items()]


@given(contents, contents)
def test_any_change_is_seen_and_undone(before, after):
    fill(stores := [[], [], {}], before)
    copies = Copies(stores)
    noted = identities(stores)
    fill(stores, after)
    assert copies.differ() == (identities(stores) != noted)
    copies.put_back()
    assert identities(stores) == noted and not copies.differ()


def test_an_item_that_passes_to_the_next_store_is_seen():
    copies = Copies([first := [None], second := []])
    second.append(first.pop())
    assert copies.differ()


def test_a_view_of_an_array_is_put_back_in_place():
    whole = np.arange(6.0)
    copies = Copies([whole[::2]])
    whole[:] = np.nan
    assert copies.differ()
    copies.put_back()
    assert np.array_equal(whole, [0, np.nan, 2, np.nan, 4, np.nan], equal_nan=True)
