"""A learner's own trees, as subjects for the audit."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from exactree.data import Dataset, conformed
from exactree.data.cells import plain
from exactree.dialect import Dialect
from exactree.errors import TreeError
from exactree.importers import subjects_of
from exactree.oracle import Subject, inputs
from exactree.testing.cases import Case
from exactree.testing.learner import Forest
from exactree.tree import Preprocessing, Tree
from exactree.tree.loading import in_preorder


def as_it_reads(subject: Subject) -> Subject:
    """With one preprocessing: what the rules ask for, and the rounding that the tree records."""
    own, asked = subject.tree.preprocessing, subject.dialect.preprocessing
    if own == asked:
        return subject
    float32, class_weight = own.float32 or asked.float32, asked.class_weight or own.class_weight
    both = replace(own if subject.tree.nodes else asked, float32=float32, class_weight=class_weight)
    tree = replace(subject.tree, preprocessing=both)
    return replace(subject, tree=tree, dialect=subject.dialect.changed(preprocessing=both))


def tree_subject(
    tree: Tree,
    case: Case,
    rows: Sequence[int],
    dialect: str | Dialect | None,
    options: Mapping[str, Any],
) -> Subject:
    """A tree that was grown on these rows of the input."""
    recipe = tree.recipe if dialect is None else None
    tree = replace(tree, nodes=in_preorder(tree.nodes), recipe=recipe)
    X, y, weights = (v and [v[row] for row in rows] for v in (case.X, case.y, case.weights))
    return subjects_of(tree, X, y, weights, dialect, options)[0]


def _all_rows(subject: Subject, case: Case) -> tuple[Dataset, Dialect]:
    """The whole input as the learner rounds it, and the rules that say how it is imputed."""
    rules, data = as_it_reads(subject).dialect, conformed(subject.tree.schema, case.X, case.y, None)
    return Preprocessing(float32=rules.preprocessing.float32).prepare(data), rules


def is_fill_open(subject: Subject, case: Case) -> bool:
    """Whether float error could put an imputed mean on either side of a value.  [CONV-3]"""
    if not subject.dialect.impute:
        return False
    data, rules = _all_rows(subject, case)
    return inputs.is_fill_open(data.table, rules)


def _in_forest(member: Subject, case: Case, rows: Sequence[int]) -> Subject:
    """A forest imputes and bins before its trees draw their rows.  [KIT-14]"""
    if not member.dialect.impute and member.tree.edges is None:
        return member
    data, rules = _all_rows(member, case)
    whole = inputs.as_seen(data, rules).table
    if rules.impute:
        routes = tuple(inputs.route_findings(member.tree, data.table, rules))
        member = replace(member, data=replace(member.data, table=whole.take(rows)), faults=routes)
    return replace(member, population=whole)


def _rows(sample: Any, size: int) -> list[int]:
    """A mask is refused, as it would be read as the rows 0 and 1."""
    if not isinstance(sample, Iterable):
        raise TreeError(f"samples needs a list of rows for each tree, not {sample!r:.60}")
    for row in (rows := list(map(plain, sample))):
        if type(row) not in (int, float) or row not in range(size):
            raise TreeError(f"its sample holds {row!r:.60}, which is not a row")
    return list(map(int, rows))


def forest_subjects(
    forest: Forest, case: Case, dialect: str | Dialect | None, options: Mapping[str, Any]
) -> list[Subject]:
    """Each tree on the rows that it drew; or none, if some tree drew no weight.  [KIT-14]"""
    members = []
    for index, tree in enumerate(forest.trees):
        sample = range(len(case)) if forest.samples is None else forest.samples[index]
        rows = _rows(sample, len(case))
        if rows and case.weights and not any(case.weights[row] for row in rows):
            return []
        member = _in_forest(tree_subject(tree, case, rows, dialect, options), case, rows)
        members.append(replace(member, member=index))
    return members
