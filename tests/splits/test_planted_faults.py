"""Faults planted in fast/ grow illegal trees, and the default audit refutes each of them.

The mutants are mutmut's, made from the source as it stands. A mutant stays switched on while its
tree is audited. Which trees are legal is settled beforehand, by listing them from the definition.
"""

import contextlib
import cProfile
import gc
import os
import random
import signal
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

import exactree as et
from exactree.data import Records
from exactree.pruning.cost_complexity import AlphaChoice
from exactree.testing import legal_trees
from exactree.testing.legal import can_list
from exactree.tree import Branch, partition
from tests import outside

outside.module("mutmut")
from tools.mutation.mutants import SOURCE, mutants_of  # noqa: E402
from tools.mutation.trial import forked  # noqa: E402

MUTANTS = int(os.environ.get("EXACTREE_MUTANTS", "300"))  # the size of a seeded sample
SECONDS = 0.6  # of CPU for a mutant, since some never stop


def table(rows, classes, values=(1000, 1000, 40), *, gaps=0, weighted=False, nominal=()):
    """Columns with so many values each, and classes that follow them loosely."""
    source = random.Random(f"{rows} {classes} {values}")
    X = [[source.randrange(count) for count in values] for _ in range(rows)]
    leans = [sum(x / count for x, count in zip(row, values, strict=True)) for row in X]
    y = [int(classes * (lean + source.gauss(0, 0.3))) % classes for lean in leans]
    X = [[None if source.random() < gaps else x for x in row] for row in X]
    weights = [source.randint(1, 99) / 10 for _ in y] if weighted else None
    return et.as_dataset(X, y, weights, nominal=nominal)


def cases():
    """Small and large nodes, fine and coarse columns, each criterion, and each kind of pruning."""
    coarse, shallow = (4, 3, 5, 2, 6), {"max_depth": 2}
    yield table(14, 2), {}
    yield table(40, 5), {"max_depth": 3, "min_leaf": 3}
    yield table(700, 2), shallow
    yield table(300, 3), shallow | {"criterion": "entropy"}
    yield table(300, 8, weighted=True), shallow
    yield table(600, 6, gaps=0.02), shallow
    yield table(5000, 2, (10**6, 50)), shallow
    yield table(150, 2), shallow | {"criterion": "gain_ratio", "min_leaf": 5}
    yield table(150, 3, gaps=0.1), shallow | {"criterion": "error"}
    yield table(120, 2, gaps=0.1, weighted=True), shallow | {"min_leaf_share": 0.1}
    yield table(400, 3, coarse), {"max_depth": 3}
    yield table(400, 2, coarse, weighted=True), {"max_depth": 3, "criterion": "entropy"}
    yield table(80, 3, (6, 1000, 5), nominal=[0, 2]), shallow
    yield table(90, 2), shallow | {"directions": [[1, 1, 25], [1, -1, 0], [0, 1, 0]]}
    yield table(90, 3), {"dialect": "sklearn", "max_depth": 3}
    pruned = {"max_depth": 4, "min_leaf": 5}
    yield table(160, 2), pruned | {"prune": "ccp", "alpha": 0.015}
    yield table(160, 3, weighted=True), pruned | {"prune": "ccp", "alpha": 0.02, "risk": "impurity"}
    yield (
        table(130, 2, weighted=True),
        {"max_depth": 3, "min_leaf": 9, "prune": "ccp", "cv_folds": 2},
    )
    yield table(140, 3, coarse), pruned | {"prune": "pessimistic", "penalty": 1.5}
    yield table(600, 2), pruned | {"prune": "ccp", "alpha": 0.01, "min_leaf": 20}
    yield table(140, 2), pruned | {"prune": "ebp"}
    yield table(100, 2), pruned | {"dialect": "paper"}
    yield table(100, 2, gaps=0.05), {"dialect": "c45", "min_cases": 5}
    yield table(120, 3, (1000, 4, 30), nominal=[1]), {"dialect": "j48", "min_cases": 5}
    yield table(120, 3, gaps=0.05), {"dialect": "rpart", "cp": 0.03}


