"""Sentences, formulas and tables, each made once as terminal text, Markdown and HTML.

A user's words enter through `quoted` alone, which is what keeps them text in all three.
"""

import re
import textwrap
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files

from exactree.layout import aligned

TEXT_WIDTH = 88
MAX_LISTED = 12


@dataclass(frozen=True, slots=True)
class Markup:
    text: str
    markdown: str
    html: str


Part = Markup | str  # a plain string is our own prose


def _marked(part: Part) -> Markup:
    if isinstance(part, Markup):
        return part
    html = re.sub(r"\[[A-Z][A-Z\d]+-\d+\]", r"<cite>\g<0></cite>", escape(part))
    html = re.sub(r"\[[\d.,/~ ]{1,30}\]", r'<span class="whole">\g<0></span>', html)
    return Markup(part, re.sub(r"[\\`*_<$&]", r"\\\g<0>", part), html)


def quoted(words: str) -> Markup:
    """Names and values, as `tree.text` shows them. No Markdown or LaTeX reader looks in code."""
    fence = "`" * (1 + max(map(len, re.findall("`+", words)), default=0))
    padding = " " * (len(fence) > 1 or not words)
    code = f"{fence}{padding}{words}{padding}{fence}"
    return Markup(words, code, f"<code>{escape(words)}</code>")


def joined(parts: Iterable[Part], separator: str = "") -> Markup:
    marked, glue = list(map(_marked, parts)), _marked(separator)
    return Markup(
        glue.text.join(part.text for part in marked),
        glue.markdown.join(part.markdown for part in marked),
        glue.html.join(part.html for part in marked),
    )


def some(parts: list[Markup], full: bool) -> Markup:
    """A list in a sentence."""
    if full or len(parts) <= MAX_LISTED:
        return joined(parts, ", ")
    return joined([*parts[:MAX_LISTED], f"and {len(parts) - MAX_LISTED:,} more"], ", ")


def say(template: str, *parts: Part) -> Markup:
    """The template with a part in place of each {}."""
    pairs = zip(template.split("{}"), [*parts, ""], strict=True)
    return joined(piece for pair in pairs for piece in pair)


# How each piece of a formula in plain ASCII reads in LaTeX and in HTML. The first match counts.
_NOTATION = [
    (r"(\d+)/(\d+)", r"\\frac{\1}{\2}", r'<span class="frac"><i>\1</i><b>/</b><i>\2</i></span>'),
    (r"log2", r"\\log_2", "log<sub>2</sub>"),
    (r"\^2", "^2", "<sup>2</sup>"),
    (r"(?<=\d)e([+-]\d+)", r"\\cdot 10^{\1}", r"·10<sup>\1</sup>"),
    (r"\balpha\b", r"\\alpha", "α"),
    (r"[A-Za-z]\w*(?: [a-z]+)*", r"\\text{\g<0>}", r"\g<0>"),
    (r"\.\.\.", r"\\cdots", "…"),
    (r"\(", r"\\left(", "("),
    (r"\)", r"\\right)", ")"),
    (r"\*", r"\\cdot ", "·"),
    ("~", r"\\approx ", "≈"),
    ("<=", r"\\le ", "≤"),
    ("<", r"\\lt ", "&lt;"),
    (">", r"\\gt ", "&gt;"),
    ("-", "-", "−"),
]
_PIECE = re.compile("|".join(f"(?P<p{n}>{row[0]})" for n, row in enumerate(_NOTATION)))


def _translated(formula: str, column: int) -> str:
    def translate(match: re.Match[str]) -> str:
        row = _NOTATION[int(str(match.lastgroup)[1:])]
        piece = re.compile(row[0]).match(formula, match.start())
        assert piece is not None
        return piece.expand(row[column])

    return _PIECE.sub(translate, formula)


