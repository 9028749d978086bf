"""The classification trees of an ONNX model, as `Tree`s and as subjects for the audit."""

import math
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from exactree.builder import Sketch, build_tree, by_value, cut, leaf
from exactree.capacity import MAX_CELLS, require_at_most
from exactree.conventions import Midpoint
from exactree.data import Attribute, Counts, Dataset, Label, Schema, as_dataset, conformed, majority
from exactree.data.cells import distinct
from exactree.dialects import resolve_for
from exactree.errors import DataError, OptionError, TreeError
from exactree.importers.onnx_graph import CLASSIFIER, Operator, operator_in
from exactree.importers.onnx_layouts import (
    Entry,
    Member,
    Question,
    classifier_members,
    ensemble_members,
)
from exactree.importers.training import Request
from exactree.oracle import Scope, Subject, Verdict, audit_subjects
from exactree.oracle.walk import node_findings
from exactree.tree import Tree

# How far single precision can move a share that was divided by the number of trees, and back.
RESOLUTION = Fraction(1, 2**22)

_SET_MODES = {"BRANCH_EQ", "BRANCH_NEQ", "BRANCH_MEMBER"}
_NOT_SHARES = "the leaves hold scores, as in boosting or regression, and not class shares"


def _attributes(operator: Operator, members: list[Member], data: Dataset) -> tuple[Attribute, ...]:
    """The data's columns. One that is tested for equality is nominal.  [IMPORT-6]"""
    given = data.table.attributes
    if operator.width not in {None, len(given)}:
        raise DataError(
            f"the model reads {operator.width} columns, the data has {len(given)}; they are "
            "matched by position, so give just the model's, in its order"
        )
    uses = {(q.feature, q.mode in _SET_MODES) for m in members for e in m if (q := e.question)}
    for feature, is_set in sorted(uses):
        if feature not in range(len(given)):
            raise TreeError(f"a node tests feature {feature}; the data has {len(given)} columns")
        if (feature, not is_set) in uses:
            raise TreeError(f"feature {feature} is tested both for order and for equality")

    def attribute(j: int, name: str) -> Attribute:
        if given[j].is_numeric and (j, True) not in uses:
            return given[j]
        values = distinct(data.table.cells(j), name)
        if any(isinstance(value, str) for value in values):
            raise DataError(
                f"column {name!r} holds text, but the model reads numbers; "
                "encode it as in training, or name it as the target"
            )
        return Attribute(name) if (j, False) in uses else Attribute(name, "nominal", values)

    return tuple(attribute(j, column.name) for j, column in enumerate(given))


def _classes(operator: Operator, data: Dataset) -> tuple[Label, ...]:
    """The file's labels as the data spells them; or, if it has none, the data's in order."""
    if not operator.labels:
        targets = operator.attributes.values.get("n_targets", len(data.classes))
        if targets != len(data.classes) and (targets, len(data.classes)) != (1, 2):
            raise DataError(f"the model has {targets} targets, for {len(data.classes)} classes")
        return data.classes
    truths = {"false": "0", "true": "1"}  # ONNX has no boolean labels
    spelt = {truths.get(str(label).lower()): label for label in data.classes}
    spelt |= {str(label): label for label in data.classes}
    return tuple(spelt.get(str(label), label) for label in operator.labels)


def _branch(entry: Entry, question: Question, attribute: Attribute, is_single: bool) -> Sketch:
    """A question as a test, whose first child has the lower values or the members.  [IMPORT-6]"""
    is_swapped = question.mode in {"BRANCH_GTE", "BRANCH_GT", "BRANCH_NEQ"}
    first, second = entry.children[::-1] if is_swapped else entry.children
    missing = int(question.missing_is_true == is_swapped)
    if question.mode in _SET_MODES:
        numbers: Any = attribute.values
        members, cast = set(question.values), array("f" if is_single else "d", numbers)
        inside = tuple(number for number, x in zip(numbers, cast, strict=True) if x in members)
        children = {inside: first, ...: second}
        return by_value(question.feature, children, missing=missing, name=entry.name)
    threshold, strict = question.values[0], question.mode in {"BRANCH_LT", "BRANCH_GTE"}
    return cut(
        question.feature, threshold, first, second, strict=strict, missing=missing, name=entry.name
    )


