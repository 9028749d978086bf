"""The command as a real process: pipes, signals, terminals and what it imports."""

import contextlib
import os
import random
import signal
import subprocess
import sys
from subprocess import PIPE

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and a terminal")

EXACTREE = [sys.executable, "-m", "exactree"]


@pytest.fixture(scope="module")
def noise(tmp_path_factory):
    draw, path = random.Random(0).random, tmp_path_factory.mktemp("noise") / "noise.csv"
    path.write_text(
        "a,b,y\n" + "".join(f"{draw()},{draw()},{draw() < 0.5}\n" for _ in range(3_000))
    )
    return path


def test_a_table_on_standard_input_under_an_ascii_locale():
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    table = "收入,类别\n1,是\n2,否\n".encode()
    result = subprocess.run(
        [*EXACTREE, "fit", "-"], input=table, capture_output=True, env=os.environ | locale
    )
    assert "收入 <= 1.5: 是" in result.stdout.decode()


def test_a_closed_pipe_ends_it_in_silence():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*EXACTREE, "fit", "iris"], stdout=writer, stderr=PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_ends_it_and_its_workers_and_keeps_the_old_output(noise, tmp_path, jobs):
    (output := tmp_path / "old.txt").write_text("old")
    with subprocess.Popen(
        [*EXACTREE, "evaluate", noise, "--repeats", "20", "-j", jobs, "-o", output],
        stderr=PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stderr.readline().startswith(b"assumed")
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(1)
        os.killpg(process.pid, signal.SIGINT)
        err = process.stderr.read().decode()  # this ends only when no worker holds the pipe
    assert (process.returncode, output.read_text()) == (130, "old")
    assert err.endswith("exactree: interrupted\n")
    assert "Traceback" not in err


def test_a_terminal_gets_progress_bars(noise):
    import pty
    import termios

    script = "from exactree.cli import main, progress; progress.DELAY = 0; main()"
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with subprocess.Popen(
        [sys.executable, "-c", script, "fit", noise], stdout=subprocess.DEVNULL, stderr=terminal
    ):
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert b"reading" in shown
    assert b"growing" in shown
    assert b"/3000" in shown


def test_fitting_a_bundled_table_imports_only_the_standard_library():
    script = (
        "import sys; before = set(sys.modules); from exactree.cli import main; "
        "main(['fit', 'iris']); loaded = {m.split('.')[0] for m in set(sys.modules) - before}; "
        "print(loaded - sys.stdlib_module_names)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.endswith("{'exactree'}\n")
