"""An rpart fit, from the JSON that export_rpart.R writes and the data that it was trained on."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from exactree.builder import Sketch, branch, build_tree, leaf
from exactree.data import Attribute, Dataset, Label, Records, Schema, conformed
from exactree.data.notation import MISSING_MARKERS
from exactree.data.spellings import Spellings
from exactree.dialects import resolve
from exactree.dialects.rpart import RPART
from exactree.dialects.rpart.surrogates import BySurrogates, by_side, larger, with_sizes
from exactree.errors import DataError, TreeError
from exactree.exact import Rational
from exactree.importers.training import other_rows, require_weighty
from exactree.tree import (
    Condition,
    Grouping,
    Hyperplane,
    Normal,
    Stay,
    Surrogate,
    Surrogates,
    Tree,
    partition,
)
from exactree.tree.fields import Fields
from exactree.tree.loading import parse_json

FORMAT = "exactree-rpart"
EXPORTER = Path(__file__).with_name("export_rpart.R")

_LEFT, _RIGHT = 1, 3


def _options(fit: Fields) -> dict[str, Any]:
    """The fit's controls as options of the rpart dialect.  [RPART-9]"""
    unusual = " and ".join(setting.expect(str) for setting in fit["unusual"].each())[:80]
    minsplit, minbucket = (math.floor(fit[name].number()) for name in ("minsplit", "minbucket"))
    usage, cp, last_cp = fit["usesurrogate"].index(3), fit["cp"].number(), fit["last_cp"].number()
    options = {
        "criterion": {"information": "entropy"}.get(name := fit["split"].expect(str), name),
        "min_split": max(minsplit, 2),
        "min_leaf": max(minbucket, 1),
        "max_depth": fit["maxdepth"].number(),
        "max_surrogates": fit["maxsurrogate"].number() if usage else 0,
        "follows_majority": usage == 2,
        "unknown_settings": unusual or None,
    }
    # The table's last CP is the control's own, but for rounding, until `prune` replaces it.
    if last_cp > cp and not math.isclose(last_cp, cp, rel_tol=2**-48):
        return options | {"cp": cp, "prune_cp": last_cp}
    return options | ({"prune": "none"} if cp < 0 else {"cp": cp})


def _names_in_r(own: str) -> tuple[str, ...]:
    """What a column may be called in a formula, as it is or after R's make.names."""
    dotted = re.sub(r"[^\w.]", ".", own)
    return own, dotted, f"X{dotted}", f"`{own}`"


def _column(name: str, data: Dataset) -> int:
    names = [attribute.name for attribute in data.table.attributes]
    if name in names:
        return names.index(name)
    fitting = [j for j, own in enumerate(names) if name in _names_in_r(own)]
    if not fitting and name in _names_in_r(data.target):
        raise TreeError(f"the rpart fit predicts from {name!r:.60}; name another column as target")
    if len(fitting) != 1:
        raise TreeError(f"the rpart fit uses {name!r:.60}, which is not one column of the data")
    return fitting[0]


def _adopted(texts: Fields, own: Sequence[Label]) -> tuple[Label, ...]:
    return Spellings(own).adopt([text.expect(str) for text in texts.each()])


def _attribute(predictor: Fields, data: Dataset) -> Attribute:
    """A column as R saw it: a factor has R's levels in R's order, and a logical is ordered."""
    j = _column(predictor["name"].expect(str), data)
    own = data.table.attributes[j]
    if "levels" not in predictor:
        if own.is_numeric:
            return own
        logical = Spellings(own.values).adopt(["FALSE", "TRUE"])
        if not set(own.values) <= set(logical):
            raise predictor.error(f"R read {own.name!r} as numbers, but here it is {own.kind}")
        return Attribute(own.name, "ordinal", logical)
    values = [x for x, _ in data.table.ascending(j)] if own.is_numeric else own.values
    is_ordered = predictor["ordered"].expect(bool)
    levels = _adopted(predictor["levels"], values)
    return Attribute(own.name, "ordinal" if is_ordered else "nominal", levels)


