"""`--dialect`, and a flag for each of the dialects' options."""

import argparse
from typing import Any

from exactree.dialects import DIALECTS, OPTIONS


def add_dialect_arguments(parser: argparse.ArgumentParser, default: str | None = "cart") -> None:
    """Add the flags. With no `default`, a tree's own dialect is meant."""
    group = parser.add_argument_group("rules")
    summary = f"{' | '.join(DIALECTS)} (default: {default or 'the one that the tree records'})"
    group.add_argument("--dialect", default=default, metavar="NAME", help=summary)
    add_option_arguments(group)


def add_option_arguments(group: argparse._ArgumentGroup) -> None:
    for name, option in OPTIONS.items():
        flag, summary = "--" + name.replace("_", "-"), option.help.replace("%", "%%")
        if name == "directions":
            summary += ", each a name or weights, as in axes,pca or 1:-1,1:2"
        group.add_argument(flag, metavar="X", help=summary)


def dialect_options(args: argparse.Namespace) -> dict[str, Any]:
    """The options that were given, as keywords for `fit`, `audit` or `resolve`."""
    options = {name: value for name in OPTIONS if (value := getattr(args, name)) is not None}
    if "directions" in options:
        entries = map(str.strip, options["directions"].split(","))
        options["directions"] = [entry.split(":") if ":" in entry else entry for entry in entries]
    return options
