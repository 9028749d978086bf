import csv
import importlib
import json
import random
import subprocess
from pathlib import Path

import pytest

import exactree as et
from exactree import datasets
from exactree.cli.commands import COMMANDS
from exactree.errors import OracleError, UndecidedError, WorkerError
from tests import outside

SHIRTS = "id;size;price;n;sold\n1;S;9,5;1;no\n2;M;12,5;2;no\n3;L;11;1;yes\n4;XL;10;3;yes\n"


def save(name, text, encoding="utf-8"):
    Path(name).write_text(text, encoding)


def test_fit_says_what_it_assumed_on_standard_error_alone(run):
    save("s.csv", SHIRTS, "utf-16")
    status, out, err = run("fit s.csv --ignore id --weights n --ordinal size=S,M,L,XL")
    assert (status, out.splitlines()) == (
        0,
        ["sold [no, yes]", "size in {S, M}: no [3, 0]", "size in {L, XL}: yes [0, 4]"],
    )
    for fact in ["UTF-16", "semicolon", "target: sold", "decimal mark: comma", "numeric: price"]:
        assert fact in err
    assert run("fit s.csv -q").err == ""


@pytest.mark.parametrize(
    ("flags", "start"),
    [("-o t", "{"), ("-o t.json", "{"), ("-o t.txt", "species"), ("-o t.dot", "digraph")],
)
def test_a_saved_tree_is_json_unless_its_name_says_otherwise(run, flags, start):
    assert run(f"fit iris {flags}") == (0, "", "")
    assert Path(flags[3:]).read_text().startswith(start)


def test_flags_reach_the_dialect(run):
    out = run("fit iris --dialect id3 --max-depth 2 --directions axes,0:0:1:2 --format json").out
    expected = et.fit(
        datasets.load("iris"), dialect="id3", max_depth=2, directions=["axes", [0, 0, 1, 2]]
    )
    assert et.Tree.from_json(out).nodes == expected.nodes


def test_predict_writes_a_label_for_each_row(run):
    run("fit iris --max-depth 2 -o t.json")
    save("new.csv", "Petal_Width;petal_length;sepal_length;sepal_width\n0,2;1,4;5;3\n1;4;5;3\n")
    assert run("predict t.json new.csv").out == "setosa\nversicolor\n"
    assert run("predict t.json new.csv --shares").out.splitlines() == [
        "predicted,setosa,versicolor,virginica",
        "setosa,1.0,0.0,0.0",
        f"versicolor,0.0,{49 / 54},{5 / 54}",
    ]
    shares = json.loads(run("predict t.json new.csv --shares --format json").out)["shares"]
    assert shares == [["1", "0", "0"], ["0", "49/54", "5/54"]]


def test_labels_stay_text_in_a_spreadsheet_and_on_a_terminal(run):
    labels = ["<b>", 'a"b', "$x$", "-1", "+", "a;=b", "=1+1", "@SUM(A1)", "-2+3", "\x1b[2J"]
    with open("odd.csv", "w", newline="") as file:
        csv.writer(file).writerows([("=x\x1b", "y"), *enumerate(labels)])
    assert "\x1b" not in "".join(run("fit odd.csv")[1:] + run("evaluate odd.csv")[1:])
    run("fit odd.csv -o t.json")
    _, out, err = run("predict t.json odd.csv --shares")
    header, *rows = csv.reader(out.splitlines())
    written = [*labels[:6], "'=1+1", "'@SUM(A1)", "'-2+3", r"\x1b[2J"]
    assert [row[0] for row in rows] == written
    assert set(header[1:]) == set(written)
    assert '"a;=b"' in out
    assert "escaped" in err
    assert json.loads(run("predict t.json odd.csv --format json").out)["labels"] == labels


@pytest.mark.clause("AUD-2")
def test_audit_s_status_is_its_verdict(run):
    run("fit iris --max-depth 2 -o t.json")
    assert run("audit t.json iris --strict --definition") == (
        0,
        "conforms: 5 nodes under cart\n\nrules: cart, max_depth=2\n",
        "",
    )
    assert run("audit t.json iris --max-depth 3 -o report.json") == (1, "", "")
    assert json.loads(Path("report.json").read_text())["verdict"] == "violates"