def outline(tree, data):
    """The rows and the class weights at each depth, which is all that tells legal trees apart."""
    found, pending = set(), [(0, 0, Records.of(tree.preprocessing.prepare(data)))]
    for index, depth, records in pending:
        found.add((depth, frozenset(records.rows), records.counts))
        if isinstance(node := tree.nodes[index], Branch):
            parts = partition(records, node.test, node.missing)
            pending += [(c, depth + 1, p) for c, p in zip(node.children, parts, strict=True) if p]
    return frozenset(found)


def no_tie(splits, records):
    raise AssertionError("trees are not listed under these rules, so this table may have no tie")


def expected_verdicts(data, options):
    """By outline. Any other tree violates."""
    rest = dict(options)
    rules = et.resolve(rest.pop("dialect", "cart"), **rest)
    if can_list(rules):
        return {outline(tree, data): "conforms" for tree in legal_trees(data, dialect=rules)}
    # Another draw of the folds could choose any tree of the pruning path.
    events, rules = [], replace(rules, tie_break=no_tie)
    tree = et.fit(data, dialect=rules, definition=True, observer=events.append)
    (path,) = [event.path for event in events if isinstance(event, AlphaChoice)]
    others = {outline(path.at(step.alpha), data): "undecided" for step in path.steps}
    return others | {outline(tree, data): "conforms"}


def functions_entered(data, options):
    profile = cProfile.Profile(builtins=False, subcalls=False)
    profile.runcall(et.fit, data, **options)
    return {(Path(e.code.co_filename), e.code.co_qualname) for e in profile.getstats()}


def verdicts_under(mutant, trials):
    """For each illegal tree of the mutant: the case, the right verdict and the audit's."""
    mutant.switch_on()
    signal.setitimer(signal.ITIMER_PROF, SECONDS)
    for number, (data, options, expected, entered) in enumerate(trials):
        tree = None
        if (SOURCE / mutant.file, mutant.function) in entered:
            with contextlib.suppress(Exception):
                tree = et.fit(data, **options)
        if (
            tree is not None
            and (right := expected.get(outline(tree, data), "violates")) != "conforms"
        ):
            left, _ = signal.setitimer(signal.ITIMER_PROF, 0)
            yield number, right, et.audit(tree, data).verdict
            signal.setitimer(signal.ITIMER_PROF, left)


@pytest.mark.thorough
@pytest.mark.clause("AUD-1", "AUD-9", "SWEEP-1")
def test_the_audit_refutes_every_illegal_tree_of_a_faulty_search():
    trials = [(*case, expected_verdicts(*case), functions_entered(*case)) for case in cases()]
    for data, options, expected, _ in trials:
        tree = et.fit(data, **options)
        assert expected[outline(tree, data)] == et.audit(tree, data).verdict == "conforms"
    files = [path.relative_to(SOURCE).as_posix() for path in sorted(SOURCE.glob("fast/**/*.py"))]
    every = [mutant for file in files for mutant in mutants_of(file)]
    refuted, missed = Counter(), []
    gc.freeze()  # or each child would copy the whole heap at its first collection
    for mutant in random.Random(0).sample(every, min(MUTANTS, len(every))):
        verdicts, status = forked(partial(verdicts_under, mutant, trials))
        assert status in (0, -signal.SIGPROF), f"the audit failed under {mutant}"
        refuted.update(number for number, _, verdict in verdicts if verdict == "violates")
        missed += [f"case {n}: {v} under {mutant}" for n, right, v in verdicts if v != right]
    gc.unfreeze()
    print(f"of {len(every)} mutants; {refuted.total()} trees refuted: {sorted(refuted.items())}")
    assert not missed, "\n".join(missed)
    pruned = [n for n in refuted if trials[n][1].keys() & {"prune", "min_cases", "cp"}]
    assert min(len(pruned), len(refuted) - len(pruned)) >= 5
