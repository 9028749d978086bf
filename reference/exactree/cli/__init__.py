"""The `exactree` command.

Results go to standard output and all else to standard error. Exit status: 0 fine, 1 a violation,
2 bad input or usage, 3 undecided.
"""

from exactree.cli.dispatch import main

__all__ = ["main"]
