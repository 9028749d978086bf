"""The page, in a real browser."""

import subprocess
from itertools import combinations

import pytest

import exactree as et
from exactree.presentation import explain
from tests import outside
from tests.presentation.samples import IRIS, LOAN, WEATHER, named, noisy

FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
BOXES = "parts => parts.map(p => p.getBoundingClientRect().toJSON()).filter(box => box.width)"


@pytest.fixture(scope="module")
def browser():
    playwright, chromium = outside.module("playwright.sync_api"), outside.program("chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens HTML from a file, and at the end demands that it fetched nothing and never failed."""
    page, file, trouble = browser.new_page(offline=True), tmp_path / "page.html", []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda request: request.url == file.as_uri() or trouble.append(request.url))

    def open_page(html, address=""):
        file.write_text(html, "utf-8")
        page.goto(file.as_uri() + address)
        return page

    yield open_page
    page.close()
    assert trouble == []


def state(page):
    """The heading, the nodes in sight, the current ones and those that were cut."""
    nodes = "nodes => nodes.map(node => Number(node.dataset.node))"
    picked = (
        page.locator(f".node{which}:visible").evaluate_all(nodes)
        for which in ("", ".current", ".cut")
    )
    return page.locator("h2:visible").inner_text().partition(":")[0], *picked


def test_stepping_through_growth_and_pruning(opened):
    page = opened(explain(LOAN, prune="pessimistic", penalty=2).to_html())
    everything, seen = list(range(7)), [state(page)]
    assert page.is_disabled("#back")
    while page.is_enabled("#next"):
        page.click("#next")
        seen.append(state(page))
    assert seen == [
        ("Node 0", [0, 1, 6], [0], []),
        ("Node 1", [0, 1, 2, 3, 6], [1], []),
        ("Node 2", [0, 1, 2, 3, 6], [2], []),
        *((f"Node {node}", everything, [node], []) for node in range(3, 7)),
        ("Pruning", everything, [], []),
        ("Pruning node 3", everything, [3], [4, 5]),  # 1 + 2 against 2 + 2
        ("Pruning node 1", everything, [1], [2, 3, 4, 5]),  # 3 + 2 against 2 + 3
        ("Pruning node 0", everything, [0], [1, 2, 3, 4, 5, 6]),
        ("The tree", [0], [], []),
    ]
    assert page.is_visible("#final svg")


def test_keys_slider_and_clicks(opened):
    page = opened(explain(WEATHER, dialect="id3").to_html())
    for key, heading in [("ArrowRight", "Node 1"), ("End", "The tree"), ("ArrowLeft", "Node 7")]:
        page.keyboard.press(key)
        assert state(page)[0] == heading
    page.click('[data-node="4"]')
    assert state(page)[0] == "Node 4"
    page.fill("#slider", "0")
    assert state(page)[0] == "Node 0"


def heading(page):
    return page.locator("h2:visible").inner_text().partition(":")[0]


def test_addresses_and_history(opened):
    page = opened(explain(LOAN, alpha=0.1).to_html(), "#node-3")
    assert heading(page) == "Node 3"
    page.keyboard.press("ArrowRight")
    page.click("nav a[data-to=result]")
    assert page.url.endswith("#result")
    assert "pruned at α = 1/10" in page.inner_text("main")
    page.go_back()
    page.reload()
    assert (heading(page), page.input_value("#slider")) == ("Node 4", "4")
    page.go_back()
    assert (heading(page), page.input_value("#slider")) == ("Node 3", "3")


@pytest.mark.thorough
def test_printing_gives_every_step(opened):
    page = opened(explain(IRIS, prune="ebp").to_html(), "#node-4")
    headings = page.locator("h2").all_text_contents()
    command = [outside.program("pdftotext"), "-raw", "-", "-"]
    text = subprocess.run(command, input=page.pdf(), capture_output=True).stdout.decode()
    assert len(headings) > 17
    assert [h for h in headings if h.replace(" ", "") not in "".join(text.split())] == []
    assert heading(page) == "Node 4"


@pytest.mark.thorough
def test_going_to_a_node_and_to_what_removed_it(opened):
    page = opened(explain(LOAN, prune="pessimistic", penalty=2).to_html())
    for number, expected in ("5", "Node 5"), ("7", "Node 5"):
        page.fill("#find input", number)
        page.keyboard.press("Enter")
        assert heading(page) == expected
    assert "no such node" in page.locator("#find input").evaluate("f => f.validationMessage")
    for number, expected in (5, "Pruning node 3"), (2, "Pruning node 1"):
        page.select_option("#steps", label="Pruning node 0: the root")
        page.click(f'#grown .picture [data-node="{number}"]')
        assert heading(page) == expected
        assert "replaces the subtree" in page.inner_text("main")


