import exactree as et
from exactree.tree import Branch, Grouping, Leaf, Stay, Tree, flatten

LEVELS = ["3", "8", "20", "60", "150"]
DOSES = et.as_dataset(
    [[level] for level in LEVELS],
    ["none", "none", "some", "full", "full"],
    names=["dose"],
    ordinal={"dose": LEVELS},
)


def test_a_branch_lists_only_the_values_that_can_reach_it():
    tree = et.fit(DOSES)
    assert str(tree).splitlines()[1:] == [
        "dose in {3, 8}: none [0, 2, 0]",
        "dose in {20, 60, 150}",
        "|   dose = 20: some [0, 0, 1]",
        "|   dose in {60, 150}: full [2, 0, 0]",
    ]
    assert tree.path(3) == ["dose in {20, 60, 150}", "dose = 20"]


def test_a_branch_that_no_value_can_take_is_not_called_missing():
    twice = Branch(Grouping(0, ((0,), (1, 2, 3, 4))), Stay(), 0)
    nodes = flatten(0, lambda depth: (twice, [2, depth + 1]) if depth < 2 else (Leaf(0), []))
    assert Tree(DOSES.schema, nodes).path(3) == ["dose in {8, 20, 60, 150}", "dose = 3"]