def test_prune_then_audit_against_the_unpruned_tree(run):
    run("fit iris -o full.json")
    assert run("prune full.json iris --prune ccp --alpha 0.1 -o t.json").status == 0
    assert et.Tree.from_json(Path("t.json").read_bytes()).leaf_count == 3
    assert run("audit t.json iris --unpruned full.json --strict").status == 0
    assert run("audit t.json iris --unpruned full.json --alpha 0.001").status == 1


def test_an_audit_calls_the_nodes_of_a_pruned_tree_what_explain_does(run):
    run("fit iris --alpha 0.02 -o t.json")
    last = "node 12: petal_length > 2.45 and petal_width > 1.75"
    assert last in run("explain iris --alpha 0.02 --node 12").out.lower()
    assert last in run("audit t.json iris --prune none").out


def test_audit_reads_what_weka_prints(run):
    jar, data = outside.installed_file("/usr/share/java/weka.jar"), datasets.path("weather")
    command = [outside.program("java"), "-cp", jar, "weka.classifiers.trees.J48", "-no-cv"]
    printed = subprocess.run([*command, "-t", data], capture_output=True, text=True, check=True)
    save("weka.txt", printed.stdout)
    assert run("audit weka.txt weather").out.startswith("conforms: 8 nodes under j48\n")
    save("weka.txt", printed.stdout.replace("overcast: yes", "overcast: no"), "utf-16")
    assert run("audit weka.txt weather --from j48").status == 1


def test_audit_reads_what_r_exports_and_saves(run):
    from exactree.importers.rpart import EXPORTER

    script = (
        f"source('{EXPORTER}'); export_rpart(rpart::rpart(Species ~ ., iris), 'fit.json');"
        "write.csv2(iris, 'iris.csv')"
    )
    subprocess.run([outside.program("Rscript"), "-e", script], check=True)
    assert run("audit fit.json iris.csv").out.startswith("conforms: 5 nodes under rpart\n")


def test_audit_reads_onnx(run):
    numpy, data = outside.module("numpy"), datasets.load("iris")
    X = numpy.array(data.table.rows(), "float32")
    model = outside.module("sklearn.tree").DecisionTreeClassifier(max_depth=2).fit(X, data.y)
    Path("m.onnx").write_bytes(outside.module("skl2onnx").to_onnx(model, X).SerializeToString())
    assert run("audit m.onnx iris --dialect sklearn --max-depth 2").status == 0
    assert run("audit m.onnx iris --dialect sklearn --max-depth 1").status == 1


@pytest.mark.parametrize(
    ("flags", "settings"),
    [
        ("--folds 3 --repeats 2 --stratified no", {"folds": 3, "repeats": 2, "stratified": False}),
        (
            "--method holdout --test-share 0.2 --seed 4",
            {"method": "holdout", "test_share": 0.2, "seed": 4},
        ),
        ("--method bootstrap --samples 3", {"method": "bootstrap", "samples": 3}),
    ],
)
def test_evaluate_passes_its_settings_on(run, flags, settings):
    expected = et.evaluate(datasets.load("iris"), **settings)
    assert run(f"evaluate iris {flags} --format json").out == expected.to_json()


def test_jobs_change_no_result(run):
    draw = random.Random(0).randrange
    save("t.csv", "a,b,y\n" + "".join(f"{draw(9)},{draw(9)},{draw(2)}\n" for _ in range(1_500)))
    run("fit t.csv -o t.json")
    for line in ["fit t.csv", "audit t.json t.csv --criterion entropy", "evaluate t.csv --folds 2"]:
        assert run(line + " --jobs 2") == run(line)


