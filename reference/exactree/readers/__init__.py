"""CSV, TSV and ARFF files as checked tables."""

import csv
import os
from typing import Any

from exactree.data import Attribute, Dataset, Schema, conformed
from exactree.data.ingest import column_index, infer_attribute


def _cell(text: str) -> Any:
    try:
        return None if text in {"", "?"} else float(text)
    except ValueError:
        return text


def read_table(path: str | os.PathLike[str], target: str | None = None) -> Dataset:
    """Read a CSV or ARFF file. The target defaults to the last column."""
    with open(path, encoding="utf-8", newline="") as file:
        if os.fspath(path).endswith(".arff"):
            import arff

            document = arff.load(file)
            rows = document["data"]
            attributes = [
                Attribute(name, "nominal", tuple(kind))
                if isinstance(kind, list)
                else Attribute(name)
                for name, kind in document["attributes"]
            ]
        else:
            names, *lines = csv.reader(file)
            rows = [list(map(_cell, line)) for line in lines]
            attributes = list(map(infer_attribute, zip(*rows, strict=True), names))
    j = -1 if target is None else column_index(target, [a.name for a in attributes])
    label, y = attributes.pop(j), [row.pop(j) for row in rows]
    schema = Schema(tuple(attributes), label.values or tuple(sorted(set(y))), label.name)
    return conformed(schema, rows, y)