def maths(formula: str) -> Markup:
    """A formula of our own symbols and numbers, such as 1 - (3/10)^2."""
    html = f'<span class="maths">{_translated(formula, 2)}</span>'
    return Markup(formula, f"${_translated(formula, 1)}$", html)


def formulas(*lines: str) -> Markup:
    """Formulas that stand on lines of their own."""
    wrapper = textwrap.TextWrapper(TEXT_WIDTH, "    ", "        ", break_long_words=False)
    # A line breaks only before an equals sign or between two terms.
    glued = [re.sub(" (?![=~+-] )", "\0", line) for line in lines]
    return Markup(
        "\n".join(wrapper.fill(line).replace("\0", " ") for line in glued),
        "\n\n".join(f"$$\n{_translated(line, 1)}\n$$" for line in lines),
        "".join(f'<p class="formula">{maths(line).html}</p>' for line in lines),
    )


def heading(title: Part) -> Markup:
    title = _marked(title)
    return Markup(f"== {title.text} ==", f"## {title.markdown}", f"<h2>{title.html}</h2>")


def paragraph(*sentences: Part) -> Markup:
    whole = joined(filter(None, sentences), " ")
    text = textwrap.fill(whole.text, TEXT_WIDTH, break_long_words=False, break_on_hyphens=False)
    return Markup(text, whole.markdown, f"<p>{whole.html}</p>")


def listing(lines: str) -> Markup:
    """A user's words on several lines, kept as they are."""
    indented = textwrap.indent(lines, "    ")
    return Markup(indented, indented, f"<pre>{escape(lines)}</pre>")


def table(rows: Sequence[Sequence[Part]], right: Container[int] = ()) -> Markup:
    """The first row is the header. A row whose first cell is * or = is highlighted."""
    cells = [list(map(_marked, row)) for row in rows]
    sides = ["--:" if column in right else ":--" for column in range(len(cells[0]))]
    lines = [[cell.markdown.replace("|", "\\|") for cell in row] for row in cells]
    markdown = [f"| {' | '.join(line)} |" for line in [lines[0], sides, *lines[1:]]]

    def html(row: list[Markup], tag: str) -> str:
        kind = {"*": ' class="chosen"', "=": ' class="tied"'}.get(row[0].text, "")
        opening = [f'<{tag} class="number">' if side == "--:" else f"<{tag}>" for side in sides]
        inside = "".join(f"{a}{cell.html}</{tag}>" for a, cell in zip(opening, row, strict=True))
        return f"<tr{kind}>{inside}</tr>"

    body = html(cells[0], "th") + "".join(html(row, "td") for row in cells[1:])
    return Markup(
        aligned([[cell.text for cell in row] for row in cells], right),
        "\n".join(markdown),
        f'<div class="table"><table>{body}</table></div>',
    )


def folded(summary: str, block: Markup) -> Markup:
    """A block that the HTML keeps closed until it is wanted."""
    html = f"<details><summary>{escape(summary)}</summary>{block.html}</details>"
    return Markup(block.text, block.markdown, html)


def asset(name: str, package: str = __name__) -> str:
    return files(package).joinpath(name).read_text("utf-8")


@dataclass(frozen=True, repr=False)
class Document:
    """Some blocks. It prints as text, and a notebook shows it as HTML."""

    blocks: Sequence[Markup]

    def to_text(self) -> str:
        return "\n\n".join(block.text for block in self.blocks)

    def to_markdown(self) -> str:
        return "\n\n".join(block.markdown for block in self.blocks) + "\n"

    def _repr_html_(self) -> str:
        body = "".join(block.html for block in self.blocks)
        classes = "exactree tex2jax_ignore mathjax_ignore"
        return f'<style>{asset("document.css")}</style><div class="{classes}">{body}</div>'

    def to_html(self) -> str:
        head = '<!doctype html><html lang="en"><meta charset="utf-8"><title>exactree</title>'
        return f"{head}{self._repr_html_()}</html>\n"

    def __repr__(self) -> str:
        return self.to_text()
