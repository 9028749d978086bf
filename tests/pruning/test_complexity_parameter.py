import random
from dataclasses import replace
from fractions import Fraction as F

import pytest

import exactree as et
from exactree.api import FAST
from exactree.dialects.rpart.pruning import Account, Complexities, ComplexityParameter, account_for
from exactree.errors import OptionError
from exactree.tree import Leaf

pytestmark = pytest.mark.clause("RPART-7", "RPART-8")
FULL = {"dialect": "rpart", "min_split": 2, "min_leaf": 1}


def line(classes):
    return et.as_dataset([[x] for x in range(len(classes))], list(map(int, classes)))


def test_the_specs_example_is_not_optimal():
    data = line("10001001001100")
    assert et.fit(data, cp=0.11, **FULL).leaf_count == 2


def test_a_weaker_child_is_counted_as_a_leaf():
    strong, weak = (Account(4, 1, 1), 5), (Account(1, 0, 2), 2)
    assert account_for(13, [strong, weak]) == Account(6, 7, 1)
    assert account_for(11, [strong, weak]) == Account(4, 3, 2)
    assert account_for(5, [strong, weak]) == Account(1, 1, 4)
    # On a tie the right child is taken first, and here that settles it.
    assert account_for(10, [(Account(1, 3, 1), 9), weak]) == Account(F(1, 3), 9, 3)


def by_the_clause(tree, alpha):
    """Each weighed branch's complexity, by the five steps of RPART-7 as they are written."""
    found = {}

    def errors(index):
        return sum(tree.nodes[index].counts) - max(tree.nodes[index].counts)

    def mean_class(index):
        return F(tree.nodes[index].counts[1], sum(tree.nodes[index].counts))

    def visit(index, b):
        R = errors(index)
        if isinstance(tree.nodes[index], Leaf) or min(R, b) <= alpha:
            return alpha, R, 0
        left, right = sorted(tree.nodes[index].children, key=mean_class)
        reports = {left: visit(left, min(R, b) - alpha)}
        g = F(R - reports[left][1], reports[left][2] + 1)
        reports[right] = visit(right, min(b, max(g, R - errors(left))) - alpha)

        def weighed():
            _, risk, splits = map(sum, zip(*reports.values(), strict=True))
            return F(R - risk, splits + 1), risk, splits + 1

        for child in sorted([right, left], key=lambda child: reports[child][0]):
            if weighed()[0] <= reports[child][0]:
                break
            reports[child] = (0, errors(child), 0)
        found[index] = c = weighed()[0]
        return weighed() if c > alpha else (c, R, 0)

    visit(0, errors(0))
    return found


@pytest.mark.parametrize("seed", range(60))
def test_the_pass_follows_its_clause(seed):
    source = random.Random(seed)
    data = line([0, 1, *(source.randrange(2) for _ in range(source.randint(8, 28)))])
    data = data.weighted([source.randint(1, 1 + seed % 4) for _ in data.y])
    tree = et.fit(data, prune="none", **FULL)
    whole = min(tree.nodes[0].counts)
    for alpha in (F(1, 3), F(1, 2), F(2, 3), 1, F(3, 2), 2, 3):
        events, further = [], source.choice([None, 0, alpha + F(1, 2)])
        pruner = ComplexityParameter(F(alpha, whole), further and F(further, whole))
        pruned = pruner(tree, data, et.resolve("rpart"), replace(FAST, observer=events.append))
        limit, found = max(alpha, further or 0), by_the_clause(tree, alpha)
        assert events == [Complexities(limit, found)]
        assert pruned == tree.cut_at(
            {i for i in range(tree.node_count) if found.get(i, 0) <= limit}
        )


@pytest.mark.clause("AUD-5", "AUD-9")
def test_what_the_audit_needs_to_know():
    assert ComplexityParameter(1).nudged(2) == ComplexityParameter(3)
    assert ComplexityParameter(1, 5).nudged(2) == ComplexityParameter(3, 7)
    assert ComplexityParameter().clause == "RPART-7"


def test_a_multiway_tree_is_refused():
    data = et.as_dataset([["a"], ["b"], ["c"]], [0, 1, 2])
    with pytest.raises(OptionError, match=r"^cp prunes binary trees only; use prune='ccp'$"):
        et.fit(data, dialect="hunt", prune=ComplexityParameter())
