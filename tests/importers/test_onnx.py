"""ONNX trees: the operators' definitions, onnxruntime's predictions, and damaged files."""

import math
import random

import pytest

import exactree as et
from exactree.capacity import MAX_TREE_BYTES
from exactree.cli import main
from exactree.errors import CapacityError, DataError, OptionError, TreeError
from exactree.importers.onnx_trees import trees_of
from tests import outside

np = outside.module("numpy")
onnx = outside.module("onnx")
onnxruntime = outside.module("onnxruntime")
skl2onnx = outside.module("skl2onnx")
datasets = outside.module("sklearn.datasets")
Forest = outside.module("sklearn.ensemble").RandomForestClassifier
Cart = outside.module("sklearn.tree").DecisionTreeClassifier

helper, FLOAT, DOUBLE = onnx.helper, onnx.TensorProto.FLOAT, onnx.TensorProto.DOUBLE
MODES = ["LEQ", "LT", "GTE", "GT", "EQ", "NEQ", "MEMBER"]
DATA = et.as_dataset([[0], [1], [2]], ["a", "b", "c"])


def tensor(values, dtype=np.float32):
    return onnx.numpy_helper.from_array(np.array(values, dtype=dtype))


def model_of(nodes, outputs, version, element=FLOAT):
    given = [helper.make_tensor_value_info("X", element, [None, 1])]
    results = [helper.make_tensor_value_info(name, kind, None) for name, kind in outputs.items()]
    opsets = [helper.make_opsetid("", 21), helper.make_opsetid("ai.onnx.ml", version)]
    graph = helper.make_graph(nodes, "trees", given, results)
    return helper.make_model(graph, opset_imports=opsets, ir_version=10)


def classifier(element=FLOAT, **changes):
    """x ≤ 1 gives a, and anything else gives c."""
    attributes = {
        "nodes_treeids": [0, 0, 0],
        "nodes_nodeids": [0, 1, 2],
        "nodes_featureids": [0, 0, 0],
        "nodes_modes": ["BRANCH_LEQ", "LEAF", "LEAF"],
        "nodes_values": [1.0, 0.0, 0.0],
        "nodes_truenodeids": [1, 0, 0],
        "nodes_falsenodeids": [2, 0, 0],
        "class_treeids": [0, 0],
        "class_nodeids": [1, 2],
        "class_ids": [0, 2],
        "class_weights": [1.0, 1.0],
        "classlabels_strings": ["a", "b", "c"],
    }
    node = helper.make_node(
        "TreeEnsembleClassifier", ["X"], ["Y", "P"], domain="ai.onnx.ml", **attributes | changes
    )
    return model_of([node], {"Y": onnx.TensorProto.STRING, "P": FLOAT}, 3, element)


def ensemble(after=(), **changes):
    """The same tree in opset 5."""
    attributes = {
        "n_targets": 3,
        "tree_roots": [0],
        "nodes_featureids": [0],
        "nodes_modes": tensor([0], np.uint8),
        "nodes_splits": tensor([1]),
        "nodes_trueleafs": [1],
        "nodes_truenodeids": [0],
        "nodes_falseleafs": [1],
        "nodes_falsenodeids": [1],
        "leaf_targetids": [0, 2],
        "leaf_weights": tensor([1, 1]),
    }
    node = helper.make_node(
        "TreeEnsemble", ["X"], ["P"], domain="ai.onnx.ml", **attributes | changes
    )
    return model_of([node, *after], {"L": onnx.TensorProto.STRING} if after else {"P": FLOAT}, 5)


def run(model, rows, dtype=np.float32):
    session = onnxruntime.InferenceSession(model.SerializeToString())
    return session.run(None, {"X": np.array(rows, dtype=dtype)})


def exported(estimator, X):
    return skl2onnx.to_onnx(estimator, X[:1].astype(np.float32), options={"zipmap": False})


def in_opset_5(estimators, columns):
    """Fitted trees as one TreeEnsemble, with a copy of each for every column of scores."""
    nodes, leaves, roots = [], [], []
    for tree in (estimator.tree_ for estimator in estimators):
        is_leaf = tree.children_left < 0
        branches = np.flatnonzero(~is_leaf)
        for target, column in enumerate(columns):
            place = (
                np.where(is_leaf, is_leaf.cumsum() + len(leaves), (~is_leaf).cumsum() + len(nodes))
                - 1
            )
            roots.append(len(nodes))
            for i in branches:
                links = [
                    (int(is_leaf[c]), int(place[c]))
                    for c in (tree.children_left[i], tree.children_right[i])
                ]
                nodes.append((int(tree.feature[i]), tree.threshold[i], *links[0], *links[1]))
            leaves += [
                (target, share / len(estimators)) for share in tree.value[is_leaf, 0, column]
            ]
    features, splits, *links = map(list, zip(*nodes, strict=True))
    names = ["nodes_trueleafs", "nodes_truenodeids", "nodes_falseleafs", "nodes_falsenodeids"]
    model = ensemble(
        n_targets=len(columns),
        tree_roots=roots,
        nodes_featureids=features,
        nodes_modes=tensor([0] * len(nodes), np.uint8),
        nodes_splits=tensor(splits),
        leaf_targetids=[target for target, _ in leaves],
        leaf_weights=tensor([share for _, share in leaves]),
        **dict(zip(names, links, strict=True)),
    )
    model.graph.input[0].type.tensor_type.shape.dim[1].dim_value = estimators[0].n_features_in_
    return model


