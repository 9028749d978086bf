"""The package works when installed away from the checkout. These need the network."""

import subprocess
import sys
import venv

import pytest

from tests.outside import ROOT, absent


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.thorough
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_fits_and_audits_a_file(source, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv.create(tmp_path / "env", with_pip=True)
    pip, exactree = tmp_path / "env/bin/pip", tmp_path / "env/bin/exactree"
    if source == "wheel":
        run(pip, "wheel", "--no-deps", ROOT, cwd=tmp_path)
        run(pip, "install", *tmp_path.glob("*.whl"), cwd=tmp_path)
    else:
        if not (ROOT / ".git").exists():
            absent("a git checkout")
        run(pip, "install", f"git+{ROOT.as_uri()}", cwd=tmp_path)
    (tmp_path / "t.csv").write_text("x,y\n1,a\n2,a\n4,b\n")
    run(exactree, "fit", "t.csv", "-o", "t.json", cwd=tmp_path)
    assert run(exactree, "audit", "t.json", "t.csv", cwd=tmp_path).startswith("conforms")
    assert "violates" in run(exactree, "demo", cwd=tmp_path)
    run(exactree, "explain", "loan", "-o", "loan.html", cwd=tmp_path)
    run(exactree, "vectors", "-o", "vectors", cwd=tmp_path)
    assert {p.name for p in (tmp_path / "vectors").glob("*.json")} >= {
        p.name for p in (ROOT / "spec/vectors").glob("*.json")
    }


def test_importing_loads_only_the_standard_library():
    code = "import sys; old = set(sys.modules); import exactree; print(*set(sys.modules) - old)"
    packages = {name.split(".")[0] for name in run(sys.executable, "-c", code, cwd=ROOT).split()}
    assert packages - sys.stdlib_module_names == {"exactree"}
