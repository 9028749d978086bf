"""Which of a file's columns is the target, which the weights, and which an attribute."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from exactree.data import Schema
from exactree.data.ingest import Column, column_index, listed
from exactree.data.listener import Listener
from exactree.data.schema import default_names
from exactree.data.spellings import first_few, folded
from exactree.errors import DataError, OptionError
from exactree.readers.settings import Settings

# Whether another program's tree was given the column of this name.
IsUsed = Callable[[str], bool]


def _loose(name: str) -> str:
    return folded(name.replace("_", " "))  # LightGBM writes an underscore for each space


class Header:
    """Finds a column by its name as written or, if that names only one, in any letter case."""

    def __init__(self, written: Sequence[str]) -> None:
        self.unnamed = [j for j, name in enumerate(written) if not name]
        self.names = [a or b for a, b in zip(written, default_names(len(written)), strict=True)]
        self._exact = {name: j for j, name in enumerate(self.names)}
        self._folded: dict[str, int | None] = {}
        for j, name in enumerate(map(_loose, self.names)):
            self._folded[name] = None if name in self._folded else j
        for name, count in Counter(self.names).items():
            if count > 1:
                raise DataError(f"the header has {count} columns named {name!r:.60}; rename them")

    def find(self, name: str) -> int | None:
        return self._exact.get(name, self._folded.get(_loose(name)))

    def index(self, column: Column) -> int:
        found = self.find(column) if isinstance(column, str) else None
        return column_index(column, self.names) if found is None else found

    def indices(self, columns: Column | Iterable[Column]) -> set[int]:
        """An entry that is no column's name may list several, with commas."""
        entries: list[Column] = []
        for entry in listed(columns):
            is_list = isinstance(entry, str) and self.find(entry) is None
            entries += str(entry).split(",") if is_list else [entry]
        return set(map(self.index, entries))


@dataclass(frozen=True)
class Roles:
    attributes: list[int]  # in the tree's order, if there is a tree
    target: int | None
    weights: int | None
    unnamed: set[int]  # left out, provided that they hold only row names or nothing


def _unnamed(header: Header, settings: Settings) -> set[int]:
    """The columns without a name, of which the caller says nothing either."""
    roles = [column for column in (settings.target, settings.weights) if column is not None]
    mentions = [roles, settings.ignore, settings.nominal, settings.numeric, settings.ordinal]
    return set(header.unnamed).difference(*map(header.indices, mentions))


def _by_name(header: Header, wanted: list[str], free: list[int]) -> list[int] | None:
    """A tree's columns in the file, or None if either side has no names of its own."""
    found, available = list(map(header.find, wanted)), set(free)
    absent = [name for name, j in zip(wanted, found, strict=True) if j not in available]
    is_nameless = wanted == default_names(len(wanted))
    if not absent and len(set(found)) == len(found):
        # In a file with no header, x0 is a position, and may not be the x0 of the tree.
        has_no_header = header.names == default_names(len(header.names))
        return None if has_no_header and is_nameless else [j for j in found if j is not None]
    if is_nameless or header.names == default_names(len(header.names)):
        return None
    raise DataError(
        f"the tree needs the column {(absent or wanted)[0]!r}, but the columns on offer are "
        + first_few(header.names[j] for j in free)
    )


def _for_tree(
    header: Header, free: list[int], schema: Schema, needs_target: bool, listener: Listener
) -> tuple[list[int], int | None]:
    """The tree's attributes among the `free` columns, and the target if it is still needed."""
    wanted = [attribute.name for attribute in schema.attributes]
    attributes = _by_name(header, wanted, free)
    taken = set(attributes or ())
    spare = [j for j in free if j not in taken]
    target = header.find(schema.target) if header.find(schema.target) in spare else None
    if target is None and needs_target:
        if not spare or (attributes is not None and len(spare) > 1):
            option = listener.option("target", "COLUMN")
            raise DataError(f"there is no column {schema.target!r}; name the target with {option}")
        target = spare[-1]
    spare = [j for j in spare if j != target]
    if attributes is not None:
        if spare:
            listener.assumed(f"not in the tree: {first_few(header.names[j] for j in spare)}")
        return attributes, target
    if len(spare) != len(wanted):
        raise DataError(
            f"columns are matched by position, and the tree has {len(wanted)} where the file has "
            f"{len(spare)}; leave any others out with {listener.option('ignore', 'COLUMN')}"
        )
    listener.assumed(f"columns, by position: {first_few(header.names[j] for j in spare)}")
    return spare, target


def assign(
    header: Header,
    settings: Settings,
    schema: Schema | None,
    labelled: bool,
    listener: Listener,
    used: IsUsed | None,
) -> Roles:
    """Give each column its role. The target is the tree's own, or else the last column."""
    target = None if settings.target is None else header.index(settings.target)
    weights = None if settings.weights is None else header.index(settings.weights)
    left_out = header.indices(settings.ignore) | (unnamed := _unnamed(header, settings))
    if target is not None and (target == weights or target in left_out):
        raise OptionError(f"{header.names[target]!r} is the target, so it can have no other role")
    free = [j for j in range(len(header.names)) if j not in left_out and j not in (target, weights)]
    if schema is not None:
        free, found = _for_tree(header, free, schema, labelled and target is None, listener)
        target = found if target is None else target
    elif target is None and free:
        target = free.pop()
    if used is not None and (spare := {j for j in free if not used(header.names[j])}) != {*free}:
        free = [j for j in free if j not in spare]
        if spare:
            names = (header.names[j] for j in sorted(spare))
            listener.assumed(f"not in the tree: {first_few(names)}")
    if not free:
        raise DataError(
            "there are no columns besides the target; if they are there, name what parts them, "
            f"as in {listener.option('separator', 'space')}"
        )
    if labelled and target is not None and settings.target is None:
        listener.assumed(f"target: {header.names[target]}")
    return Roles(free, target if labelled else None, weights if labelled else None, unnamed)
