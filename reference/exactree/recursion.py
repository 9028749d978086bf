"""Recursion without a limit on depth."""

from collections.abc import Generator
from typing import Any, TypeVar

Result = TypeVar("Result")

# A call of a recursive function. It yields each inner call, and is sent that call's result.
Call = Generator[Any, Any, Result]


def run(call: Call[Result]) -> Result:
    """Run a recursion on a stack of our own instead of the interpreter's.  [TREE-1]"""
    stack = [call]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as returned:
            stack.pop()
            result = returned.value
    return result  # type: ignore[no-any-return]
