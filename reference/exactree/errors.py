"""The errors that exactree raises."""


class ExactreeError(ValueError):
    """Bad input of any kind. The message names the cause and the place."""


class DataError(ExactreeError):
    """A table, a label or a weight cannot be used."""


class OptionError(ExactreeError):
    """An option is unknown, or its value is out of range."""


class TreeError(ExactreeError):
    """A tree is malformed, or does not fit the data."""


class CapacityError(ExactreeError):
    """The input is past a stated limit."""


class UndecidedError(ArithmeticError):
    """Two gain ratios agree to every digit tried, and no identity proves them equal."""


class OracleError(RuntimeError):
    """exactree contradicted itself: the fault is ours, not the input's."""


class WorkerError(OSError):
    """A worker process died before its part of the work was done."""


class DataWarning(UserWarning):
    """Some of the rows were left out, or a file's encoding was guessed."""