def table(name):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    return X[::2, :4], y[::2]


def probes_for(X):
    """The rows, the points midway between them where thresholds lie, and missing values."""
    rng = np.random.default_rng(0)
    ordered = np.sort(X, axis=0)
    probes = np.vstack([X, rng.permuted((ordered[1:] + ordered[:-1]) / 2, axis=0), X])
    probes[-len(X) :][rng.random(X.shape) < 0.3] = np.nan
    return probes


def mean_shares(model, X, y, probes):
    trees = trees_of(model, et.as_dataset(X, y))
    return np.mean([np.array(tree.class_shares(probes), dtype=float) for tree in trees], axis=0)


@pytest.mark.clause("IMPORT-6")
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("tracks_true", [0, 1])
def test_each_mode_routes_as_onnxruntime_does(mode, tracks_true):
    rows = [[-2], [0.1], [0.1 + 1e-12], [0.1000001], [0.0999999], [3], [math.nan]]
    data = et.as_dataset(rows, list("abcabca"))
    flags = "nodes_missing_value_tracks_true"
    for threshold in [-2.0] if mode == "MEMBER" else [0.1, math.inf, -math.inf]:
        members = (
            {"membership_values": tensor([threshold, 3, math.nan])} if mode == "MEMBER" else {}
        )
        code = tensor([MODES.index(mode)], np.uint8)
        models = [
            ensemble(
                nodes_modes=code,
                nodes_splits=tensor([threshold]),
                **members,
                **{flags: [tracks_true]},
            )
        ]
        if not members:
            modes, values = [f"BRANCH_{mode}", "LEAF", "LEAF"], [threshold, 0.0, 0.0]
            models.append(
                classifier(nodes_modes=modes, nodes_values=values, **{flags: [tracks_true, 0, 0]})
            )
        for model in models:
            expected = ["abc"[j] for j in run(model, rows)[-1].argmax(axis=1)]
            assert trees_of(model, data)[0].predict(rows) == expected


@pytest.mark.clause("IMPORT-3")
def test_a_double_model_keeps_double_precision():
    rows = [[0.1], [math.nextafter(0.1, 1)]]
    model = classifier(
        DOUBLE, nodes_values=None, nodes_values_as_tensor=tensor([0.1, 0, 0], np.float64)
    )
    assert (
        trees_of(model, DATA)[0].predict(rows)
        == run(model, rows, np.float64)[0].tolist()
        == ["a", "c"]
    )


@pytest.mark.clause("IMPORT-5")
@pytest.mark.parametrize("name", ["iris", "breast_cancer"])
@pytest.mark.parametrize("count", [1, 5])
def test_class_shares_agree_with_onnxruntime(name, count):
    X, y = table(name)
    fitted, probes = Forest(count, max_depth=3, random_state=0).fit(X, y), probes_for(X)
    for model in [exported(fitted, X), in_opset_5(fitted.estimators_, range(len(set(y))))]:
        assert len(trees_of(model, et.as_dataset(X, y))) == count
        assert mean_shares(model, X, y, probes) == pytest.approx(run(model, probes)[-1], abs=1e-6)


@pytest.mark.clause("IMPORT-5")
def test_one_target_is_the_second_of_two_classes():
    X, y = table("breast_cancer")
    model = in_opset_5(Forest(3, max_depth=2, random_state=0).fit(X, y).estimators_, [1])
    assert mean_shares(model, X, y, X)[:, 1] == pytest.approx(run(model, X)[0][:, 0], abs=1e-6)


@pytest.mark.clause("IMPORT-3")
def test_a_label_encoder_names_the_targets():
    after = [
        helper.make_node("ArgMax", ["P"], ["J"], axis=1, keepdims=0),
        helper.make_node(
            "LabelEncoder",
            ["J"],
            ["L"],
            domain="ai.onnx.ml",
            keys_int64s=[2, 0, 1],
            values_strings=list("abc"),
        ),
    ]
    model, rows = ensemble(after), [[0], [2]]
    assert trees_of(model, DATA)[0].predict(rows) == run(model, rows)[0].tolist() == ["b", "a"]


