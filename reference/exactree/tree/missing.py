"""Where a branch sends a record that its test cannot place."""

from dataclasses import dataclass

from exactree.tree.conditions import Condition


@dataclass(frozen=True, slots=True)
class ToChild:
    """Whole, to one child. `learnt` says that training records with no value chose it.  [MISS-1]"""

    child: int
    learnt: bool = False


@dataclass(frozen=True, slots=True)
class Stay:
    """Nowhere: the branch answers with its own class shares.  [TREE-3]"""


@dataclass(frozen=True, slots=True)
class Spread:
    """To every child, in proportion to the weight that the child holds.  [MISS-3]"""


@dataclass(frozen=True, slots=True)
class Surrogate:
    """A stand-in test, whose outcome j leads to the branch's child `children[j]`."""

    test: Condition
    children: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Surrogates:
    """By the first stand-in test that can place it, and failing that by `fallback`.  [MISS-4]"""

    tests: tuple[Surrogate, ...]
    fallback: ToChild | Stay
    in_prediction: ToChild | Stay | None = None  # the fallback there, where a peer's differs


Route = ToChild | Stay | Spread | Surrogates
