"""Trees and their conditions in words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from exactree.data import Attribute, Label
from exactree.exact import Rational, spell
from exactree.tree.conditions import Condition, Grouping, Hyperplane
from exactree.tree.missing import Route, ToChild
from exactree.tree.nodes import Branch, Leaf
from exactree.tree.normal import Normal
from exactree.tree.structure import Structure

# Past this depth a line states its depth, so that the text grows with the nodes, not their square.
MAX_INDENT = 24


def shown(label: Label) -> str:
    """A user's name or value, with anything that a terminal would act on escaped."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(label))


def shown_count(count: Rational) -> str:
    """A weight; one too long to read is rounded, and marked so."""
    exact = spell(count)
    is_readable = len(exact) <= 9 or count.denominator == 1
    return exact if is_readable else f"~{float(count):.6g}"


def shown_counts(counts: Iterable[Rational]) -> str:
    return f"[{', '.join(map(shown_count, counts))}]"


def equation(normal: Normal, attributes: Sequence[Attribute]) -> str:
    """w·x with its exact weights: what is printed is what runs."""
    words = []
    for j, weight in normal.terms:
        size = -weight if weight < 0 else weight
        factor = "" if size == 1 else f"{spell(size)}*"
        words += ["-" if weight < 0 else "+", factor + shown(attributes[j].name)]
    return " ".join(words[1:])


def _sides(test: Hyperplane, attributes: Sequence[Attribute]) -> list[str]:
    subject = equation(test.normal, attributes)
    if test.threshold is None:
        return [f"{subject} is known", f"{subject} is missing"]
    signs = ("<", ">=") if test.strict and not test.margin else ("<=", ">")
    axis = test.normal.axis
    threshold = spell(test.threshold) if axis is None else attributes[axis].spell(test.threshold)
    return [f"{subject} {sign} {threshold}" for sign in signs]


def _groups(test: Grouping, attribute: Attribute) -> list[str]:
    def claim(group: tuple[int, ...]) -> str:
        values = [shown(attribute.values[value]) for value in group]
        if not group:
            return "is missing"
        if len(group) == 1:
            return f"= {values[0]}"
        return "is known" if len(group) == len(attribute.values) else f"in {{{', '.join(values)}}}"

    return [f"{shown(attribute.name)} {claim(group)}" for group in test.groups]


def outcomes(test: Condition, route: Route, attributes: Sequence[Attribute]) -> list[str]:
    """The condition for entering each child."""
    if isinstance(test, Hyperplane):
        words = _sides(test, attributes)
    else:
        words = _groups(test, attributes[test.attribute])
    if (
        isinstance(route, ToChild)
        and route.learnt
        and not words[route.child].endswith("is missing")
    ):
        words[route.child] += " or missing"
    return words


def outcomes_at(tree: Structure, index: int) -> list[str]:
    """The condition for entering each child of a branch, less the values that cannot reach it."""
    branch = tree.nodes[index]
    assert isinstance(branch, Branch)
    if isinstance(test := branch.test, Grouping):
        gone = tree.ruled_out[index]
        left = (
            tuple(value for value in group if value not in gone) or group for group in test.groups
        )
        test = Grouping(test.attribute, tuple(left))
    return outcomes(test, branch.missing, tree.attributes)


def path_to(tree: Structure, index: int) -> list[str]:
    steps = []
    while index:
        parent = tree.nodes[tree.parents[index]]
        assert isinstance(parent, Branch)
        words = outcomes_at(tree, tree.parents[index])
        steps.append(words[parent.children.index(index)])
        index = tree.parents[index]
    return steps[::-1]


def _answer(tree: Structure, leaf: Leaf) -> str:
    if tree.schema.is_numeric:
        return "?" if not leaf.stated or leaf.stated.value is None else spell(leaf.stated.value)
    label = shown(tree.schema.classes[leaf.label])
    return f"{label} {shown_counts(leaf.counts)}" if leaf.counts else label


def render(tree: Structure) -> str:
    """A line for each edge; a leaf adds its class and its class counts."""
    classes = ", ".join(map(shown, tree.schema.classes))
    lines = [f"{shown(tree.schema.target)} [{classes or 'a number'}]"]
    entries = {0: (0, "")}
    for index, node in enumerate(tree.nodes):
        depth, line = entries.pop(index)
        if isinstance(node, Leaf):
            lines.append(f"{line or 'always'}: {_answer(tree, node)}")
            continue
        if line:
            lines.append(line)
        indent = "|   " * min(depth, MAX_INDENT) + f"({depth}) " * (depth > MAX_INDENT)
        for child, condition in zip(node.children, outcomes_at(tree, index), strict=True):
            entries[child] = (depth + 1, indent + condition)
    lines += [f"where {shown(str(composite))}" for composite in tree.preprocessing.composites]
    return "\n".join(lines)
