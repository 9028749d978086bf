"""The generator: for each task, the legal answers to an input, with the canonical one first."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from exactree import criteria, geometry
from exactree.api import fit, prune
from exactree.candidate import Split
from exactree.data import Records
from exactree.dialects import resolve
from exactree.dialects.options import BOUNDS
from exactree.evaluation import accuracy_interval, bootstrap_632
from exactree.exact import parse
from exactree.pruning import pessimistic_error, pruning_path, recounted
from exactree.pruning.bounds import estimated_errors
from exactree.splits import Definition, branch_for
from exactree.tree import Hyperplane, partition
from exactree.two_stage import stage_one, stage_two
from exactree.vectors.legal import every_tree, labellings
from exactree.vectors.notation import (
    Fields,
    condition_fields,
    data_in,
    node_fields,
    number,
    numbers,
    rounded,
    tree_in,
    weights_of,
)

Task = Callable[[Fields], list[Any]]


def _fractions(texts: list[str]) -> list[Fraction]:
    return [Fraction(parse(text)) for text in texts]


def _canonical_first(canonical: Any, legal: list[Any]) -> list[Any]:
    return [canonical, *(answer for answer in legal if answer != canonical)]


def impurity(given: Fields) -> list[Any]:
    return [number(criteria.CRITERIA[given["criterion"]].impurity(_fractions(given["counts"])))]


def score(given: Fields) -> list[Any]:
    criterion, table = criteria.CRITERIA[given["criterion"]], list(map(_fractions, given["table"]))
    figures = {
        "child_impurity": criteria.child_impurity(table, criterion.impurity),
        "gain": criteria.gain(table, criterion.impurity),
    }
    if criterion.is_ratio:
        figures["split_information"] = criteria.split_information(table)
        figures["gain_ratio"] = criteria.gain_ratio(table)
    return [{name: number(value) for name, value in figures.items()}]


def compare(given: Fields) -> list[Any]:
    return [str(criteria.compare_splits(given["a"], given["b"], given["criterion"]))]


def split(given: Fields) -> list[Any]:
    records = Records.of(data_in(given))
    rules = resolve(**given["options"]).on(records.data)

    def fields(winner: Split) -> Fields:
        branch = branch_for(winner, Definition(records), rules)
        table = [numbers(part.counts) for part in partition(records, branch.test, branch.missing)]
        figures = {"table": table, "score": number(winner.score(rules.criterion))}
        return condition_fields(branch, records, rules) | figures

    return [*map(fields, stage_two(Definition(records), stage_one(records, rules), rules))] or [
        None
    ]


def tree(given: Fields) -> list[Any]:
    data, dialect = data_in(given), resolve(**given["options"])
    terms = dialect.on(data)
    legal = [node_fields(each, data, terms) for each in every_tree(data, dialect)]
    return _canonical_first(node_fields(fit(data, dialect=dialect), data, terms), legal)


def plane(given: Fields) -> list[Any]:
    scaled = geometry.Plane.of(given["normal"], given["threshold"])
    unit = scaled.normalised()
    answer = {
        "augmented": numbers(scaled.augmented().weights),
        "oblique": scaled.is_oblique,
        "unit_normal": numbers(unit.normal),
        "distance": number(unit.threshold),
        "crossing": numbers(scaled.crossing()),
    }
    return [answer]


def component(given: Fields) -> list[Any]:
    point, normal = _fractions(given["point"]), _fractions(given["normal"])
    along = number(geometry.component(point, geometry.unit(normal)))
    return [{"component": along, "projection": numbers(geometry.projection(point, normal))}]


def canonical_test(given: Fields) -> list[Any]:
    test, swapped = Hyperplane.of(given["normal"], given["threshold"], strict=given["strict"])
    assert test.threshold is not None
    normal, threshold = weights_of(test.normal, len(given["normal"])), number(test.threshold)
    return [{"normal": normal, "threshold": threshold, "strict": test.strict, "swapped": swapped}]


def sides(given: Fields) -> list[Any]:
    table = data_in({"rows": given["rows"], "labels": [0] * len(given["rows"])}).table
    test, swapped = Hyperplane.of(given["normal"], given["threshold"], strict=given["strict"])
    hands = test.dealer(table)(range(len(table)))
    outcomes = zip([not swapped, swapped, None], hands, strict=True)
    passes = {row: outcome for outcome, rows in outcomes for row in rows}
    return [[passes[row] for row in range(len(table))]]


def pessimistic(given: Fields) -> list[Any]:
    errors, records, penalty = (parse(given[key]) for key in ("errors", "records", "penalty"))
    return [number(pessimistic_error(errors, int(given["leaves"]), records, penalty))]


def bound(given: Fields) -> list[Any]:
    weight, errors, confidence = (parse(given[key]) for key in ("weight", "errors", "confidence"))
    return [rounded(float(estimated_errors(weight, errors, confidence, BOUNDS[given["bound"]])))]


def pruned(given: Fields) -> list[Any]:
    data, options = data_in(given), dict(given["options"])
    method = options.pop("prune")
    result = prune(tree_in(given["tree"], data.schema), data, method=method, **options)
    if method == "reduced_error":  # labels stay as they were given
        return [node_fields(result, data)]
    return [node_fields(each, data) for each in labellings(result)]


def path(given: Fields) -> list[Any]:
    data = data_in(given)
    counted = recounted(tree_in(given["tree"], data.schema), data)
    steps = pruning_path(counted, criteria.CRITERIA[given["risk"]].impurity).steps
    names = ("alpha", "leaves", "risk")
    return [[{name: number(getattr(step, name)) for name in names} for step in steps]]


def interval(given: Fields) -> list[Any]:
    limits = accuracy_interval(
        parse(given["accuracy"]), int(given["records"]), parse(given["level"])
    )
    return [list(map(rounded, limits))]


def bootstrap(given: Fields) -> list[Any]:
    on_all_rows = Fraction(parse(given["on_all_rows"]))
    return [number(bootstrap_632(_fractions(given["out_of_bag"]), on_all_rows))]


TASKS: dict[str, Task] = {
    task.__name__: task
    for task in (
        *(impurity, score, compare, split, tree),
        *(plane, component, canonical_test, sides),
        *(pessimistic, bound, pruned, path, interval, bootstrap),
    )
}
