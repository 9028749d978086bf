"""What one node of rpart's pass works out from its children."""

from fractions import Fraction
from typing import NamedTuple

from exactree.errors import OptionError
from exactree.exact import Rational
from exactree.tree import Branch, Node


class Account(NamedTuple):
    """What a node reports to its parent: its complexity c, and the risk and splits behind it."""

    complexity: Rational
    risk: Rational
    splits: int


def require_binary(node: Node) -> None:
    if isinstance(node, Branch) and node.test.arity != 2:
        raise OptionError("cp prunes binary trees only; use prune='ccp'")


def bound_on_right(own: Rational, bound: Rational, left: Account, left_risk: Rational) -> Rational:
    """The most that a node's complexity may be, once its left child is known.  [RPART-7]"""
    return min(bound, max(Fraction(own - left.risk, left.splits + 1), own - left_risk))


def account_for(own: Rational, children: list[tuple[Account, Rational]]) -> Account:
    """The risk saved per split, with each child that would be cut sooner as a leaf.  [RPART-7]

    `children` are the right child and the left, each with its risk as a leaf.
    """

    def weighed(accounts: list[Account]) -> Account:
        left_over, splits = sum(a.risk for a in accounts), 1 + sum(a.splits for a in accounts)
        return Account(Fraction(own - left_over, splits), left_over, splits)

    ascending = sorted(children, key=lambda child: child[0].complexity)
    accounts = [account for account, _ in ascending]
    for place, (account, as_leaf) in enumerate(ascending):
        if weighed(accounts).complexity <= account.complexity:
            break
        accounts[place] = Account(account.complexity, as_leaf, 0)
    return weighed(accounts)
