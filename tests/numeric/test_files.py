"""Saved XGBoost and LightGBM models, through the command line."""

import json

import pytest

from exactree.cli import main
from tests import outside
from tests.numeric.small import lgb, table, xgb

pandas = outside.module("pandas")
FILES = {"xgboost": "model.json", "lightgbm": "model.txt"}
SETTINGS = {"xgboost": ["--settings", '{"max_depth": 2}'], "lightgbm": []}
each_program = pytest.mark.parametrize("program", FILES)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("boosters")
    X, y = table(classes=3)
    frame = pandas.DataFrame(X, columns=["size", "age in days", "größe"])
    frame.iloc[::7, 1] = None
    booster = xgb("XGBClassifier").fit(frame, y).get_booster()
    for name in ("model.json", "model.ubj"):
        booster.save_model(folder / name)
    (folder / "config.json").write_text(booster.save_config())
    lgb("LGBMClassifier").fit(frame, y).booster_.save_model(folder / "model.txt")
    frame.assign(kind=y).to_csv(folder / "train.csv", index=False)
    frame.assign(kind=y)[:30].to_csv(folder / "other.csv", index=False)
    frame.assign(kind=y + 1).to_csv(folder / "from one.csv", index=False)
    frame.assign(kind=["abc"[k] for k in y]).to_csv(folder / "named.csv", index=False)
    return folder


@pytest.fixture
def run(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder)
    return lambda *arguments: (main(["audit", *arguments]), "".join(capsys.readouterr()))


@each_program
def test_a_saved_model_conforms(program, run):
    for source in ([], ["--from", program]):
        status, printed = run(FILES[program], "train.csv", *source, *SETTINGS[program])
        assert (status, printed.split(":")[0]) == (0, "conforms")


@each_program
def test_classes_may_be_named_in_sorted_order(program, run):
    for name in ("named.csv", "from one.csv"):
        status, printed = run(FILES[program], name, *SETTINGS[program])
        assert status == 0, printed


@each_program
def test_a_file_may_have_been_saved_again_on_windows(program, run, folder):
    text = (folder / FILES[program]).read_text("utf-8").replace("\n", " \r\n")
    (folder / "again").write_bytes(text.encode("utf-8-sig"))
    assert run("again", "train.csv", *SETTINGS[program])[0] == 0


@pytest.mark.clause("XGB-5")
def test_xgboosts_settings(run, folder):
    assert run("model.json", "train.csv", "--settings", "config.json")[0] == 0
    status, printed = run("model.json", "train.csv")
    assert (status, "--settings" in printed) == (2, True)
    status, _ = run("model.json", "train.csv", "--settings", "{}", "-o", "report.json")
    finding = json.loads((folder / "report.json").read_text())["findings"][0]
    assert (status, finding["clause"], finding["round"], finding["class"]) == (1, "HUNT-6", 0, 0)
    assert run("model.json", "train.csv", "--settings", '{"eta": "fast"}')[0] == 2


@each_program
def test_the_wrong_rows_are_an_error(program, run):
    status, printed = run(FILES[program], "other.csv", *SETTINGS[program])
    assert (status, "rows" in printed) == (2, True)


@each_program
@pytest.mark.parametrize("share", [0.02, 0.5, 0.9])
def test_a_file_that_is_cut_short_is_an_error(program, share, run, folder):
    content = (folder / FILES[program]).read_bytes()
    (folder / "short").write_bytes(content[: int(len(content) * share)])
    status, printed = run("short", "train.csv", "--from", program, *SETTINGS[program])
    assert (status, "cut short" in printed) == (2, True), printed


def test_xgboosts_binary_format_gets_advice(run):
    status, printed = run("model.ubj", "train.csv", *SETTINGS["xgboost"])
    assert (status, ".json" in printed) == (2, True)
