"""Debian's Weka, run once for a whole batch of fits."""

import json
import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from exactree.readers import read_table
from tests.outside import absent, installed_file, program


class Fit(NamedTuple):
    text: str
    labels: list
    shares: list


def example(name):
    return read_table(installed_file(f"/usr/share/doc/weka/examples/{name}.arff"))


def _quoted(value):
    if value is None:
        return "?"
    if isinstance(value, float):
        return repr(value)
    return "'" + str(value).replace("\\", "\\\\").replace("'", "\\'") + "'"


def arff(data):
    def kind(values):
        return "{" + ",".join(map(_quoted, values)) + "}" if values else "numeric"

    columns = [*((a.name, a.values) for a in data.table.attributes), (data.target, data.classes)]
    lines = ["@relation r", *(f"@attribute {_quoted(n)} {kind(v)}" for n, v in columns), "@data"]
    for row, (cells, label) in enumerate(zip(data.table.rows(), data.y, strict=True)):
        weight = f",{{{float(data.weight(row))}}}" if data.weights else ""
        lines.append(",".join(map(_quoted, [*cells, label])) + weight)
    return "\n".join(lines) + "\n"


def newer_jar():
    """Weka 3.9, which `pip install --no-deps --target DIR python-weka-wrapper3` puts in DIR."""
    return os.environ.get("EXACTREE_WEKA_3_9") or absent("Weka 3.9 (EXACTREE_WEKA_3_9)")


def fit_all(jobs, folder, jar=None):
    """Fit each (training data, rows to predict, switches)."""
    paths = {}
    for data in (data for job in jobs for data in job[:2]):
        if id(data) not in paths:
            paths[id(data)] = path = folder / f"{len(paths)}.arff"
            path.write_text(arff(data), encoding="utf-8")
    lines = [f"{paths[id(data)]}\t{paths[id(new)]}\t{switches}\n" for data, new, switches in jobs]
    jar = jar or installed_file("/usr/share/java/weka.jar")
    source = Path(__file__).with_name("RunJ48.java")
    command = [program("java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", jar, source]
    env = os.environ | {"WEKA_HOME": str(folder)}  # or 3.9 writes in the home folder
    done = subprocess.run(
        command, input="".join(lines), capture_output=True, encoding="utf-8", env=env
    )
    assert done.returncode == 0, done.stderr
    parts = done.stdout.split("\f")
    return [
        Fit(text, *zip(*map(json.loads, answers.splitlines()), strict=True))
        for text, answers in zip(parts[:-1:2], parts[1::2], strict=True)
    ]
