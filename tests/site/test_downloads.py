import pytest

from tools.site.downloads import public_address


@pytest.mark.parametrize(
    "typed",
    [
        "https://example.org/my course",
        " https://example.org/my%20course/ ",
        "https://example.org/my course/index.html",
    ],
)
def test_an_address_as_people_paste_it(typed):
    assert public_address(typed) == "https://example.org/my%20course/"


def test_an_address_stays_one_word_in_a_command():
    assert public_address("http://example.org/$a;{b}") == "http://example.org/%24a%3B%7Bb%7D/"


@pytest.mark.parametrize("typed", ["example.org/course", "site", "https://example.org/?page=1"])
def test_anything_else_is_refused_with_an_example(typed):
    with pytest.raises(ValueError, match="such as https://"):
        public_address(typed)
