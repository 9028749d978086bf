"""The test kit: search for inputs on which another learner breaks the specification.

`exactree.testing.strategies` needs Hypothesis, and `parametrize_with_clauses` needs pytest.
"""

from exactree.builder import build_tree, by_value, cut, leaf
from exactree.testing.cases import Case
from exactree.testing.checking import check_learner
from exactree.testing.clauses import parametrize_with_clauses
from exactree.testing.learner import Forest
from exactree.testing.legal import legal_trees
from exactree.testing.process import Command
from exactree.testing.results import Fault, LearnerError, Result

__all__ = [
    "Case",
    "Command",
    "Fault",
    "Forest",
    "LearnerError",
    "Result",
    "build_tree",
    "by_value",
    "check_learner",
    "cut",
    "leaf",
    "legal_trees",
    "parametrize_with_clauses",
]
