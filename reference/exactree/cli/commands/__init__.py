"""One module for each subcommand, imported only when it is used.

A module has `add_arguments(parser)` and `run(args) -> int`. Its docstring heads its `--help`, and
its `EXAMPLES` end it.
"""

COMMANDS = {
    "fit": "grow a tree from a table",
    "predict": "classify rows with a saved tree",
    "audit": "decide whether a tree is legal for its training data",
    "check": "test a learner, in any language, on generated tables",
    "explain": "show each step of growth and pruning",
    "exercise": "write a worksheet and its worked key",
    "evaluate": "estimate a dialect's accuracy on new records",
    "prune": "prune a saved tree",
    "plot": "draw a tree, its regions or its curves",
    "vectors": "write out the golden vectors",
    "demo": "grow a tree, then catch a fault planted in it",
}