@pytest.mark.thorough
def test_a_subtree_that_is_left_out_is_not_promised_under_a_leaf(opened, monkeypatch):
    monkeypatch.setattr("exactree.presentation.explanation.document.MAX_PAGE_NODES", 3)
    page = opened(explain(LOAN, prune="pessimistic", penalty=2).to_html(), "#node-1")
    words = page.locator('#grown .picture [data-node="1"] text:visible')
    assert {"home_owner", "+ 3 leaves"} < set(words.all_text_contents())
    page.select_option("#steps", label="Pruning node 1: marital_status in {single, divorced}")
    assert set(words.all_text_contents()) == {"{single, divorced}", "1", "no", "[3, 3]"}


@pytest.mark.thorough
def test_a_clause_explains_itself_and_can_be_hidden(opened):
    page = opened(explain(LOAN).to_html(), "#node-2")
    assert "all of one class" in page.get_attribute("cite:visible", "title")
    page.uncheck("#clauses")
    assert "are all of one class. It predicts" in page.inner_text("main")


@pytest.mark.thorough
def test_page_down_reads_on_and_then_turns(opened):
    page = opened(explain(LOAN).to_html())
    page.keyboard.press("PageDown")
    assert (heading(page), page.evaluate("main.scrollTop > 0")) == ("Node 0", True)
    page.evaluate("main.scrollTop = main.scrollHeight")
    page.keyboard.press("PageDown")
    assert heading(page) == "Node 1"


# The steps in which something is too wide for the screen, or is written smaller than 11 pixels.
ILLEGIBLE = """stride => steps.filter((step, number) => {
  if (number % stride) return false;
  show(number);
  const panes = [document.documentElement, main, ...step.querySelectorAll(".table, pre")];
  const size = (e) => parseFloat(getComputedStyle(e).fontSize) * (e.getScreenCTM?.().a ?? 1);
  const words = [...step.querySelectorAll("td, p, text"), ...view().querySelectorAll("text")];
  return panes.some((pane) => pane.scrollWidth > pane.clientWidth)
    || words.some((e) => e.getBoundingClientRect().width && size(e) < 11);
}).map((step) => step.dataset.address)"""


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("name", "options", "stride"),
    [
        ("credit-g", {"dialect": "j48"}, 23),
        ("diabetes", {"prune": "ccp"}, 5),
        ("iris", {"dialect": "tsdt"}, 1),
    ],
)
def test_a_real_tree_on_a_projector_and_on_a_phone(opened, name, options, stride):
    file = outside.installed_file(f"/usr/share/doc/weka/examples/{name}.arff")
    run = explain(et.read_table(file), **options)
    page = opened(run.to_html())
    assert page.locator("#grown .outline li").count() == run.run.grown.node_count
    for width, height in (1280, 720), (390, 844):
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(ILLEGIBLE, stride) == []


@pytest.mark.thorough
def test_a_notebook_gets_the_same_page_in_a_frame(opened):
    frame = opened(explain(named("<b>"))._repr_html_()).frame_locator("iframe")
    frame.locator("#next").click()
    assert frame.locator("h2:visible").inner_text() == "Node 1: <b> <= 2.5"


def overlap(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    return across > 0 and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 2


def within(a, b):
    return (
        b["left"] <= a["left"] < a["right"] <= b["right"]
        and b["top"] <= a["top"] < a["bottom"] <= b["bottom"]
    )


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (WEATHER, {}),
        pytest.param(noisy(), {"max_leaves": 60}, marks=pytest.mark.thorough),
        pytest.param(IRIS, {"dialect": "tsdt"}, marks=pytest.mark.thorough),
        pytest.param(named("WWW年收入（万元）"), {}, marks=pytest.mark.thorough),
    ],
    ids=["small", "60 leaves", "oblique", "wide letters"],
)
def test_nothing_overlaps_or_is_cut_off(opened, data, options):
    page = opened(explain(data, **options).to_html())
    assert page.evaluate(
        "[...document.querySelectorAll('.table')].every(t => t.scrollWidth <= t.clientWidth)"
    )
    page.keyboard.press("End")
    page.click("#larger")  # which leaves the outline, where a wide tree opens
    (picture,), cards, words = (
        page.locator(part).evaluate_all(BOXES)
        for part in ("#final svg", "#final rect[rx]", "#final text")
    )
    assert all(within(box, picture) for box in cards + words)
    assert not any(overlap(a, b) for boxes in (cards, words) for a, b in combinations(boxes, 2))
    assert all(within(box, card) for box in words for card in cards if overlap(box, card))
    page.click("#whole")
    assert page.locator("figure").evaluate("pane => pane.scrollWidth <= pane.clientWidth")
