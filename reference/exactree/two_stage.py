"""The paper's §1.2: Figure 1, which finds a node's test, and Figure 2, the whole procedure."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby
from operator import attrgetter

from exactree.candidate import Feature, Split, optimal
from exactree.criteria import Criterion
from exactree.data import Dataset, Records
from exactree.dialect import Dialect, Engine, Pruner, Search
from exactree.hunt import hunt
from exactree.orders import best_first, in_parallel
from exactree.parallel import is_worth_sharing
from exactree.recursion import run
from exactree.splits import Definition, candidate_features
from exactree.tree import CUSTOM, Normal, Tree

# The documents' code alone.
DEFINITION = Engine(Definition)


def best_test(search: Search, rules: Dialect) -> tuple[Split | None, Sequence[Normal]]:
    """Figure 1: the canonical split of a node, and the normals that were tried.  [TWO-1]"""
    normals = stage_one(search.records, rules)  # step 2
    splits = stage_two(search, normals, rules, ties=rules.tie_break is not None)  # step 3
    return canonical(splits, search.records, rules), normals


def stage_one(records: Records, rules: Dialect) -> Sequence[Normal]:
    """Step 2: the candidate normals, from each of the dialect's finders in turn.  [TWO-2]"""
    lists = [finder(records, rules) for finder in rules.directions]
    return lists[0] if len(lists) == 1 else _each_direction_once(chain.from_iterable(lists))


def stage_two(
    search: Search, normals: Sequence[Normal], rules: Dialect, *, ties: bool = True
) -> list[Split]:
    """Step 3, where the nominal and ordinal columns compete with the normals.  [TWO-1]"""
    return winners(search, candidate_features(normals, search.records), rules, ties=ties)


def winners(
    search: Search, features: Sequence[Feature], rules: Dialect, *, ties: bool = True
) -> list[Split]:
    """The two halves of step 3: every legal split, or without `ties` the first.  [TWO-1]"""
    if rules.selection is not None:  # a peer's own step 3
        return rules.selection.winners(search, features, rules, ties=ties)
    thresholds = best_thresholds(search, features, rules, ties=ties)  # step 3a
    return best_of(thresholds, rules)  # step 3b


def best_thresholds(
    search: Search, features: Sequence[Feature], rules: Dialect, *, ties: bool = True
) -> list[list[Split]]:
    """Step 3a: the optimal splits along each normal. A search may omit sure losers.  [TWO-3]"""
    if rules.threshold_criterion is None:
        candidates = search.contenders(features, rules, ties=ties)
    else:  # a loser by this criterion can still win step 3b, so each is searched alone
        rules = replace(rules, criterion=rules.threshold_criterion)
        candidates = [split for each in features for split in search.contenders([each], rules)]
    along_each = groupby(candidates, attrgetter("feature"))
    return [optimal(list(splits), rules.criterion) for _, splits in along_each]


def best_of(thresholds: list[list[Split]], rules: Dialect) -> list[Split]:
    """Step 3b: the best of those hyperplanes, and all that tie with it.  [TWO-4]"""
    if rules.threshold_criterion is not None and thresholds:
        return _best_offers(thresholds, rules.criterion)
    return optimal(list(chain.from_iterable(thresholds)), rules.criterion)


def induce(data: Dataset, rules: Dialect, engine: Engine) -> Tree:
    """Figure 2.  [TWO-5]"""
    prepared = rules.preprocessing.prepare(data)  # step 1  [TWO-6]
    for_growing = for_pruning = prepared
    if rules.pruning is not None:
        for_growing, for_pruning = rules.pruning.divide(prepared, rules.seed)
    tree = grow(for_growing, rules, engine)  # step 2
    tree = pruned(tree, rules.pruning, for_pruning, rules, engine)  # step 3
    recipe = rules.recipe or CUSTOM
    return replace(tree, schema=data.schema, preprocessing=rules.preprocessing, recipe=recipe)


def grow(data: Dataset, dialect: Dialect, engine: Engine) -> Tree:
    """Step 2 of Figure 2: Hunt's algorithm, with Figure 1 at each node.  [TWO-5]"""
    root, rules = Records.of(data), dialect.on(data)
    if rules.max_leaves is not None:  # the same steps, in another order
        nodes = best_first(root, rules, best_test, engine)
    elif is_worth_sharing(engine.executor, len(root)):
        nodes = in_parallel(root, rules, best_test, engine)
    else:
        growth = hunt(engine.search(root), 0, root.majority, rules, best_test, engine.observer)
        nodes = run(growth).nodes()
    tree = Tree(data.schema, nodes, voting=rules.voting)
    return pruned(tree, rules.collapse, data, dialect, engine)  # only some peers have this pass


def pruned(
    tree: Tree, pruner: Pruner | None, data: Dataset, rules: Dialect, engine: Engine
) -> Tree:
    """Step 3 of Figure 2. The pruners are in `pruning/`.  [TWO-7]"""
    if pruner is None:
        return tree
    after = pruner(tree, data, rules, engine)
    engine.announce(Pass(pruner, tree, after))
    return after


# What the paper leaves open: ties, repeated normals, and a criterion for each half of step 3.


def canonical(splits: Sequence[Split], records: Records, rules: Dialect) -> Split | None:
    """The first of the tied splits, unless the dialect has a tie-break.  [TIE-3]"""
    if rules.tie_break and splits and (splits[1:] or splits[0].any_partition):
        return rules.tie_break(splits, records)
    return splits[0] if splits else None


def _each_direction_once(normals: Iterable[Normal]) -> list[Normal]:
    unique: dict[object, Normal] = {}
    for normal in normals:
        unique.setdefault(normal.direction if normal.axis is None else normal.axis, normal)
    return list(unique.values())


def _best_offers(thresholds: list[list[Split]], criterion: Criterion) -> list[Split]:
    """Each normal offers any of its tied thresholds. The best of their first offers comes first."""
    first = optimal([tied[0] for tied in thresholds], criterion)
    least = hurdle(thresholds, criterion).score(criterion)
    others = (split for split in chain.from_iterable(thresholds) if split not in first)
    return first + [split for split in others if split.score(criterion) >= least]


def hurdle(thresholds: list[list[Split]], criterion: Criterion) -> Split:
    """What a winner must match: the best normal when each offers its worst tied threshold."""
    worst = [min(tied, key=lambda split: split.score(criterion)) for tied in thresholds]
    return optimal(worst, criterion)[0]


@dataclass(frozen=True, slots=True)
class Pass:
    """The event that closes one pass of pruning."""

    pruner: Pruner
    before: Tree
    after: Tree
