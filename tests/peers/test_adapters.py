"""The example adapters in docs/examples/, against the real programs' predictions."""

import runpy

import pytest

import exactree as et
from exactree.oracle import Scope, Subject, audit_subjects
from exactree.tree import Grouping, Hyperplane
from tests import outside

np = outside.module("numpy")
datasets = outside.module("sklearn.datasets")
obliquetree = outside.module("obliquetree")
stree = outside.module("stree")

pytestmark = pytest.mark.filterwarnings("ignore")


def adapter(name):
    return runpy.run_path(str(outside.ROOT / f"docs/examples/{name}_adapter.py"))["tree_of"]


def table(name):
    """Training rows, and those with noisy copies that fall between them."""
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    X = X[:, :5]
    noise = np.random.default_rng(0).normal(size=X.shape) * X.std(axis=0)
    return X, y, np.vstack([X, X + noise / 2])


def kinds_of_test(tree):
    tests = [node.test for node in tree.nodes if isinstance(node, et.Branch)]
    return {
        "oblique" if isinstance(t, Hyperplane) and t.normal.axis is None else type(t) for t in tests
    }


def counts_report(tree, X, y):
    data = et.data.conformed(tree.schema, X, y)
    return audit_subjects([Subject(tree, data, et.resolve(), Scope.COUNTS)])


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_obliquetree_predicts_and_counts_as_its_tree_does(name):
    X, y, probes = table(name)
    model = obliquetree.Classifier(max_depth=5, random_state=0).fit(X, y)
    tree = adapter("obliquetree")(model, X, y)
    assert "oblique" in kinds_of_test(tree)
    assert tree.predict(probes) == model.predict(probes).tolist()
    assert counts_report(tree, X, y).findings == ()


def test_obliquetree_with_categories_and_missing_values():
    rng = np.random.default_rng(1)
    X = np.column_stack([rng.integers(0, 5, 200), rng.normal(size=200)])
    y = (np.isin(X[:, 0], [1, 3]) ^ (X[:, 1] > 0.8)).astype(int)
    X[rng.random(200) < 0.1, 1] = np.nan
    model = obliquetree.Classifier(use_oblique=False, categories=[0], max_depth=4).fit(X, y)
    tree = adapter("obliquetree")(model, X, y)
    assert kinds_of_test(tree) == {Grouping, Hyperplane}
    assert tree.predict(X) == model.predict(X).tolist()


def test_obliquetree_without_oblique_tests_is_a_legal_cart_tree():
    X, y, _ = table("wine")
    model = obliquetree.Classifier(use_oblique=False, max_depth=3).fit(X, y)
    assert et.audit(adapter("obliquetree")(model, X, y), X, y, max_depth=3).ok


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"normalize": True},
        {"kernel": "liblinear", "multiclass_strategy": "ovr", "normalize": True},
        {"max_features": 3, "splitter": "best", "normalize": True},
    ],
    ids=["default", "normalised", "liblinear", "subspace"],
)
def test_stree_predicts_and_counts_as_its_tree_does(name, settings):
    X, y, probes = table(name)
    y = np.array(["c", "a", "b"])[y]
    model = stree.Stree(random_state=0, max_iter=2000, **settings).fit(X, y)
    tree = adapter("stree")(model, X, y)
    assert kinds_of_test(tree) == {"oblique"}
    assert tree.predict(probes) == model.predict(probes).tolist()
    assert counts_report(tree, X, y).findings == ()


def test_stree_with_a_curved_kernel_is_refused():
    X, y, _ = table("iris")
    with pytest.raises(ValueError, match="a plane"):
        adapter("stree")(stree.Stree(kernel="rbf").fit(X, y), X, y)