def _gaps_as(fit: Fields, given: Dataset, rows: int) -> Iterator[tuple[int, int]]:
    """To R, "", "?" and addNA's NA are levels. A file shows them as gaps.  [RPART-9]"""
    for j, predictor in enumerate(fit["predictors"].each()):
        own = given.table.attributes[_column(name := predictor["name"].expect(str), given)].values
        levels = _adopted(predictor["levels"], own) if "levels" in predictor else ()
        sizes = [n.expect(int) for n in predictor["rows"].each()] if "rows" in predictor else []
        empty = {value for value, size in enumerate(sizes) if not size}
        absent = (v for v, level in enumerate(levels) if level not in own and v not in empty)
        gaps = [v for v in absent if str(levels[v]).strip() in MISSING_MARKERS]
        is_incomplete = 0 < sum(sizes) < rows or predictor.get("incomplete", bool, False)
        if gaps and (gaps[1:] or is_incomplete):
            other = f"the level {levels[gaps[1]]!r}" if gaps[1:] else "a missing value"
            raise DataError(
                f"column {name!r}: R tells the level {levels[gaps[0]]!r} from {other}, but here "
                "both are gaps; rename that level, in the data and for the fit"
            )
        yield from ((j, value) for value in gaps)


def _test(split: Fields, attributes: Sequence[Attribute]) -> tuple[Condition, bool]:
    """A split's test, and whether its child 0 is rpart's left."""
    attribute = attributes[j := split["predictor"].index(len(attributes))]
    if "directions" not in split:
        threshold, is_left = split["threshold"].number(), split["below_goes_left"].expect(bool)
        if attribute.is_numeric:
            return Hyperplane(Normal.along(j), threshold, strict=True), is_left
        if len(attribute.values) == 2 and 0 < threshold < 1:
            return Grouping(j, ((0,), (1,))), is_left
        raise split.error(f"a threshold cannot test the {attribute.kind} {attribute.name!r}")
    ways = [way.index(_RIGHT + 1) for way in split["directions"].each()]
    if attribute.is_numeric or len(ways) != len(attribute.values):
        raise split.error(f"expected a direction for each level of {attribute.name!r}")
    left, right = (tuple(v for v, w in enumerate(ways) if w == way) for way in (_LEFT, _RIGHT))
    if not left or not right:
        raise split.error("every level goes the same way")
    return Grouping(j, (min(left, right), max(left, right))), left < right


def _figures(node: Fields, classes: Sequence[Label]) -> dict[str, Any]:
    counts: list[Rational] = [count.number() for count in node["counts"].each()]
    if len(counts) > len(classes) or min(counts, default=-1) < 0:
        raise node["counts"].error(f"expected up to {len(classes)} weights")
    return {
        "label": classes[node["label"].index(len(classes))],
        "name": node["id"].expect(int),
        "rows": node["rows"].expect(int),
        "weight": (weight := node["weight"].number()),
        "errors": node["errors"].number(),
        "counts": [*counts, *[0] * (len(classes) - len(counts))],
        "resolution": max(weight, 0) * RPART.precision * 8,  # rpart scales them by its priors
    }


