"""The text that LightGBM's `save_model` writes."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from exactree.data import Schema
from exactree.errors import TreeError
from exactree.importers.arrays import Arrays, numeric_schema

DIGITS = 6  # of a gain and of a setting, as they are written
ROUNDED = 0.5 * 10.0 ** (1 - DIGITS)  # the relative error of that


@dataclass(frozen=True)
class LightGBMModel:
    schema: Schema
    objective: str  # with its own settings, as in "binary sigmoid:1"
    outputs: int
    settings: Mapping[str, str]
    ranges: Sequence[str]  # of each column: "[least:greatest]", "none", or its categories
    trees: Sequence[Arrays] = field(repr=False)


def _fields(block: str) -> dict[str, str]:
    return {name: value for name, _, value in (line.partition("=") for line in block.splitlines())}


def _arrays(tree: Mapping[str, str]) -> Arrays:
    """The branches come first. A child c below 0 is leaf −c − 1."""

    def listed(name: str, kind: Any = float) -> list[Any]:
        return list(map(kind, tree[name].split()))

    values, gains = listed("leaf_value"), listed("split_gain")
    if len(values) != int(tree["num_leaves"]) or len(gains) != len(values) - 1:
        raise ValueError(f"a tree of {tree['num_leaves']:.20} leaves has {len(values)} values")
    for_branches, for_leaves = [None] * len(gains), [None] * len(values)
    left, right = (
        [c if c >= 0 else len(gains) - c - 1 for c in listed(name, int)] + [-1] * len(values)
        for name in ("left_child", "right_child")
    )
    # A tree without a split stores no hessians, and before 4.6 no rows.
    figures: dict[str, Sequence[Any]] = {
        "value": for_branches + values,
        "gain": gains + for_leaves,
        "resolution": [ROUNDED * abs(gain) for gain in gains] + [0] * len(values),
        "rows": listed("internal_count", int) + listed("leaf_count", int) if gains else [None],
        "weight": for_branches + listed("leaf_weight") if gains else [None],
    }
    return Arrays(
        left,
        right,
        listed("split_feature", int) + for_leaves,
        listed("threshold") + for_leaves,
        [kind & 2 for kind in listed("decision_type", int)] + for_leaves,
        figures,
        names=[*map(str, range(len(gains))), *(f"leaf {j}" for j in range(len(values)))],
    )


def _model(text: str) -> LightGBMModel:
    forest, _, rest = text.partition("\nend of trees")
    head, *trees = map(_fields, re.split(r"(?m)^Tree=\d+$", forest))
    if "max_feature_idx" not in head:
        raise TreeError("this is not a LightGBM model, as save_model writes one")
    if "\nend of parameters" not in rest:
        raise TreeError(f"the model is cut short, {'in its settings' if rest else 'in its trees'}")
    names, width = head["feature_names"].split(" "), int(head["max_feature_idx"]) + 1
    if len(names) != width:
        raise ValueError(f"it has {len(names)} names for {width} columns")
    is_unnamed = names == [f"Column_{j}" for j in range(width)]
    return LightGBMModel(
        numeric_schema(None if is_unnamed else names, width),
        head.get("objective", "custom"),
        int(head["num_tree_per_iteration"]),
        dict(re.findall(r"(?m)^\[(\w+): ?(.*)\]$", rest)),
        head["feature_infos"].split(" "),
        list(map(_arrays, trees)),
    )


def read_lightgbm(content: str | bytes) -> LightGBMModel:
    """A model that was saved as text."""
    try:
        text = content if isinstance(content, str) else content.decode("utf-8-sig")
        return _model("\n".join(line.rstrip(" \t") for line in re.split(r"\r\n?|\n", text)))
    except TreeError:
        raise
    except KeyError as error:
        raise TreeError(f"this LightGBM model is malformed: it has no {error}") from None
    except ValueError as error:
        raise TreeError(f"this LightGBM model is malformed: {error}") from None
