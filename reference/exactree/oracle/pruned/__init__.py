"""A pruned tree is legal if some legal unpruned tree prunes to it.

trial     the tree, its rows and its passes; and how it differs from another
ties      the nodes of all the legal unpruned trees, and `legal` their splits
search    the method for each kind of pruner, which is one of the next three
savings   the recursion for costs that add up, with `costs` for each such pruner
raising   subtrees that may have been raised
listing   every legal unpruned tree in turn
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from exactree.dialect import Dialect, Engine, Pruner
from exactree.errors import CapacityError, TreeError, UndecidedError
from exactree.oracle.findings import Finding, Verdict, worst
from exactree.oracle.pruned.listing import against_every_tree
from exactree.oracle.pruned.search import over_all_ties
from exactree.oracle.pruned.ties import by_placement
from exactree.oracle.pruned.trial import Trial
from exactree.oracle.subject import Scope, Subject
from exactree.oracle.walk import node_findings
from exactree.pruning import CostComplexity
from exactree.tree import Tree
from exactree.two_stage import grow

# The findings, and what stays open with what would settle it.
Outcome = tuple[list[Finding], list[str]]

_TIED = (
    "the pruning, as not every unpruned tree that ties or draws allow could be tried; "
    "pass the learner's own as `unpruned`"
)
_NO_ALPHA = (
    "the pruning, as α is unknown, and our own cross-validation leads to another tree; "
    "give the learner's as `alpha`"
)
_UNKNOWN = "the whole tree, as it was grown with {}, which the {} dialect lacks; fit it without"
_MOVED = (
    "the splits, as pruning may have moved them from the rows that they were chosen on; "
    "audit the unpruned tree"
)
_HELD_OUT = (
    "the whole tree, as the rows that were held out are unknown, and ours lead to another tree; "
    "audit the unpruned tree, on the rows that grew it"
)


def _passes(rules: Dialect) -> tuple[Pruner, ...]:
    last = rules.pruning
    if type(last) is CostComplexity and last.alpha == 0 and not last.zero_prunes:
        last = None
    return tuple(pruner for pruner in (rules.collapse, last) if pruner is not None)


def _lacks_alpha(trial: Trial) -> bool:
    return isinstance(last := trial.passes[-1], CostComplexity) and last.alpha is None


def _step_by_step(trial: Trial, unpruned: Tree, engine: Engine) -> Outcome:
    """Audit the unpruned tree as one in its own right, and then the pruning of it.  [AUD-9]"""
    if unpruned.attributes != trial.tree.attributes or unpruned.schema != trial.tree.schema:
        raise TreeError("the unpruned tree has other columns or classes than the pruned one")
    rules = replace(trial.dialect, pruning=None)
    findings, unchecked = audit_pruned(Subject(unpruned, trial.for_growing, rules), engine)
    findings = [replace(f, message=f"in the unpruned tree, {f.message}") for f in findings]
    found = replace(trial, passes=trial.passes[-1:]).against(unpruned)
    if found and _lacks_alpha(trial):
        return findings, [*unchecked, _NO_ALPHA]
    return findings + found, unchecked


def _is_canonical(trial: Trial) -> bool:
    """Whether the canonical unpruned tree leads to this one, as it does for most peers."""
    with suppress(CapacityError):
        every = by_placement(replace(trial.dialect, collapse=None))
        grown = (grow(trial.for_growing, rules, trial.engine) for rules in every)
        return any(not trial.after(tree, trial.passes) for tree in grown)
    return False


def _searched(trial: Trial) -> Outcome:
    """The pruning of a tree that came without its unpruned one.  [TIED-1]"""
    rules, lacks_alpha = trial.dialect, _lacks_alpha(trial)
    can_grow = not rules.max_features and not rules.random_thresholds
    grows_first = trial.moves_splits or lacks_alpha or bool(rules.max_leaves)
    if can_grow and grows_first and _is_canonical(trial):
        return [], []
    found = trial.graded(partial(over_all_ties, trial))
    if found is None and can_grow and not lacks_alpha:
        found = [] if not grows_first and _is_canonical(trial) else against_every_tree(trial)
    return found or [], [_NO_ALPHA if lacks_alpha else _TIED] * (found is None)


def _pruning_outcome(subject: Subject, trial: Trial, engine: Engine) -> Outcome:
    if subject.unpruned is not None:
        return _step_by_step(trial, subject.unpruned, engine)
    if subject.refitted is not None:
        found, unchecked = _step_by_step(trial, subject.refitted, trial.engine)
        if worst(found) in (Verdict.CONFORMS, Verdict.ROUNDING) and not unchecked:
            return [finding for finding in found if finding.tree is trial.tree], []
    try:
        return _searched(trial)
    except UndecidedError as error:
        return [Finding(Verdict.UNDECIDED, "NUM-3", str(error), trial.tree, 0)], []


def audit_pruned(subject: Subject, engine: Engine) -> Outcome:
    """Findings, and what stays open, for a subject whose data is preprocessed.  [AUD-9]"""
    tree, rules, data = subject.tree, subject.dialect, subject.data
    if rules.unknown_settings:  # [AUD-7]
        return [], [_UNKNOWN.format(rules.unknown_settings, rules.name)]
    if not (passes := _passes(rules)):
        return node_findings(tree, data, rules, subject.scope, engine), []
    trial = Trial(tree, rules, *passes[-1].divide(data, rules.seed), passes, engine.alone())
    # After raising, a split was not chosen on the rows that now reach it.
    own = Scope.COUNTS if trial.moves_splits else Scope.SPLITS
    findings = node_findings(tree, trial.for_growing, rules, min(own, subject.scope), engine)
    unchecked: list[str] = []
    is_at_fault = own is Scope.SPLITS and worst(findings) is Verdict.VIOLATES
    if subject.scope is Scope.ALL and (subject.unpruned is not None or not is_at_fault):
        more, unchecked = _pruning_outcome(subject, trial, engine)
        findings += more
    elif own < subject.scope < Scope.ALL and trial.moves_splits and not findings:
        in_place = node_findings(tree, trial.for_growing, rules, subject.scope, trial.engine)
        unchecked = [_MOVED] * (worst(in_place) is not Verdict.CONFORMS)
    is_draw_unknown = trial.for_pruning is not data and tree.recipe is None
    if is_draw_unknown and worst(findings) is Verdict.VIOLATES:  # [TIED-7]
        return [], [_HELD_OUT]
    return findings, unchecked
