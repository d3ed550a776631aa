"""Tell the terms that a lecture defines in bold from its instructions and its emphasis."""

import re

from lecturelib.classroom.sliders.wording import symbol_for

BOLD = re.compile(r"\*\*([^*\n]+)\*\*")
PHRASE = re.compile(r"[^\W\d][\w'’–-]*( [\w'’–-]+){0,3}")  # of four words at most, with no stop
# An instruction starts with one of these, or has its object's article in second place.
INSTRUCTION = re.compile(
    r"([Dd]rag|[Mm]ove|[Rr]aise|Add|Change|Fit|Lower|Mend|Report|Step|Take|Try|Turn|\w+ (a|the))\b"
)
# A phrase that starts with one of these, or holds one of the next, is part of a sentence.
OPENERS = {"a", "an", "the", "every", "no", "some", "to"}
JOINERS = {"and", "are", "as", "can", "does", "is", "it", "not", "on", "or", "we", "you"}
EVERYDAY = {"differences", "gaps", "mean", "negative", "read", "split", "text", "theorem"}


def is_term(bold: str) -> bool:
    """Tell whether words in bold name something."""
    text = in_words(bold)
    if not PHRASE.fullmatch(text) or INSTRUCTION.match(text) or text.lower() in EVERYDAY:
        return False
    words = text.lower().split()
    return words[0] not in OPENERS and JOINERS.isdisjoint(words)


def entry(term: str, prose: str) -> str:
    """Spell a term for the index. It keeps its capital unless `prose` also has it without."""
    text = in_words(term)
    prose = re.sub("`[^`]*`", "", prose)
    first = re.split("[ –-]", text)[0]
    is_common = first.istitle() and len(first) > 1 and re.search(rf"\b{first.lower()}\b", prose)
    return text[0].lower() + text[1:] if is_common else text


def in_words(text: str) -> str:
    """Write each simple formula in letters, and any other as an ellipsis."""
    return re.sub(r"\$([^$]+)\$", lambda formula: _plain(formula[1]), text)


def _plain(formula: str) -> str:
    def letter(command: re.Match[str]) -> str:
        symbol = symbol_for(command[1].removeprefix("var"))
        greek = symbol.upper() if command[1].istitle() else symbol
        return greek if len(symbol) == 1 else command[0]

    text = re.sub(r"\\([A-Za-z]+)", letter, formula).replace("{,}", ",")
    text = re.sub(r"_(\d)", lambda digit: symbol_for(digit[1]), text).replace("^2", "²")
    return "…" if re.search(r"[\\{}^_]", text) else text
