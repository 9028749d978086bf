"""`exactree check`, against the C example and against programs that misbehave."""

import json
import shlex
import subprocess
import sys

import pytest

from exactree.cli import main
from exactree.errors import OptionError, TreeError
from exactree.testing import Case, Command, check_learner, protocol
from exactree.tree.fields import Fields
from tests import outside

pytestmark = pytest.mark.clause("KIT-13")

# A learner that answers with one leaf, and runs the code in its argument on three rows.
SCRIPT = """
import json, os, sys, time
for line in sys.stdin:
    request, answer = json.loads(line), {"supports": []}
    if request["op"] == "fit":
        y = request["y"]
        answer = {"nodes": [{"label": max(y, key=y.count)}]}
        if len(y) == 3:
            exec(sys.argv[1])
    print(json.dumps(answer), flush=True)
"""
THREE_ROWS = Case([[0], [0], [0]], [0, 1, 1])


def python(code, *arguments):
    return [sys.executable, "-S", "-c", code, *arguments]


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder, source = tmp_path_factory.mktemp("c programs"), outside.ROOT / "docs/examples/cart.c"
    for name, flags in {"cart": [], "faulty": ["-DFAULT"]}.items():
        strictly = ["-std=c99", "-Wall", "-Wextra", "-Werror"]
        subprocess.run(
            [outside.program("cc"), *strictly, *flags, "-o", folder / name, source], check=True
        )
    return folder


def test_the_c_example_passes(programs, capsys):
    assert main(["check", "--examples", "200", "--", str(programs / "cart")]) == 0
    assert "200 examples under cart" in capsys.readouterr().out


def test_the_planted_fault_takes_three_rows_and_its_replay_shows_it(programs, capsys):
    arguments = ["check", "--examples", "60", "--format", "json", "--", str(programs / "faulty")]
    assert main(arguments) == 1
    findings = {f["name"]: f for f in json.loads(capsys.readouterr().out)["findings"]}
    assert len(findings["GAIN-4"]["case"]["y"]) == 3
    replay = shlex.split(findings["GAIN-4"]["replay"])[1:]
    assert main(replay) == 1
    assert main(["check", "--expect", "GAIN-4=planted", *replay[1:]]) == 0


def test_an_option_that_the_learner_takes_is_sent_as_a_number(programs):
    assert (
        main(["check", "--examples", "30", "--max-depth", "1", "--", str(programs / "cart")]) == 0
    )


@pytest.mark.clause("KIT-4", "KIT-5", "KIT-6")
@pytest.mark.parametrize(
    ("code", "clause", "message"),
    [
        ("sys.exit('out of luck')", "KIT-4", "exited with 1 during fit; it last said: out of luck"),
        ("os.kill(os.getpid(), 9)", "KIT-4", "was ended by Killed"),
        ("answer = {'error': 'too odd'}", "KIT-4", "fit was refused: too odd"),
        ("time.sleep(60)", "KIT-5", "fit had no answer after 2 s"),
        ("print('debug: 3 rows')", "KIT-6", "'debug: 3 rows': the answer is not valid JSON"),
        ("os.write(1, bytes([255, 10]))", "KIT-6", "not valid JSON"),
        ("answer = []", "KIT-6", "expected an object"),
        ("answer = {}", "KIT-6", "'nodes' is missing"),
    ],
)
def test_misbehaviour_is_a_finding_with_its_input(code, clause, message):
    result = check_learner(
        Command(python(SCRIPT, code)), cases=[THREE_ROWS], timeout=2, must_pass=False
    )
    (fault,) = result.findings
    assert (fault.clause, fault.case) == (clause, THREE_ROWS)
    assert message in fault.message


def test_the_search_goes_on_after_a_crash():
    result = check_learner(Command(python(SCRIPT, "os._exit(7)")), examples=16, must_pass=False)
    assert {fault.clause: len(fault.case) for fault in result.findings} == {"KIT-4": 3, "HUNT-6": 2}


@pytest.mark.clause("KIT-3")
def test_a_command_gets_missing_values_only_if_it_says_so():
    code = SCRIPT.replace("len(y) == 3", "len(y) == 8")
    root = {"feature": 0, "threshold": 0.5, "missing": 0, "children": [1, 2]}
    answer = {"nodes": [root, {"label": 0}, {"label": 1}]}
    result = check_learner(Command(python(code, f"answer = {answer}")), cases=[THREE_ROWS])
    assert result.supports == ("numeric", "extremes")


