"""A few plain fits that show what a learner supports, before the search begins."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

from exactree.dialect import Dialect
from exactree.dialects import resolve
from exactree.errors import ExactreeError, OptionError
from exactree.testing.cases import ASSUMED, FEATURES, Case, Cell
from exactree.testing.estimators import PARAMETERS
from exactree.testing.examiner import Examination, Examiner, as_options
from exactree.testing.generation import fixed_width
from exactree.testing.learner import Forest, Model
from exactree.testing.misbehaviour import Misbehaviour
from exactree.testing.predictions import answers, is_univariate
from exactree.testing.targets import LOSSES
from exactree.testing.variation import CHOICES, VARIABLE
from exactree.tree import Branch, Stay, Tree

_LABELS = (0, 0, 0, 0, 1, 1, 1, 1)
_UNLISTED = {"max_leaves", "max_bins", "max_features"}  # no legal trees are listed under these


def known_names(names: Iterable[str]) -> set[str]:
    """Features and variable options, each by its name or by scikit-learn's."""
    known = {PARAMETERS.get(name, name) for name in ([names] if isinstance(names, str) else names)}
    for name in sorted(known.difference(FEATURES, VARIABLE)):
        raise OptionError(f"unknown feature {name!r}; choose from {', '.join(FEATURES + VARIABLE)}")
    return known


def plain_case(dialect: Dialect, low: Cell = 0.0, high: Cell = 1.0) -> Case:
    """Eight rows that any learner splits once."""
    width = fixed_width(dialect) or 1
    return Case([[high if label else low] * width for label in _LABELS], _LABELS)


def is_allowed(dialect: str | Dialect, options: dict[str, Any]) -> bool:
    try:
        resolve(dialect, **as_options(options))
    except ExactreeError:
        return False
    return True


def _routes_missing(model: Model) -> bool:
    tree = model.tree.trees[0] if isinstance(model.tree, Forest) else model.tree
    root = tree.nodes[0] if isinstance(tree, Tree) else None
    return model.allows_missing or (isinstance(root, Branch) and root.missing != Stay())


@dataclass
class SupportTrial:
    """The first fit, and what it and a few more say about the learner.  [KIT-3]"""

    examiner: Examiner
    first: Examination
    dialect: Dialect
    model: Model
    unchecked: list[str]
    broken: list[str]  # the features whose trial failed, and not by a deliberate refusal

    def _example(self, name: str) -> Case:
        case = self.first.case
        if name == "missing":
            return replace(case, X=[[None] * len(case.columns), *case.X[1:]])
        if name in FEATURES:
            return replace(case, weights=[name == "weights", 2] + [1] * (len(case) - 2))
        if name == "criterion" and case.regression:
            return replace(case, options={name: LOSSES[-1]})
        value = CHOICES[name][-1] if name in CHOICES else 0.125
        return replace(case, options={name: 1 if name == "max_features" else value})

    def _works(self, name: str) -> bool:
        """Whether the learner takes a feature that it was not said to support."""
        case = self._example(name)
        try:
            if (model := self.examiner.fit(case)).predict is not None:
                answers(model, case.X, case)
        except Misbehaviour as failure:
            if failure.refusal or failure.kind in {"TypeError", "NotImplementedError"}:
                self.unchecked.append(f"{name}, as on a trial {failure}")
                self.broken += [name] * (not failure.is_deliberate)
                return False
        return True

    def _merges_neighbours(self) -> bool:
        """Whether `predict` shows that values are held in single precision."""

        def separates(low: float) -> bool:
            case = plain_case(self.dialect, low, low + 1)
            return len(set(answers(self.examiner.fit(case), case.X, case))) > 1

        try:
            return separates(2.0**23) and not separates(2.0**24)
        except Misbehaviour:
            return False

    def _offered(self) -> set[str]:
        examiner, dialect = self.examiner, self.dialect
        offered = {name for name in examiner.learner.offers if name in FEATURES + VARIABLE}
        if "missing" in offered and not _routes_missing(self.model):
            offered.remove("missing")
        if "criterion" in offered and dialect.criterion.name not in CHOICES["criterion"]:
            offered.remove("criterion")
        # Another pruner's setting would replace the pruner, or has no meaning with it.
        return {n for n in offered if is_allowed(dialect, dict(self._example(n).options))}

    def supports(self, said: Collection[str], without: Collection[str]) -> frozenset[str]:
        """What the user or the learner says, and whatever else it offers and then takes."""
        examiner = self.examiner
        excluded = {*without, *examiner.options, *["zero_weights"] * ("weights" in without)}
        names = {"numeric", *ASSUMED, *said, *examiner.learner.claims} - excluded
        for name in sorted(names.intersection(VARIABLE) - examiner.learner.takes):
            raise OptionError(f"the learner has no parameter for {name}")
        if self.model.tree is None:
            excluded |= _UNLISTED
        names |= {name for name in sorted(self._offered() - names - excluded) if self._works(name)}
        if "numeric" in names and not is_univariate(self.dialect):
            names.add("oblique")
        elif "oblique" in names:  # it has candidates of its own, even where it chose an axis
            examiner.conventions = {"directions": "any"}
        has_numbers = bool({"numeric", "weights"} & names)
        if has_numbers and not {"extremes", "oblique"} & names and "extremes" not in excluded:
            is_unnamed = self.model.tree is None and examiner.dialect is None
            if "numeric" in names and is_unnamed and self._merges_neighbours():
                self.unchecked.append("extremes, as the learner seems to work in single precision")
            else:
                names.add("extremes")
        return frozenset(names - excluded - (set() if "weights" in names else {"zero_weights"}))
