"""R's rpart, run once for a whole batch of fits."""

import json
import subprocess
from typing import NamedTuple

from exactree.importers.rpart import EXPORTER
from tests.outside import program

_PRELUDE = """
library(rpart)
source(%s)
report <- function(fit, new) {
  export_rpart(fit)
  cat("\\f")
  cat(as.integer(predict(fit, new, type = "class")) - 1, sep = " ")
  cat("\\f")
}
"""


class Fit(NamedTuple):
    text: str
    labels: list


def _vector(cells):
    # Hexadecimal, because R does not read every decimal as the nearest double.
    words = (
        "NA" if c is None else c.hex() if isinstance(c, float) else json.dumps(c) for c in cells
    )
    return f"c({', '.join(words)})"


def frame(data):
    """An R expression for the data, with the class in the column y."""
    columns = [f"y = factor({_vector(data.y)}, {_vector(data.classes)})"]
    for j, attribute in enumerate(data.table.attributes):
        cells = _vector(data.table.cells(j))
        ordered = str(attribute.kind == "ordinal").upper()
        factor = f"factor({cells}, {_vector(attribute.values)}, ordered = {ordered})"
        columns.append(
            f"`{attribute.name}` = {factor if attribute.values else f'as.numeric({cells})'}"
        )
    return f"data.frame({', '.join(columns)})"


def run(script, folder):
    """The fits that a script passes to `report`."""
    path = folder / "fits.R"
    path.write_text(_PRELUDE % json.dumps(str(EXPORTER)) + script, encoding="utf-8")
    done = subprocess.run([program("Rscript"), path], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    parts = done.stdout.split("\f")
    return [
        Fit(text, list(map(int, labels.split())))
        for text, labels in zip(parts[:-1:2], parts[1::2], strict=True)
    ]


def fit_all(jobs, folder):
    """Fit each (training data, rows to predict, a list of rpart's further arguments)."""
    lines = []
    for data, new, settings in jobs:
        weights = _vector([float(data.weight(row)) for row in range(len(data))])
        weights = weights if data.weights or len(data) % 5 == 0 else "NULL"
        lines += [f"d <- {frame(data)}", f"new <- {frame(new)}", f"w <- {weights}"]
        lines += [f"report(rpart(y ~ ., d, w, xval = 0, {given}), new)" for given in settings]
    return run("\n".join(lines), folder)