def test_the_demo_catches_its_fault(run):
    status, out, _ = run("demo")
    assert status == 0
    assert out.index("conforms") < out.index("violates") < out.index("better petal_width <= 1.75")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fit absent.csv", "absent.csv: No such file"),
        ("fit iris --dialect cartt", "did you mean 'cart'"),
        ("fit iris --max-depth deep", "a whole number"),
        ("fit iris --target petal_length", "--target COLUMN"),
        ("fit iris --ordinal species", "needs the order"),
        ("fit iris --jobs 0", "--jobs must be"),
        ("fit iris -o absent/t.json", "there is no folder"),
        ("fit s.csv --format text -o ./s.csv", "will not be overwritten"),
        ("fit ids.csv", "--ignore 'user id'"),
        ("predict t.json s.csv -o t.json", "will not be overwritten"),
        ("predict t.json s.csv", "needs the column 'sepal_length'"),
        ("predict t.txt s.csv", "t.txt: this is not JSON"),
        ("predict iris t.json", "iris: this is a table, where a tree is needed"),
        ("audit s.csv t.txt", "TREE comes before DATA"),
        ("audit t.rtf iris", "save the tree as plain text"),
        ("plot tree t.json -o t.svg", "a saved tree goes after --tree"),
        ("fit iris -o t.png", "cannot write t.png: end its name in one of .txt, .json"),
        ("audit t.json iris -o report.pdf", "cannot write report.pdf"),
        ("predict t.json iris -o p.xlsx", "cannot write p.xlsx"),
        ("fit iris --max_depth 2", "did you mean --max-depth?"),
        ("audit t.json iris --member 1", "--from onnx"),
        ("audit t.json iris --from j48", "t.json: "),
        ("evaluate iris --samples 3", "--method bootstrap"),
        ("prune t.json iris", "--prune"),
        ("fit", "usage: exactree fit [options] DATA\n"),
    ],
)
def test_bad_input_gives_a_message_and_status_2_and_loses_nothing(run, line, message):
    save("s.csv", SHIRTS)
    save("ids.csv", "user id,y\n" + "".join(f"u{i},a\n" for i in range(100)))
    save("t.txt", "always: setosa")
    save("t.rtf", r"{\rtf1 always: setosa}")
    run("fit iris -o t.json")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, out, err = run(line)
    assert (status, out) == (2, "")
    assert message in err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("error", [UndecidedError, WorkerError, OracleError])
def test_work_that_cannot_finish_is_undecided_and_no_violation(run, monkeypatch, error):
    def fail(*_, **__):
        raise error("no answer")

    monkeypatch.setattr("exactree.cli.commands.fit.fit", fail)
    assert run("fit iris")[:2] == (3, "")


@pytest.mark.parametrize("command", COMMANDS)
def test_help_ends_with_examples(run, command):
    status, out, _ = run(f"{command} --help")
    assert status == 0
    assert f"exactree {command}" in out.partition("examples:")[2]


@pytest.mark.parametrize("command", ["fit", "predict", "audit", "evaluate", "prune"])
def test_the_examples_on_bundled_tables_run(run, command):
    lines = importlib.import_module(f"exactree.cli.commands.{command}").EXAMPLES.split("\nexactree")
    bundled = [line for line in lines if set(line.split()) & set(datasets.NAMES)]
    assert {run(line).status for line in bundled} == {0}


@pytest.mark.clause("DATA-2")
def test_an_audit_leaves_out_rows_without_a_label_as_weka_does(run):
    head = "@relation r\n@attribute soil {clay,sand}\n@attribute crop {rice,millet}\n@data\n"
    Path("d.arff").write_text(head + "clay,rice\n" * 3 + "sand,millet\n" * 3 + "sand,?\n")
    Path("t.txt").write_text(
        "J48 pruned tree\n------------------\n\nsoil = clay: rice (3.0)\n"
        "soil = sand: millet (3.0)\n\nNumber of Leaves  : \t2\n\nSize of the tree : \t3\n"
    )
    status, _, err = run("audit t.txt d.arff")
    assert status == 0
    assert "left out, having no label: 1 of 7 rows" in err


def test_each_guess_about_a_file_is_shown(run):
    names = ["Zoé", "Ana", "Bo", "Cy", "Di", "Ed"]
    rows = (f"{name},{10 + i}/03/2024,{'ab'[i % 2]}\n" for i, name in enumerate(names))
    Path("d.csv").write_text("name,day,y\n" + "".join(rows), "cp1252")
    err = run("fit d.csv").err
    assert "encoding: Windows-1252, which reads 'Zoé'" in err
    assert "dates, in day: day first" in err
    assert "name has 6 values in 6 rows, so a split may memorise them" in err
    assert "first" not in run("fit d.csv --date-format %d/%m/%Y").err
