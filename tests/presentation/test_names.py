"""A user's names stay text in every output, as judged by a real reader of each format."""

import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from wcwidth import wcswidth

import exactree as et
from exactree.presentation import explain, to_svg
from tests import outside
from tests.presentation.samples import AWKWARD, named

awkward = pytest.mark.parametrize("name", AWKWARD)


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.words = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, [name for name, _ in attributes]))

    def handle_data(self, data):
        self.words.append(data)


def svg_words(svg):
    return [text.text.strip() for text in ElementTree.fromstring(svg).findall(".//{*}text")]


def outputs(name):
    data = named(name)
    # Fixing the orders makes every name give the same tree.
    data = et.as_dataset(data, classes=[name, "no"], ordinal={"kind": [name, "other"]})
    explanation = explain(data, prune="pessimistic")
    report = et.audit(et.fit(data, directions=[[0, 1, 0]]), data, directions="axes")
    return explanation, explanation.record([1, 1, name]), report


@awkward
def test_html(name):
    def pages(explanation, path, report):
        return [
            explanation.to_html(),
            path.to_html(),
            report._repr_html_(),
            explanation._repr_html_(),
        ]

    ours, plain = (list(map(Parsed, pages(*outputs(each)))) for each in (name, "plain"))
    assert [page.tags for page in ours] == [page.tags for page in plain]
    assert all(any(name in words for words in page.words) for page in ours[:3])


@awkward
def test_markdown(name):
    reader = outside.module("markdown_it").MarkdownIt("commonmark").enable("table")
    like = "plain" if name[0].isalpha() else "0plain"  # a count before a figure needs more words
    ours, plain = (Parsed(reader.render(outputs(n)[0].to_markdown())) for n in (name, like))
    assert ours.tags == plain.tags
    assert ours.words == [words.replace(like, name) for words in plain.words]


@awkward
def test_svg_text_and_rules(name):
    tree = et.fit(named(name))
    assert svg_words(to_svg(tree)).count(name) >= 3
    assert f"then {name} = {name}  (2 of 2)" in tree.to_rules()
    assert f"A tree for {name} from" in explain(named(name)).to_text()


@awkward
def test_dot(name):
    command = [outside.program("dot"), "-Tsvg"]
    done = subprocess.run(command, input=et.fit(named(name)).to_dot().encode(), capture_output=True)
    assert done.stderr == b""
    assert svg_words(done.stdout).count(name) >= 3


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("name", ["$x$", "_<b>$\\bad$"])
def test_matplotlib(name):
    matplotlib, pictures = map(outside.module, ["matplotlib", "exactree.presentation.pictures"])
    explanation = explain(data := named(name))
    tree = explanation.tree
    drawn = (
        pictures.draw_tree(tree),
        pictures.draw_regions(tree, data),
        pictures.draw_stages(explanation),
    )
    for figure in drawn:
        with matplotlib.rc_context({"svg.fonttype": "none"}):
            assert svg_words(figure.to_bytes("svg")).count(name) >= 3


def test_control_characters_never_reach_the_terminal():
    explanation = explain(named("a\x1b[31m\nb"))
    for output in explanation.to_text(), explanation.tree.to_rules(), to_svg(explanation.tree):
        assert "\x1b" not in output
        assert "a\\x1b[31m\\nb" in output


def test_a_table_with_chinese_names_lines_up():
    blocks = explain(named("年收入")).node(0).to_text().split("\n\n")
    lines = next(block for block in blocks if "children" in block).splitlines()
    assert len(set(map(wcswidth, lines))) == 1
    assert len(set(map(len, lines))) > 1
