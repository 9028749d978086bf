"""Sentences, formulas and tables, each made once as terminal text, Markdown, HTML and LaTeX.

A user's words enter through `quoted` and `listing` alone, which keeps them text in all four.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from html import escape
from importlib.resources import files

from exactree.layout import aligned
from exactree.markup import latex
from exactree.markup.notation import translated

TEXT_WIDTH = 88
MAX_LISTED = 12
ROWS_ON_A_PAGE = 36
CLAUSE = r"[A-Z][A-Z\d]+-\d+"


@dataclass(frozen=True, slots=True)
class Markup:
    text: str
    markdown: str
    html: str
    latex: str = ""
    uncited: Markup | None = None  # the same without its clause tags, if it has any


Part = Markup | str  # a plain string is our own prose


def _marked(part: Part) -> Markup:
    return part if isinstance(part, Markup) else _prose(part)


@lru_cache(maxsize=4096)
def _prose(part: str) -> Markup:
    html = re.sub(rf"\[{CLAUSE}\]", r"<cite>\g<0></cite>", escape(part))
    html = re.sub(r"\[[\d.,/~ ]{1,30}\]", r'<span class="whole">\g<0></span>', html)
    tex = re.sub(rf"{{\[}}({CLAUSE}){{\]}}", r"\\clause{\1}", latex.escaped(part))
    tex = tex.replace(latex.STRAIGHT_QUOTE, "'")  # in prose it is an apostrophe
    bare = re.sub(rf" ?\[{CLAUSE}\]", "", part)
    markdown = re.sub(r"[\\`*_<$&]", r"\\\g<0>", part)
    return Markup(part, markdown, html, tex, None if bare == part else _marked(bare))


def quoted(words: str) -> Markup:
    """Names and values, as `tree.text` shows them. No Markdown or LaTeX reader looks in code."""
    fence = "`" * (1 + max(map(len, re.findall("`+", words)), default=0))
    padding = " " * (len(fence) > 1 or not words)
    code = f"{fence}{padding}{words}{padding}{fence}"
    return Markup(words, code, f"<code>{escape(words)}</code>", f"\\name{{{latex.escaped(words)}}}")


def joined(parts: Iterable[Part], separator: str = "") -> Markup:
    marked, glue = list(map(_marked, parts)), _marked(separator)
    is_cited = any(part.uncited for part in marked)
    return Markup(
        glue.text.join(part.text for part in marked),
        glue.markdown.join(part.markdown for part in marked),
        glue.html.join(part.html for part in marked),
        glue.latex.join(part.latex for part in marked),
        joined([part.uncited or part for part in marked], separator) if is_cited else None,
    )


def some(parts: list[Markup], full: bool) -> Markup:
    """A list in a sentence."""
    if full or len(parts) <= MAX_LISTED:
        return joined(parts, ", ")
    return joined([*parts[:MAX_LISTED], f"and {len(parts) - MAX_LISTED:,} more"], ", ")


def say(template: str, *parts: Part) -> Markup:
    """The template with a part in place of each {}."""
    pairs = zip(template.split("{}"), [*parts, ""], strict=True)
    return joined(piece for pair in pairs for piece in pair if piece)


def strong(words: str) -> Markup:
    plain = _marked(words)
    return Markup(
        words, f"**{plain.markdown}**", f"<b>{plain.html}</b>", f"\\textbf{{{plain.latex}}}"
    )


def linked(words: Part, address: str) -> Markup:
    """Words that lead to a step, on a page that has it."""
    words = _marked(words)
    return replace(words, html=f'<a data-to="{address}">{words.html}</a>')


def maths(formula: str) -> Markup:
    """A formula of our own symbols and numbers, such as 1 - (3/10)^2."""
    tex = f"${translated(formula, 'latex').strip()}$"
    return Markup(formula, tex, f'<span class="maths">{translated(formula, "html")}</span>', tex)


def formulas(*lines: str) -> Markup:
    """Formulas that stand on lines of their own."""
    wrapper = textwrap.TextWrapper(TEXT_WIDTH, "    ", "        ", break_long_words=False)
    # A line breaks only before an equals sign or between two terms.
    glued = [re.sub(" (?![=~+-] )", "\0", line) for line in lines]
    tex = [translated(line, "latex") for line in lines]
    return Markup(
        "\n".join(wrapper.fill(line).replace("\0", " ") for line in glued),
        "\n\n".join(f"$$\n{line}\n$$" for line in tex),
        "".join(f'<p class="formula">{maths(line).html}</p>' for line in lines),
        "\n".join(f"\\formula{{{line}}}" for line in tex),
    )


def heading(title: Part, level: int = 2) -> Markup:
    title, rule = _marked(title), "=" * (4 - level)
    return Markup(
        f"{rule} {title.text} {rule}",
        f"{'#' * level} {title.markdown}",
        f"<h{level}>{title.html}</h{level}>",
        f"\\{'sub' * (level - 1)}section*{{{title.latex}}}",
    )


def paragraph(*sentences: Part) -> Markup:
    whole = joined(filter(None, sentences), " ")
    text = textwrap.fill(whole.text, TEXT_WIDTH, break_long_words=False, break_on_hyphens=False)
    uncited = whole.uncited and paragraph(whole.uncited)
    return Markup(text, whole.markdown, f"<p>{whole.html}</p>", whole.latex, uncited)


def listing(lines: str) -> Markup:
    """A user's words on several lines, kept as they are."""
    indented = textwrap.indent(lines, "    ")
    tex = "\\\\\n".join(latex.escaped(line).replace(" ", "\\ ") for line in lines.split("\n"))
    tex = f"\\nopagebreak{{\\small\\name{{{tex}}}}}"
    return Markup(indented, indented, f"<pre>{escape(lines)}</pre>", tex)


