"""The formats of the file that `audit` is given."""

import os
import re
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from exactree.cli.inputs import load_data, tree_bytes, tree_from_json, tree_text
from exactree.cli.output import check_output
from exactree.cli.rules import dialect_options
from exactree.data import Dataset, Schema
from exactree.errors import DataError, OptionError, TreeError
from exactree.importers import subjects_of
from exactree.importers.training import Request
from exactree.oracle import Subject
from exactree.readers.reading import naming
from exactree.tree import Tree


def _of_tree(
    args: Namespace, content: bytes, read: Callable[[bytes], Tree], data: Dataset | None = None
) -> Sequence[Subject]:
    with naming(args.tree):
        tree = read(content)
    with naming(args.unpruned):
        unpruned = args.unpruned and read(tree_bytes(args.unpruned))
    data = data or load_data(args, tree.schema)
    subjects = subjects_of(tree, data, None, None, args.dialect, dialect_options(args))
    return [replace(subject, unpruned=unpruned) for subject in subjects]


def _json(args: Namespace, content: bytes) -> Sequence[Subject]:
    return _of_tree(args, content, tree_from_json)


def _text(args: Namespace, content: bytes) -> Sequence[Subject]:
    from exactree.importers.text import read_text

    data, rules = load_data(args), dialect_options(args) | {"dialect": args.dialect}
    return _of_tree(args, content, lambda own: read_text(tree_text(own), data, **rules), data)


def _j48(args: Namespace, content: bytes) -> Sequence[Subject]:
    from exactree.importers.j48 import read_j48

    data = load_data(args)
    return _of_tree(args, content, lambda own: read_j48(tree_text(own), data), data)


def _rpart(args: Namespace, content: bytes) -> Sequence[Subject]:
    from exactree.importers.rpart import columns_used, read_rpart

    with naming(args.tree):
        used = columns_used(tree_text(content))
    data = load_data(args, used=used)
    return _of_tree(args, content, lambda own: read_rpart(tree_text(own), data), data)


def _onnx(args: Namespace, content: bytes) -> Sequence[Subject]:
    from exactree.importers import onnx_trees

    options, data = dialect_options(args) | {"member": args.member}, load_data(args)
    return onnx_trees.subjects_of(content, Request(data, None, None, args.dialect, options))


def _booster_rows(args: Namespace, schema: Schema) -> Dataset:
    """A booster's target is a number, unless the file names the classes."""
    try:
        return load_data(args, schema)
    except DataError:
        with suppress(DataError):
            return load_data(args)
        raise


def _xgboost(args: Namespace, content: bytes) -> Sequence[Subject]:
    from exactree.importers.numeric.xgboost import read_xgboost

    with naming(args.tree):
        model = read_xgboost(content)
    settings = args.settings
    if settings is not None and (os.path.isfile(settings) or "{" not in settings):
        check_output(args, settings)
        settings = tree_text(tree_bytes(settings))
    options = dialect_options(args) | {"settings": settings}
    return subjects_of(model, _booster_rows(args, model.schema), None, None, args.dialect, options)


def _lightgbm(args: Namespace, content: bytes) -> Sequence[Subject]:
    from exactree.importers.numeric.lightgbm_text import read_lightgbm

    with naming(args.tree):
        model = read_lightgbm(content)
    data = _booster_rows(args, model.schema)
    return subjects_of(model, data, None, None, args.dialect, dialect_options(args))


FORMATS = {
    "json": _json,
    "text": _text,
    "j48": _j48,
    "rpart": _rpart,
    "onnx": _onnx,
    "xgboost": _xgboost,
    "lightgbm": _lightgbm,
}

# What a file of each format holds, in the order in which they are tried. Any other is text.
_SIGNATURES = {
    "rpart": rb'"format"\s*:\s*"exactree-rpart"',
    "xgboost": rb"\A\W*\{.{0,12}learner\b",
    "json": rb"\A[\xef\xbb\xbf\xfe\xff]*\s*\{",
    "lightgbm": rb"\A\W*tree\s+version=",
    "j48": rb"(?m)(^|\r)J48 (un)?pruned tree",
}
_ONLY_FOR = {
    "member": ["onnx"],
    "settings": ["xgboost"],
    "unpruned": ["json", "text", "j48", "rpart"],
}


def _format_of(path: str, content: bytes) -> str:
    if path.lower().endswith(".onnx"):
        return "onnx"
    content = content.replace(b"\0", b"")  # so that UTF-16 shows too
    found = (name for name, mark in _SIGNATURES.items() if re.search(mark, content, re.DOTALL))
    return next(found, "text")


def load_subjects(args: Namespace) -> tuple[str, Sequence[Subject]]:
    """The format of TREE, and its trees with their data and rules."""
    with naming(args.tree):
        content = tree_bytes(args.tree)
        if content.startswith((b"PK\x03\x04", b"%PDF-", b"{\\rtf")):
            raise TreeError("this is a document or an archive; save the tree as plain text")
    source = args.source or _format_of(args.tree, content)
    for flag, sources in _ONLY_FOR.items():
        if getattr(args, flag) is not None and source not in sources:
            raise OptionError(f"--{flag} needs --from {' or '.join(sources)}")
    return source, FORMATS[source](args, content)