@dataclass(frozen=True)
class _Nodes:
    """Node k has the children 2k and 2k + 1, so no file can hold a cycle."""

    unused: dict[int, Fields]
    rule: BySurrogates

    def _take(self, number: int) -> Fields:
        if number not in self.unused:
            raise TreeError(f"the rpart fit lacks node {number}")
        return self.unused.pop(number)

    def _route(
        self, route: Surrogates, test: Condition, records: Records, children: list[Fields]
    ) -> Surrogates:
        """A fit does not store its fallback, so that is worked out from the rows.  [RPART-6]"""
        if not self.rule.follows_majority:
            return route
        rows = [child["rows"].expect(int) for child in children]
        fallback = self.rule.fallback(sides := by_side(test, records))
        if self.rule.is_fallback_open(sides):
            placed = partition(records, test, route)
            fallback = larger([n - len(part) for n, part in zip(rows, placed, strict=True)])
        return with_sizes(replace(route, fallback=fallback), rows)

    def _describe(self, item: tuple[Fields, Records]) -> Sketch:
        node, records = item
        figures = _figures(node, records.data.classes)
        if "splits" not in node:
            return leaf(**figures)
        splits = [_test(split, records.data.table.attributes) for split in node["splits"].each()]
        if not splits:
            raise node["splits"].error("the primary split is missing")
        (test, is_left), number = splits[0], node["id"].expect(int)
        children = [self._take(2 * number + side) for side in (not is_left, is_left)]
        stand_ins = [Surrogate(t, (0, 1) if way == is_left else (1, 0)) for t, way in splits[1:]]
        route = Surrogates(tuple(stand_ins) if self.rule.max_surrogates else (), Stay())
        route = self._route(route, test, records, children)
        below = zip(children, partition(records, test, route), strict=True)
        return branch(test, list(below), missing=route, **figures)

    def tree(self, data: Dataset) -> Tree:
        tree = build_tree((self._take(1), Records.of(data)), data.schema, describe=self._describe)
        if self.unused:
            raise TreeError(f"node {min(self.unused)} of the rpart fit has no parent")
        return tree


def _training_data(fit: Fields, data: Dataset) -> Dataset:
    require_weighty(data, "rpart")
    attributes = tuple(_attribute(predictor, data) for predictor in fit["predictors"].each())
    schema = Schema(attributes, _adopted(fit["classes"], data.classes), data.target)
    return conformed(schema, data)


def _parsed(text: str | bytes) -> Fields:
    fit = parse_json(text, "rpart fit")
    if fit.get("format", str, "") != FORMAT:
        raise fit.error(f"this is not what export_rpart writes; that function is in {EXPORTER}")
    if (version := fit["version"].expect(int)) != 1:
        raise fit.error(f"format version {version} is not one that this release reads")
    return fit


def columns_used(text: str | bytes) -> Callable[[str], bool]:
    """Whether a fit's formula has the column of some name, so that no other need be read."""
    names = {predictor["name"].expect(str) for predictor in _parsed(text)["predictors"].each()}
    return lambda own: not names.isdisjoint(_names_in_r(own))


def read_rpart(text: str | bytes, data: Dataset) -> Tree:
    """The tree that `export_rpart` wrote, with the fit's own controls.  [RPART-9]"""
    fit = _parsed(text)
    listed = fit["nodes"].each()
    by_number = {node["id"].expect(int): node for node in listed}
    if len(by_number) < len(listed):
        raise fit["nodes"].error("two nodes have the same id")
    if 1 not in by_number:
        raise TreeError("the rpart fit lacks node 1")
    options, rows = _options(fit), by_number[1]["rows"].expect(int)
    preprocessing = replace(RPART.preprocessing, gaps_as=tuple(_gaps_as(fit, data, rows)))
    data = _training_data(fit, data)
    used = len(Records.of(preprocessing.prepare(data)))
    if rows == len(data) > used:  # it was given weights, all of them 1  [RPART-1]
        options["drop_blank_rows"] = False
        preprocessing = replace(preprocessing, drop_blank_rows=False)
    elif rows != used:
        advice = "if `subset` or `na.action` left some out, leave them out here too"
        raise other_rows("rpart tree", rows, used, advice)
    rules = resolve(RPART, **options)
    assert isinstance(rules.missing, BySurrogates)
    tree = _Nodes(by_number, rules.missing).tree(preprocessing.prepare(data))
    return replace(tree, recipe=rules.recipe, preprocessing=preprocessing)
