"""The keyword options of `fit` and `audit`. Each checks its value and changes one rule."""

import json
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass, replace
from fractions import Fraction
from typing import Any, Literal, get_args

from exactree.checks import amount, choice, flag, inside, share, whole
from exactree.criteria import CRITERIA, criterion_named
from exactree.dialect import Dialect, NominalRule, OrdinalRule, Pruner
from exactree.dialects.c45.bounds import c45, j48
from exactree.dialects.merging import MergeLeaves
from exactree.dialects.numeric import LOSSES, NumericDialect, with_loss
from exactree.directions import finders_from
from exactree.errors import OptionError
from exactree.exact.decimals import rational
from exactree.pruning import PRUNERS
from exactree.pruning.bounds import Bound, binomial, wilson
from exactree.tree.class_weights import class_weight_from
from exactree.tree.formulas import composites_from
from exactree.tree.structure import Edges

BOUNDS: dict[str, Bound] = {bound.__name__: bound for bound in (binomial, c45, j48, wilson)}


@dataclass(frozen=True, slots=True)
class Option:
    """`apply(dialect, name, value)` gives the changed dialect. The CLI makes a flag of each."""

    help: str
    apply: Callable[[Dialect, str, Any], Dialect]


def _rule(check: Callable[[str, Any], object], description: str) -> Option:
    def apply(dialect: Dialect, name: str, value: Any) -> Dialect:
        changes: dict[str, Any] = {name: check(name, value)}
        return replace(dialect, **changes)

    return Option(description, apply)


def _criterion(dialect: Dialect, name: str, value: Any) -> Dialect:
    if isinstance(value, str) and value in LOSSES:
        return with_loss(dialect, value)
    if isinstance(dialect, NumericDialect):
        raise OptionError(f"a numeric tree's criterion is one of {', '.join(LOSSES)}")
    return replace(dialect, criterion=criterion_named(value))


def _of_newton(check: Callable[[str, Any], object], description: str) -> Option:
    """A setting of a booster's tree.  [BOOST-5]"""
    rule = _rule(check, f"audit, newton: {description}")

    def apply(dialect: Dialect, name: str, value: Any) -> Dialect:
        if not isinstance(dialect, NumericDialect) or dialect.loss != "newton":
            raise OptionError(f"{name} is a setting of criterion='newton', which is not in use")
        return rule.apply(dialect, name, value)

    return Option(rule.help, apply)


def _threshold_criterion(dialect: Dialect, name: str, value: Any) -> Dialect:
    return replace(dialect, threshold_criterion=criterion_named(value), selection=None)


def _directions(dialect: Dialect, name: str, value: Any) -> Dialect:
    """Every normal then comes from these finders, so refinement must be asked for.  [TSDT-1]"""
    pruning = dialect.pruning and dialect.pruning.keeping_normals()
    is_waived = isinstance(value, str | list) and value in ("any", ["any"])
    return replace(dialect, directions=() if is_waived else finders_from(value), pruning=pruning)


def _composites(dialect: Dialect, name: str, value: Any) -> Dialect:
    preprocessing = replace(dialect.preprocessing, composites=composites_from(value))
    return replace(dialect, preprocessing=preprocessing)


def edges_from(name: str, value: Any) -> Edges | Literal["used"]:
    """From "used", a list or None for each column, or that list as JSON text.  [BIN-1]"""
    if isinstance(value, str) and value == "used":
        return "used"
    try:
        columns = json.loads(value) if isinstance(value, str) else value
        return tuple(None if own is None else tuple(map(rational, own)) for own in columns)
    except (TypeError, ValueError):
        raise OptionError(
            f'{name} must be "used", or for each column None or a list of finite numbers, '
            f"not {value!r:.60}"
        ) from None


def _single_precision(dialect: Dialect, name: str, value: Any) -> Dialect:
    """Sums and weights are floats of 24 bits, in place of 53.  [CONV-1]"""
    return replace(dialect, precision=Fraction(1, 2**23 if flag(name, value) else 2**52))


@dataclass(frozen=True, slots=True)
class LeastGap:
    """Neighbours are cut only if they lie farther apart than this.  [CONV-2]"""

    gap: float

    def __call__(self, below: float, above: float) -> bool:
        return above - below > self.gap