@pytest.mark.clause("IMPORT-4")
def test_a_tree_of_one_leaf_and_ids_in_any_order():
    assert trees_of(ensemble(nodes_falsenodeids=[0]), DATA)[0].nodes[0].label == 0
    assert trees_of(ensemble(nodes_falsenodeids=[0]), DATA)[0].node_count == 1
    model = classifier(
        nodes_nodeids=[7, 2, 1], nodes_truenodeids=[2, 0, 0], nodes_falsenodeids=[1, 0, 0]
    )
    rows = [[0], [2]]
    assert trees_of(model, DATA)[0].predict(rows) == run(model, rows)[0].tolist() == ["c", "a"]


@pytest.mark.clause("IMPORT-4")
def test_a_deep_tree_needs_no_recursion():
    n = 5000
    model = ensemble(
        nodes_featureids=[0] * n,
        nodes_modes=tensor([0] * n, np.uint8),
        nodes_splits=tensor(range(n)),
        nodes_trueleafs=[1] * n,
        nodes_truenodeids=[i % 2 for i in range(n)],
        nodes_falseleafs=[0] * (n - 1) + [1],
        nodes_falsenodeids=[*range(1, n), 0],
    )
    (tree,) = trees_of(model, DATA)
    assert (tree.depth, tree.predict([[4998], [4999]])) == (n, ["a", "c"])


@pytest.mark.clause("IMPORT-7")
@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
@pytest.mark.parametrize("options", [{}, {"criterion": "entropy", "max_depth": 2}], ids=str)
def test_an_exported_tree_conforms(name, options):
    X, y = table(name)
    fitted = Cart(random_state=0, **options).fit(X, y)
    for model in [exported(fitted, X), in_opset_5([fitted], range(len(set(y))))]:
        report = et.audit(model, X, y, **options)
        assert (report.verdict, report.unchecked) == ("conforms", ()), str(report)


def tampered(model, name, index, value):
    (attribute,) = [each for each in model.graph.node[0].attribute if each.name == name]
    attribute.floats[index] = value
    return model


@pytest.mark.clause("IMPORT-7")
@pytest.mark.parametrize(
    ("name", "value", "clause"), [("nodes_values", 1.3, "GAIN-4"), ("class_weights", 0.99, "AUD-3")]
)
def test_a_tampered_tree_is_refuted(name, value, clause):
    X, y = table("iris")
    model = exported(Cart(max_depth=2, random_state=0).fit(X, y), X)
    report = et.audit(
        tampered(model, name, 0 if clause == "GAIN-4" else 1, value), X, y, max_depth=2
    )
    assert clause in {finding.clause for finding in report.findings}


@pytest.mark.clause("IMPORT-5")
def test_a_leaf_that_holds_only_a_label_states_no_shares():
    X, y = [[0], [0], [0], [2]], ["a", "a", "b", "c"]
    assert et.audit(classifier(), X, y).ok
    report = et.audit(classifier(class_ids=[1, 2]), X, y)
    assert [finding.clause for finding in report.findings] == ["HUNT-5"]


@pytest.mark.clause("IMPORT-7")
def test_members_are_confirmed_but_refuted_only_by_name():
    X, y = table("wine")
    whole = Forest(3, bootstrap=False, max_features=None, random_state=0).fit(X, y)
    assert et.audit(exported(whole, X), X, y, strict=True).ok
    drawn = Forest(3, max_features=None, random_state=0).fit(X, y)
    model = exported(drawn, X)
    report = et.audit(model, X, y)
    assert (report.verdict, report.exit_status) == ("undecided", 3)
    assert report.unchecked[0].startswith("3 of the 3 trees")
    weights = np.bincount(drawn.estimators_samples_[1], minlength=len(X))
    assert et.audit(model, X, y, weights, member=1, strict=True).ok
    assert et.audit(model, X, y, weights, member=2).verdict == "violates"
    with pytest.raises(OptionError, match="from 0 to 2"):
        et.audit(model, X, y, member=3)


def external_tensor():
    outside_numbers = tensor([1])
    onnx.external_data_helper.set_external_data(outside_numbers, "numbers.bin")
    return outside_numbers


def scaled_first():
    model = classifier()
    model.graph.node[0].input[0] = "Z"
    model.graph.node.append(helper.make_node("Scaler", ["X"], ["Z"], domain="ai.onnx.ml"))
    return model