def test_a_command_may_offer_predict_alone():
    code = """
import json, sys
for request in map(json.loads, sys.stdin):
    answers = {"hello": {"supports": ["predict"]}, "fit": {}}
    answers["predict"] = {"labels": [0] * len(request.get("X", ""))}
    print(json.dumps(answers[request["op"]]), flush=True)
"""
    result = check_learner(Command(python(code)), examples=5, must_pass=False)
    assert {fault.clause for fault in result.findings} == {"KIT-8"}


def greeted(hello, **arguments):
    code = SCRIPT.replace('{"supports": []}', repr({"supports": [], **hello}))
    return check_learner(Command(python(code, "")), must_pass=False, **arguments)


def test_a_command_may_state_its_conventions_and_what_it_lacks():
    close = [Case([[0], [0.5]], [0, 1])]
    hello = {"conventions": {"min_gap": 0.5}, "without": ["multiclass"]}
    result = greeted(hello, cases=close)
    assert (result.ok, result.rules, result.waived) == (True, ("min_gap=0.5",), ("multiclass",))
    assert not greeted(hello, cases=close, min_gap=0.25).ok


@pytest.mark.parametrize("hello", [{"conventions": {"min_gapp": 1}}, {"without": ["nan"]}])
def test_an_unknown_word_in_the_greeting_is_a_finding(hello):
    (fault,) = greeted(hello, prune="ccp").failures
    assert (fault.clause, "unknown" in fault.message) == ("KIT-6", True)


def test_no_shell_reads_the_command(tmp_path, capsys):
    mark = tmp_path / "mark"
    assert main(["check", "--", f"true; touch {mark}"]) == 2
    assert "No such file" in capsys.readouterr().err
    assert main(["check", "--", "echo", f"$(touch {mark})"]) == 1
    assert not mark.exists()
    with pytest.raises(OptionError, match="list of words"):
        Command("./cart --quiet")


@pytest.mark.parametrize("case", ["{", "[]", '{"X": [[0]], "y": [0, 1]}', '{"X": [0], "y": [0]}'])
def test_a_bad_case_is_bad_usage(case, capsys):
    assert main(["check", "--case", case, "--", "cat"]) == 2
    assert "case" in capsys.readouterr().err


MIXED = Case([[0, 0, "a"], [1, 3, "b"]], [0, 1])


def tree_with(root):
    nodes = [root, {"label": 0, "rows": 1}, {"counts": [0, "1/3"]}]
    return protocol.tree_in(Fields({"nodes": nodes}, "answer"), MIXED)


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ({"feature": 0, "threshold": 1}, [0, 0, 0]),
        ({"feature": 0, "threshold": "1", "strict": True, "missing": 1}, [0, 1, 1]),
        ({"feature": 0, "threshold": "inf", "missing": "right"}, [0, 0, 1]),
        ({"normal": [1, -1, 0], "threshold": -1, "missing": 0}, [1, 0, 0]),
        ({"feature": 2, "groups": [["b"], ["a"]], "missing": 1}, [1, 0, 1]),
    ],
)
def test_each_kind_of_test_is_read(test, expected):
    assert tree_with(test | {"children": [1, 2]}).predict([*MIXED.X, [None] * 3]) == expected


@pytest.mark.parametrize(
    ("root", "message"),
    [
        ({"feature": 0, "threshold": 1, "children": [0, 1]}, "cycle"),
        ({"feature": 0, "threshold": 1, "children": [1, 3]}, "an index below 3"),
        ({"feature": 0, "threshold": 1, "children": [1]}, "two children"),
        ({"feature": 0, "treshold": 1, "children": [1, 2]}, "unknown key 'treshold'"),
        ({"feature": 0, "threshold": None, "children": [1, 2]}, "expected a number"),
        ({"feature": 0, "threshold": 1, "children": [1, 2], "missing": []}, "missing is"),
        ({"feature": 2, "groups": [["a"]], "children": [1, 2]}, "1 groups but 2 children"),
    ],
)
def test_a_malformed_tree_is_named(root, message):
    with pytest.raises(TreeError, match=message):
        tree_with(root)
