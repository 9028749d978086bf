"""The finder of a normal that the user gives."""

from collections.abc import Sequence
from dataclasses import dataclass

from exactree.data import Records
from exactree.dialect import Dialect
from exactree.errors import OptionError
from exactree.tree import Normal


@dataclass(frozen=True, slots=True)
class Fixed:
    """A normal that the user gives, with a weight for every column; never rounded.  [DIR-1]"""

    normal: Normal
    width: int

    def __call__(self, records: Records, rules: Dialect) -> Sequence[Normal]:
        attributes = records.data.table.attributes
        if self.width != len(attributes):
            raise OptionError(f"a normal has {self.width} weights, for {len(attributes)} columns")
        for j, _ in self.normal.terms:
            if not attributes[j].is_numeric:
                raise OptionError(
                    f"a normal weighs the {attributes[j].kind} {attributes[j].name!r}"
                )
        return [self.normal]
