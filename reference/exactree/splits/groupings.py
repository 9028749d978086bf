"""The ways to group the values of a nominal or ordinal attribute."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from exactree.capacity import MAX_ENUMERATED_VALUES
from exactree.data import Attribute
from exactree.errors import CapacityError
from exactree.splits.split import Groups
from exactree.splits.terms import Terms

Values = tuple[int, ...]


def multiway(values: Values) -> Iterator[Groups]:
    """A branch for each value.  [SPLIT-1]"""
    yield tuple((value,) for value in values)


def binary_partitions(values: Values) -> Iterator[Groups]:
    """All 2^(k−1) − 1 ways to divide k values in two (erratum E12).  [SPLIT-2]"""
    for size in range(1, len(values)):
        for right in combinations(values[1:], size):
            yield tuple(value for value in values if value not in right), right


def one_against_the_rest(values: Values) -> Iterator[Groups]:
    """Each value against all the others. Of two values, that is one split.  [SPLIT-5]"""
    for value in values if len(values) > 2 else values[:1]:
        yield (value,), tuple(other for other in values if other != value)


def ordered_cuts(values: Values) -> Iterator[Groups]:
    """The k − 1 ways to divide k values in two and keep their order.  [SPLIT-3]"""
    for cut in range(1, len(values)):
        yield values[:cut], values[cut:]


def intervals(values: Values) -> Iterator[Groups]:
    """The 2^(k−1) − 1 ways to divide k values into two or more runs.  [SPLIT-3]"""
    for size in range(1, len(values)):
        for cuts in combinations(range(1, len(values)), size):
            yield tuple(values[start:end] for start, end in pairwise((0, *cuts, len(values))))


_NOMINAL = {"multiway": multiway, "binary": binary_partitions, "one_vs_rest": one_against_the_rest}
_ORDINAL = {"multiway": multiway, "binary": ordered_cuts, "intervals": intervals}


def require_enumerable(attribute: Attribute, values: Sequence[object]) -> None:
    """Refuse to list exponentially many groupings, and never approximate instead.  [SPLIT-7]"""
    if len(values) > MAX_ENUMERATED_VALUES:
        other = "one_vs_rest" if attribute.kind == "nominal" else "binary"
        raise CapacityError(
            f"column {attribute.name!r} has {len(values):,} values at one node, and an exact "
            f"search of all their groupings stops at {MAX_ENUMERATED_VALUES}; set the option "
            f"{attribute.kind}_split to 'multiway' (a branch for each value) or '{other}'"
            + " (one value against the rest)"
            * (attribute.kind == "nominal")
        )


def groupings(attribute: Attribute, values: Values, terms: Terms) -> Iterator[Groups]:
    """Every grouping of the values present that the terms allow."""
    rule = _NOMINAL[terms.nominal] if attribute.kind == "nominal" else _ORDINAL[terms.ordinal]
    if rule in {binary_partitions, intervals}:
        require_enumerable(attribute, values)
    return rule(values) if len(values) > 1 else iter(())


def is_allowed(groups: Groups, attribute: Attribute, terms: Terms) -> bool:
    """Whether `groupings` lists these groups, in any order, without listing them all."""
    rule = terms.nominal if attribute.kind == "nominal" else terms.ordinal
    sizes = [len(group) for group in groups]
    in_order = [value for group in sorted(groups) for value in group]
    if attribute.kind == "ordinal" and in_order != sorted(in_order):
        return False
    if rule == "multiway":
        return max(sizes) == 1
    return rule == "intervals" or (len(groups) == 2 and (rule == "binary" or min(sizes) == 1))