def _html_table(cells: list[list[Markup]], right: Container[int]) -> str:
    def row(tag: str, parts: list[Markup]) -> str:
        kind = {"*": ' class="chosen"', "=": ' class="tied"'}.get(parts[0].text, "")
        inside = "".join(
            f"<{tag}" + ' class="number"' * (j in right) + f">{cell.html}</{tag}>"
            for j, cell in enumerate(parts)
        )
        return f"<tr{kind}>{inside}</tr>"

    body = "".join(row("td", parts) for parts in cells[1:])
    return f'<div class="table"><table><thead>{row("th", cells[0])}</thead>{body}</table></div>'


def _latex_table(cells: list[list[Markup]], right: Container[int]) -> str:
    """A long table is set in parts, as one must fit on a page to be scaled to its width."""
    head, *rows = (" & ".join(c.latex.replace("  ", r"\quad ") for c in row) for row in cells)
    sides = "".join("lr"[column in right] for column in range(len(cells[0])))
    return "\n".join(
        f"\\fitted{{\\small\\begin{{tabular}}{{{sides}}}\n\\toprule\n{head} \\\\\n\\midrule\n"
        + "".join(f"{row} \\\\\n" for row in rows[start : start + ROWS_ON_A_PAGE])
        + "\\bottomrule\n\\end{tabular}}"
        for start in range(0, len(rows), ROWS_ON_A_PAGE)
    )


def table(rows: Sequence[Sequence[Part]], right: Container[int] = ()) -> Markup:
    """The first row is the header. A row whose first cell is * or = is highlighted."""
    cells = [list(map(_marked, row)) for row in rows]
    sides = ["--:" if column in right else ":--" for column in range(len(cells[0]))]
    lines = [[cell.markdown.replace("|", "\\|") for cell in row] for row in cells]
    return Markup(
        aligned([[cell.text for cell in row] for row in cells], right),
        "\n".join(f"| {' | '.join(line)} |" for line in [lines[0], sides, *lines[1:]]),
        _html_table(cells, right),
        _latex_table(cells, right),
    )


def folded(summary: str, block: Markup) -> Markup:
    """A block that the HTML keeps closed until it is wanted."""
    html = f"<details><summary>{escape(summary)}</summary>{block.html}</details>"
    return replace(block, html=html)


def asset(name: str, package: str = __name__) -> str:
    return files(package).joinpath(name).read_text("utf-8")


@dataclass(frozen=True, repr=False)
class Document:
    """Some blocks. It prints as text, and a notebook shows it as HTML."""

    blocks: Sequence[Markup]
    title: str = "exactree"

    def without_clauses(self) -> Document:
        return replace(self, blocks=[block.uncited or block for block in self.blocks])

    def to_text(self) -> str:
        return "\n\n".join(block.text for block in self.blocks if block.text)

    def to_markdown(self) -> str:
        return "\n\n".join(block.markdown for block in self.blocks if block.markdown) + "\n"

    def to_latex(self) -> str:
        body = "\n\n".join(block.latex for block in self.blocks if block.latex)
        return latex.document(asset("preamble.tex"), body)

    def _repr_html_(self) -> str:
        body = "".join(block.html for block in self.blocks)
        classes = "exactree tex2jax_ignore mathjax_ignore"
        return f'<style>{asset("document.css")}</style><div class="{classes}">{body}</div>'

    def to_html(self) -> str:
        return (
            '<!doctype html><html lang="en"><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f"<title>{escape(self.title)}</title>{self._repr_html_()}</html>\n"
        )

    def __repr__(self) -> str:
        return self.to_text()


def preview(names: Sequence[str], rows: Iterable[Iterable[object]], total: int = 0) -> str:
    """Any cells as a table for a notebook. `total` counts the rows, if these are only the first."""

    def words(cell: object) -> str:
        if isinstance(cell, tuple):
            return f"({', '.join(map(words, cell))})"
        if isinstance(cell, float):
            return repr(cell).removesuffix(".0")
        return "?" if cell is None else str(cell)

    cells = [[quoted(words(cell)) for cell in row] for row in rows]
    rest = [paragraph(f"The first {len(cells):,} rows of {total:,}.")] * (total > len(cells))
    return Document([table([list(map(quoted, names)), *cells]), *rest])._repr_html_()