@dataclass(frozen=True)
class _Reader:
    """Turns entries into nodes. A lone score times `score_scale` is the second class's share."""

    schema: Schema
    is_single: bool
    score_scale: int | None

    def shares(self, entry: Entry) -> Counts:
        """A leaf's votes, scaled to sum to 1.  [IMPORT-5]"""
        if not all(0 <= vote < math.inf for vote in entry.votes.values()):
            raise TreeError(_NOT_SHARES)
        if self.score_scale is not None:
            share = Fraction(sum(entry.votes.values())) * self.score_scale
            if share > 1 + RESOLUTION:
                raise TreeError(_NOT_SHARES)
            return (0, 1) if share >= 1 - RESOLUTION else (1 - share, share)
        shares: list[Fraction | int] = [0] * len(self.schema.classes)
        votes = {column: Fraction(vote) for column, vote in entry.votes.items() if vote}
        if not votes or min(votes) < 0 or max(votes) >= len(shares):
            raise TreeError(f"node {entry.name} votes for no class, or for one that is not listed")
        total = sum(votes.values())
        for column, vote in votes.items():
            shares[column] = vote / total
        return tuple(shares)

    def tree(self, member: Member) -> Tree:
        shares = {i: self.shares(entry) for i, entry in enumerate(member) if not entry.question}
        # Where every leaf votes for one class alone, the file may hold labels and not shares.
        has_shares = any(max(each) < 1 for each in shares.values())

        def describe(index: int) -> Sketch:
            entry = member[index]
            if (question := entry.question) is not None:
                attribute = self.schema.attributes[question.feature]
                return _branch(entry, question, attribute, self.is_single)
            label = self.schema.classes[majority(shares[index])]
            figures = shares[index] if has_shares else None
            return leaf(label, name=entry.name, shares=figures, resolution=RESOLUTION)

        return build_tree(0, self.schema, describe=describe, float32=self.is_single)


def _members(operator: Operator) -> list[Member]:
    attributes = operator.attributes
    is_transformed = attributes.values.get("post_transform", 0) not in (0, "NONE")
    is_extreme = attributes.values.get("aggregate_function", 1) not in (0, 1)
    if is_transformed or is_extreme or any(attributes.each("base_values", float)):
        raise TreeError(_NOT_SHARES)
    members = (classifier_members if operator.kind == CLASSIFIER else ensemble_members)(attributes)
    if not members:
        raise TreeError("the model has no trees")
    return members


def _score_scale(operator: Operator, members: list[Member], classes: Sequence[Label]) -> int | None:
    """Two classes may share one score, which a sum of trees divides among them.  [IMPORT-5]"""
    settings = operator.attributes.values
    columns = {column for member in members for entry in member for column in entry.votes}
    is_lone = len(columns) == 1 if operator.kind == CLASSIFIER else settings.get("n_targets") == 1
    if len(classes) != 2 or not is_lone:
        return None
    return len(members) if settings.get("aggregate_function", 1) else 1


def trees_of(model: Any, data: Dataset) -> list[Tree]:
    """The trees of a model (a path, bytes or a `ModelProto`), over the columns of `data`."""
    operator = operator_in(model)
    members = _members(operator)
    schema = Schema(_attributes(operator, members, data), _classes(operator, data), data.target)
    require_at_most(sum(map(len, members)) * len(schema.classes), MAX_CELLS, "class shares")
    reader = _Reader(schema, operator.is_single, _score_scale(operator, members, schema.classes))
    return list(map(reader.tree, members))


def _conforms(subject: Subject, prepared: Dataset) -> bool:
    """Most members fail near the root, so look for a first fault before auditing in full."""
    findings = node_findings(subject.tree, prepared, subject.dialect, Scope.SPLITS)
    is_faulty = any(finding.verdict is Verdict.VIOLATES for finding in findings)
    return not is_faulty and audit_subjects([subject]).ok


def _confirmed_only(subjects: list[Subject]) -> list[Subject]:
    """The file does not say which rows and features a member saw, so none is refuted.

    [IMPORT-7]
    """
    prepared = subjects[0].tree.preprocessing.prepare(subjects[0].data)
    passes = [_conforms(subject, prepared) for subject in subjects]
    reason = (
        f"{passes.count(False):,} of the {len(subjects):,} trees: they do not conform on these "
        "rows, but the file does not say which rows and features each saw; to judge one, name it "
        "as `member` and give its own rows"
    )
    return [
        subject if ok else replace(subject, scope=Scope.NOTHING, unchecked=(reason,))
        for subject, ok in zip(subjects, passes, strict=True)
    ]


def subjects_of(model: Any, request: Request) -> list[Subject]:
    """The model's trees, or the one that the option `member` names, under the given rules."""
    given, options = as_dataset(*request.rows), request.without("member").options
    trees, member = trees_of(model, given), request.options.get("member")
    data = conformed(trees[0].schema, given)
    # An exporter moves thresholds to fit single precision, so a peer's placement does not apply.
    rules = resolve_for(trees[0], request.dialect, options).changed(placement=Midpoint())
    subjects = [Subject(tree, data, rules, member=index) for index, tree in enumerate(trees)]
    if member is None:
        return _confirmed_only(subjects) if trees[1:] else [replace(subjects[0], member=None)]
    if type(member) is not int or member not in range(len(trees)):
        raise OptionError(f"member must be from 0 to {len(trees) - 1}, not {member!r}")
    return [subjects[member]]
