"""The page: each statement in the documents' order, its clause, its code and its proofs."""

import os
import re
from functools import cache
from html import escape
from itertools import groupby
from pathlib import Path
from string import Template
from urllib.parse import quote

from markdown_it import MarkdownIt
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from tools import trace
from tools.reading.sources import code_of, helpers, source

HERE = Path(__file__).parent
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
LEXER, FORMATTER = PythonLexer(), HtmlFormatter(cssclass="code", style="friendly")
ID = re.compile(rf"\b(?:{trace.ID}|[PNEG]\d+)\b")
EXAMPLE = re.compile(r"test_[eg]\d+_")


@cache
def coloured(place):
    return highlight(source(place), LEXER, FORMATTER)


def folded(summary, content):
    return f"<details><summary>{summary}</summary>{content}</details>" if content else ""


def counted(things, noun):
    return f"{len(things)} {noun}{'s' * (len(things) != 1)}"


class Reading:
    """Everything is read from the files, so the page cannot differ from what runs."""

    def __init__(self, folder):
        self.folder = folder  # links to files are relative to this
        self.clauses, self.errata = trace.clauses(), trace.errata()
        self.citations = list(trace.citations())
        self.proofs = list(trace.marked_tests("proofs"))
        self.tests = list(trace.marked_tests("tests"))
        self.ids = {each.id for each in [*self.clauses, *trace.statements()]} | set(self.errata)
        self.anchored = set()

    def anchor(self, id):
        """Links lead to the first place where something is shown."""
        is_first = id not in self.anchored
        self.anchored.add(id)
        return f' id="{id}"' * is_first

    def linked(self, html):
        def link(found):
            return f'<a href="#{found[0]}">{found[0]}</a>' if found[0] in self.ids else found[0]

        parts = re.split(r"(<a .*?</a>|<[^>]*>)", html)  # the odd ones are links and tags
        return "".join(part if i % 2 else ID.sub(link, part) for i, part in enumerate(parts))

    def href(self, path):
        return quote(Path(os.path.relpath(path, self.folder)).as_posix())

    def prose(self, text, home=trace.SPEC):
        def moved(found):
            return f"]({self.href(home / found[1])})"

        return self.linked(MARKDOWN.render(re.sub(r"\]\((?!https?:)([^)#]+)[^)]*\)", moved, text)))

    def where(self, place):
        base = trace.PACKAGE if place.path.is_relative_to(trace.PACKAGE) else trace.ROOT
        file = f"{place.path.relative_to(base).as_posix()}:{place.lines[0]}"
        return f'<a href="{self.href(place.path)}">{escape(file)}</a> <code>{place.name}</code>'

    def listing(self, place):
        code = self.linked(coloured(place))
        return f"<figure><figcaption>{self.where(place)}</figcaption>{code}</figure>"

    def listed(self, summary, places):
        items = "".join(f"<li>{self.where(place)}</li>" for place in places)
        return folded(summary, items and f"<ul>{items}</ul>")

    def proof(self, place):
        words = MARKDOWN.renderInline(" ".join(place.docstring.split()))
        return f'<div class="proof">{folded(words, self.listing(place))}</div>'

    def erratum(self, id):
        title, text = self.errata[id]
        examples = (p for p in self.proofs if p.name.startswith(f"test_{id.lower()}_"))
        content = self.prose(text) + "".join(map(self.proof, examples))
        summary = f"<b>{id}</b> {escape(title)}"
        return f'<div class="erratum"{self.anchor(id)}>{folded(summary, content)}</div>'

    def statement(self, statement):
        remark = statement.remark and f' <span class="remark">{escape(statement.remark)}</span>'
        words = escape(statement.words) + self.linked(remark)
        return f"<p{self.anchor(statement.id)}><b>{statement.id}</b> <span>{words}</span></p>"

    def evidence(self, clause, code):
        """A clause's proofs and tests. The examples of errata appear only if it has no proof."""
        marked, tests = (
            [place for place in places if clause.id in place.clauses]
            for places in (self.proofs, self.tests)
        )
        proofs = [place for place in marked if not EXAMPLE.match(place.name)]
        heading = (
            "Proofs and demonstrations"
            if proofs
            else "Shown by example only"
            if marked
            else "Tested only"
        )
        return "".join(
            [
                f"<h5>{heading}</h5>" if marked or tests else "",
                *map(self.proof, proofs or marked),
                self.listed(counted(tests, "test"), tests),
                self.listed(f"Also cited in {counted(code, 'place')}", code),
            ]
        )

    def clause(self, clause, *, with_code=True):
        shown, others = code_of(clause, self.citations)
        if not with_code:
            shown, others = [], shown + others
        used = helpers(shown, self.citations)
        names = ", ".join(f"<code>{place.name}</code>" for place in used)
        return f"""
<article{self.anchor(clause.id)}>
<div class="text">
<h4>{clause.id} {MARKDOWN.renderInline(clause.title)}</h4>
<p class="origin">{self.linked(escape(clause.source))}</p>
{self.prose(clause.text, clause.path.parent)}
{"".join(map(self.erratum, clause.listed("EG")))}
</div>
<div class="evidence">
{'<p class="origin">A remark, which needs no code.</p>' * (clause.is_informal and not shown)}
{"".join(map(self.listing, shown))}
{folded(f"Uses {names}", "".join(map(self.listing, used)))}
{self.evidence(clause, others)}
</div>
</article>"""

    def passages(self, statements):
        """Runs of statements, each followed by the clauses that its section has not yet shown."""
        seen, runs = set(), []
        for statement in statements:
            homes = trace.homes(statement, self.clauses)
            if not runs or set(homes) != set(runs[-1][1]):
                runs.append(([], homes))
            runs[-1][0].append(statement)
        for members, homes in runs:
            earlier = ", ".join(clause.id for clause in homes if clause in seen)
            yield '<div class="statements">' + "".join(map(self.statement, members))
            yield earlier and f'<p class="origin">See {self.linked(earlier)}, above.</p>'
            yield "</div>"
            yield from (self.clause(clause) for clause in homes if clause not in seen)
            seen.update(homes)

    def appendix(self):
        """The clauses that no statement leads to, file by file."""
        others = [clause for clause in self.clauses if clause.id not in self.anchored]
        for path, members in groupby(others, lambda clause: clause.path):
            title = MARKDOWN.renderInline(path.read_text("utf-8").partition("\n")[0].lstrip("# "))
            is_documents = re.match(r"\d\d-", path.name) is not None
            articles = "".join(self.clause(each, with_code=is_documents) for each in members)
            yield f'<div class="chapter">{folded(title, articles)}</div>'

    def page(self):
        contents, body = [], []
        for document, sections in groupby(trace.sections().items(), lambda item: item[0][0]):
            contents.append(f'<a href="#{document}"><b>{document}</b></a>')
            body.append(f'<h2 id="{document}">The {document.lower()}</h2>')
            for (_, number), statements in sections:
                id = "-".join([document, *re.findall(r"\w+", number)])
                contents.append(f'<a href="#{id}">{number}</a>')
                body += [
                    f'<h3 id="{id}">{document}, {number.lower()}</h3>',
                    *self.passages(statements),
                ]
        return Template((HERE / "page.html").read_text("utf-8")).substitute(
            style=FORMATTER.get_style_defs(".code") + (HERE / "page.css").read_text("utf-8"),
            contents="\n".join(contents),
            sources=self.href(trace.SPEC / "README.md"),
            body="\n".join(body),
            appendix="\n".join(self.appendix()),
        )
