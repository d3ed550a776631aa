"""Turn authors' Markdown into HTML, in which their text stays text."""

import re
from collections.abc import Callable
from html import escape

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from tools.papers.problem import Variant, figures


class Markup:
    """Markdown for one destination. `formula` turns LaTeX into that destination's HTML."""

    def __init__(self, formula: Callable[[str], str] = lambda latex: rf"\({escape(latex)}\)"):
        def inline(_, tokens, index, *__) -> str:
            return formula(tokens[index].content)

        def display(_, tokens, index, *__) -> str:
            latex = r"\displaystyle " + " ".join(tokens[index].content.split())
            return f'<span style="display: block; text-align: center">{formula(latex)}</span>'

        self.parser = MarkdownIt("commonmark", {"html": False}).enable("table")
        self.parser.use(
            dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True
        )
        rules = {
            "math_inline": inline,
            "math_inline_double": display,
            "math_block": display,
            # A link to another notebook would lead nowhere.
            "link_open": lambda *_: "",
            "link_close": lambda *_: "",
            "table_open": lambda *_: '<table border="1" cellpadding="5">',
        }
        for name, rule in rules.items():
            self.parser.add_render_rule(name, rule)

    def html(self, text: str) -> str:
        return self.parser.render(text)

    def stem(self, variant: Variant, address: str) -> str:
        """Return what the student sees. The picture, if there is one, is at `address`."""
        picture = ""
        if variant.picture:
            alternative = escape(" ".join(variant.picture.__doc__.split()))
            picture = f'<p><img src="{address}" alt="{alternative}" width="560"></p>'
        instruction = self.html(f"*{variant.instruction}*")
        return self.html(_unwrapped(variant.text)) + picture + instruction

    def solution(self, variant: Variant) -> str:
        margin = "" if variant.exact else rf" \pm {figures(variant.margin(variant.answer), 2)}"
        answer = self.html(f"**Answer:** ${figures(variant.answer)}{margin}$")
        return answer + self.html(_unwrapped(variant.working))

    def mistakes(self, variant: Variant) -> str:
        return "".join(
            self.html(f"If you got ${figures(value)}$: {reply}")
            for reply, value in variant.mistakes.items()
        )


def _unwrapped(text: str) -> str:
    """Join the lines of each paragraph, or one that happens to begin "1. " would start a list."""
    flush = "\n".join(line.strip() for line in text.splitlines())
    return re.sub(r"(?<=[^\n])\n(?=[^\n|])", " ", flush)