def _min_gap(dialect: Dialect, name: str, value: Any) -> Dialect:
    return replace(dialect, separates=LeastGap(float(amount(name, value))))


def _merge_leaves(dialect: Dialect, name: str, value: Any) -> Dialect:
    """A peer's own collapse merges such leaves already.  [CONV-5]"""
    own = None if isinstance(dialect.collapse, MergeLeaves) else dialect.collapse
    return replace(dialect, collapse=own or (MergeLeaves() if flag(name, value) else None))


def _seed(dialect: Dialect, name: str, value: Any) -> Dialect:
    seed = whole(0)(name, value)

    def seeded(finder: Any) -> Any:
        has_seed = is_dataclass(type(finder)) and hasattr(finder, "seed")
        return replace(finder, seed=seed) if has_seed else finder

    return replace(dialect, seed=seed, directions=tuple(map(seeded, dialect.directions)))


def _penalty(name: str, value: Any) -> object:
    return value if callable(value) else amount(name, value)


def _bound(name: str, value: Any) -> Bound:
    return BOUNDS[choice(list(BOUNDS))(name, value)]


def _pruner(dialect: Dialect, name: str, value: Any) -> Dialect:
    if isinstance(value, Pruner):
        return replace(dialect, pruning=value)
    pruners = {"none": None, **PRUNERS, **dialect.pruners}
    return replace(dialect, pruning=pruners[choice(list(pruners))(name, value)])


def _setting(method: str, check: Callable[[str, Any], object], description: str) -> Option:
    """A setting of one pruner. It selects that pruner in a dialect that has none."""

    def apply(dialect: Dialect, name: str, value: Any) -> Dialect:
        pruner: Any = dialect.pruning or dialect.pruners.get(method, PRUNERS.get(method))
        if not hasattr(pruner, name):
            raise OptionError(f"{name} is a setting of prune={method!r}, which is not in use")
        return replace(dialect, pruning=replace(pruner, **{name: check(name, value)}))

    return Option(f"{method}: {description}", apply)


def _part(rule: str, check: Callable[[str, Any], object], description: str) -> Option:
    """A setting of a rule that only some dialects have."""

    def apply(dialect: Dialect, name: str, value: Any) -> Dialect:
        if not hasattr(part := getattr(dialect, rule), name):
            raise OptionError(f"the {dialect.name} dialect has no setting {name}")
        changes: dict[str, Any] = {rule: replace(part, **{name: check(name, value)})}
        return replace(dialect, **changes)

    return Option(description, apply)


PRUNER_SETTINGS: dict[str, Option] = {
    "penalty": _setting("pessimistic", _penalty, "the errors charged for each leaf"),
    "confidence": _setting("ebp", inside(0, 1), "the confidence factor; lower prunes more"),
    "bound": _setting("ebp", _bound, " | ".join(BOUNDS)),
    "raising": _setting("ebp", flag, "whether the largest branch may replace its parent"),
    "alpha": _setting("ccp", amount, "the price of a leaf; cross-validated if not given"),
    "risk": _setting("ccp", choice(["errors", "impurity"]), "errors | impurity"),
    "cv_folds": _setting("ccp", whole(2), "the folds that choose alpha"),
    "cv_rule": _setting("ccp", choice(["least", "1se"]), "least | 1se"),
    "held_out": _setting("reduced_error", inside(0, 1), "the share of rows kept for pruning"),
    "cp": _setting("cp", amount, "rpart's complexity parameter"),
    "prune_cp": _setting("cp", amount, "cut further, as R's prune(fit, cp) does"),
}