@pytest.mark.clause("IMPORT-3", "IMPORT-4")
@pytest.mark.parametrize(
    ("model", "message"),
    [
        (classifier(nodes_truenodeids=[0, 0, 0]), "reached twice"),
        (classifier(nodes_truenodeids=[9, 0, 0]), "no node 9"),
        (classifier(nodes_truenodeids=[2, 0, 0]), "does not lead to node 1"),
        (classifier(nodes_nodeids=[0, 1, 1]), "same id"),
        (classifier(nodes_values=[1.0]), "nodes_values has 1 entries"),
        (classifier(nodes_values=[math.nan] * 3), "not a number"),
        (classifier(nodes_featureids=[5, 0, 0]), "feature 5"),
        (classifier(nodes_featureids=["0"] * 3), "not a list of int"),
        (classifier(nodes_modes=["BRANCH_NEAR", "LEAF", "LEAF"]), "unknown mode"),
        (classifier(class_ids=[0, 3]), "not listed"),
        (classifier(class_weights=[1.0, -1.0]), "boosting"),
        (classifier(post_transform="LOGISTIC"), "boosting"),
        (classifier(base_values=[0.5, 0.0, 0.0]), "boosting"),
        (classifier(classlabels_strings=None), "no class labels"),
        (classifier(onnx.TensorProto.FLOAT16), "must be float"),
        (scaled_first(), "pass through Scaler"),
        (ensemble(nodes_trueleafs=[0]), "reached twice"),
        (ensemble(tree_roots=[0, 0]), "reached twice"),
        (ensemble(tree_roots=[-1]), "no node -1"),
        (ensemble(tree_roots=None), "no trees"),
        (ensemble(nodes_falsenodeids=[2]), "no leaf 2"),
        (ensemble(nodes_modes=tensor([6], np.uint8)), "fewer sets"),
        (ensemble(nodes_splits=external_tensor()), "another file"),
        (ensemble(aggregate_function=3), "boosting"),
        (ensemble([helper.make_node("Gather", ["P", "P"], ["L"])]), "Gather hides"),
        (onnx.ModelProto(), "found 0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_model_is_refused(model, message):
    with pytest.raises(TreeError, match=message):
        trees_of(model.SerializeToString(), DATA)


def test_data_that_does_not_fit_is_refused():
    with pytest.raises(DataError, match="reads 1 columns, the data has 2"):
        et.audit(classifier(), [[0, 1]], ["a"])
    with pytest.raises(DataError, match="holds text"):
        et.audit(classifier(), [["low"]], ["a"])
    with pytest.raises(DataError, match="3 targets, for 2 classes"):
        et.audit(ensemble(), [[0], [2]], ["a", "c"])


@pytest.mark.clause("IMPORT-3")
def test_files(tmp_path):
    path = tmp_path / "tree.onnx"
    path.write_bytes(classifier().SerializeToString())
    assert trees_of(path, DATA) == trees_of(classifier(), DATA)
    path.write_bytes(classifier().SerializeToString()[:100])
    with pytest.raises(TreeError, match="cut short"):
        trees_of(path, DATA)
    with path.open("wb") as file:
        file.truncate(MAX_TREE_BYTES + 1)
    with pytest.raises(CapacityError, match="bytes of ONNX"):
        trees_of(path, DATA)


@pytest.mark.parametrize("count", [500, pytest.param(30_000, marks=pytest.mark.thorough)])
@pytest.mark.parametrize("make", [classifier, ensemble])
def test_damaged_bytes_give_a_tree_or_one_of_our_errors(make, count):
    rng, clean, refused = random.Random(0), make().SerializeToString(), 0
    for _ in range(count):
        damaged = bytearray(clean)
        for _ in range(rng.randint(1, 2)):
            damaged[rng.randrange(len(damaged))] = rng.choice(
                [rng.randrange(12), rng.randrange(256)]
            )
        try:
            trees_of(bytes(damaged), DATA)
        except et.ExactreeError:
            refused += 1
    assert count / 2 < refused < count


def test_boolean_labels_are_exported_as_numbers():
    X = np.array([[0.0], [1.0]])
    model = exported(Cart().fit(X, [True, False]), X)
    assert et.audit(model, X, [True, False]).ok
    assert et.audit(model, X, ["TRUE", "FALSE"]).ok
    assert not et.audit(model, X, ["False", "True"]).ok


def test_the_command_reads_labels_as_the_table_spells_them(tmp_path, capsys):
    X, y = np.array([[0.1], [0.2], [0.3]]), ["1", "1", "2"]
    model, data = tmp_path / "tree.onnx", tmp_path / "train.csv"
    model.write_bytes(exported(Cart().fit(X, y), X).SerializeToString())
    command = ["audit", str(model), str(data), "--from", "onnx", "--dialect", "sklearn"]
    data.write_text("x,class\n0.1,1\n0.2,1\n0.3,2\n")
    assert main(command) == 0
    data.write_text("x,class\n0.1,1\n0.2,2\n0.3,2\n")
    assert main(command) == 1
    model.write_bytes(model.read_bytes()[:-30])
    assert main(command) == 2
    assert "cut short" in capsys.readouterr().err