OPTIONS: dict[str, Option] = {
    "criterion": Option(f"{' | '.join(CRITERIA)}; audit: {' | '.join(LOSSES)}", _criterion),
    "threshold_criterion": Option("another criterion for each threshold", _threshold_criterion),
    "directions": Option("the candidate normals; for an audit, any", _directions),
    "composites": Option("new columns, as in 'area = a * b; big = area > 4'", _composites),
    "class_weight": _part(
        "preprocessing", lambda _, value: class_weight_from(value), "balanced, or as in no=1,yes=5"
    ),
    "nominal_split": _rule(choice(get_args(NominalRule)), " | ".join(get_args(NominalRule))),
    "ordinal_split": _rule(choice(get_args(OrdinalRule)), " | ".join(get_args(OrdinalRule))),
    "max_depth": _rule(whole(0), "the deepest a leaf may be; the root is at 0"),
    "min_split": _rule(whole(2), "the fewest rows in a node that is split"),
    "min_split_weight": _rule(amount, "the least weight in a node that is split"),
    "min_leaf": _rule(whole(1), "the fewest rows in a child"),
    "min_leaf_weight": _rule(amount, "the least weight in a child"),
    "min_leaf_share": _rule(share, "the least share of the whole weight in a child"),
    "min_impurity": _rule(amount, "the least impurity of a node that is split"),
    "min_gain": _rule(amount, "the least score of a split"),
    "min_weighted_gain": _rule(amount, "the least score times the node's share of the weight"),
    "zero_gain": _rule(flag, "whether a split that gains nothing is made"),
    "max_leaves": _rule(whole(1), "the most leaves; growth is then best first"),
    "min_cases": _part("selection", whole(1), "c45, j48: the least weight in two of the branches"),
    "max_surrogates": _part("missing", whole(0), "rpart: the most surrogates at a branch"),
    "follows_majority": _part("missing", flag, "rpart: whether a row with no surrogate goes on"),
    "drop_blank_rows": _part(
        "preprocessing", flag, "rpart: whether rows with no value are ignored"
    ),
    "float32": _part("preprocessing", flag, "whether values are cast to single precision"),
    "min_gap": Option("neighbouring values this close have no cut between them", _min_gap),
    "merge_leaves": Option("whether sibling leaves of one label are merged", _merge_leaves),
    "single_precision": Option("audit: whether sums and weights are float32", _single_precision),
    "max_features": _rule(whole(1), "audit: the columns that each node draws"),
    "random_thresholds": _rule(flag, "audit: whether each column offers one random threshold"),
    "edges": _rule(edges_from, 'audit: the bins, as "used" or as in [[0.5, 2], null]'),
    "max_bins": _rule(whole(2), "audit: the most bins of a column"),
    "impute": _rule(choice(["mean", "median", "zero"]), "audit: mean | median | zero"),
    "zero_weights_count": _rule(flag, "audit: whether rows of weight 0 count towards limits"),
    "l2": _of_newton(amount, "the penalty λ on a leaf's squared step"),
    "l1": _of_newton(amount, "the penalty α on the size of a leaf's step"),
    "max_step": _of_newton(amount, "the cap on the size of a leaf's step"),
    "learning_rate": _of_newton(amount, "what each leaf's step is multiplied by"),
    "unknown_settings": _rule(
        lambda _, value: str(value), "audit: settings that no rule describes"
    ),
    "seed": Option("the seed of every random choice", _seed),
    "prune": Option(" | ".join(["none", *PRUNERS, "refined (tsdt)", "cp (rpart)"]), _pruner),
    **PRUNER_SETTINGS,
}

# Settings in which correct learners differ, to be tried on one that fails.
CONVENTIONS: list[dict[str, Any]] = [
    {"zero_gain": False},
    {"criterion": "entropy"},
    {"float32": True},
    {"single_precision": True},
    {"min_gap": 1e-7},
    {"min_gap": 2.4e-7},
    {"min_gap": 1e-5},
    {"impute": "mean"},
    {"impute": "median"},
    {"impute": "zero"},
    {"zero_weights_count": True},
    {"merge_leaves": True},
]

_AUDITED_ONLY = [
    "max_features",
    "random_thresholds",
    "edges",
    "max_bins",
    "impute",
    "zero_weights_count",
    "unknown_settings",
]


def require_growable(rules: Dialect) -> None:
    """Refuse to grow a tree by rules that only describe another learner's."""
    names = [name for name in _AUDITED_ONLY if getattr(rules, name)]
    if names or not rules.directions:
        name = names[0] if names else 'directions="any"'
        raise OptionError(f"{name} describes a learner under audit; exactree grows no tree by it")
