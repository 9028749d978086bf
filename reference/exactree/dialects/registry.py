"""From a dialect's name and options to its record of rules."""

import difflib
import numbers
from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from exactree.dialect import Dialect
from exactree.dialects.c45 import C45, J48
from exactree.dialects.options import OPTIONS, PRUNER_SETTINGS
from exactree.dialects.rpart import RPART
from exactree.dialects.sklearn import SKLEARN
from exactree.dialects.textbook import CART, HUNT, ID3, PAPER
from exactree.dialects.tsdt import TSDT
from exactree.errors import OptionError
from exactree.exact import rational, spell
from exactree.tree import CUSTOM, Recipe, Tree

DIALECTS = {
    dialect.name: dialect for dialect in (HUNT, ID3, CART, PAPER, C45, J48, SKLEARN, RPART, TSDT)
}


def _unknown(what: str, name: object, known: Iterable[str]) -> OptionError:
    close = difflib.get_close_matches(str(name), known, n=1)
    hint = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(known)}"
    return OptionError(f"unknown {what} {name!r}; {hint}")


def _as_data(value: Any) -> Any:
    """An option's value as JSON data that means the same. Raises TypeError for an object."""
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, numbers.Real | Decimal):
        number = rational(value)
        return number if isinstance(number, int) else spell(number)
    if isinstance(value, Mapping):
        return {str(key): _as_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple) or hasattr(value, "tolist"):
        return list(map(_as_data, value))
    raise TypeError


def _recipe(base: Dialect, options: Mapping[str, Any]) -> Recipe | None:
    earlier = Recipe(base.name) if DIALECTS.get(base.name) == base else base.recipe
    try:
        return earlier and Recipe(earlier.dialect, earlier.options | _as_data(options))
    except TypeError:
        return None


def resolve(dialect: str | Dialect = "cart", /, **options: Any) -> Dialect:
    """A dialect with some options changed. An option of None changes nothing.  [DIAL-1]"""
    if not isinstance(dialect, Dialect) and not (isinstance(dialect, str) and dialect in DIALECTS):
        raise _unknown("dialect", dialect, DIALECTS)
    for name in options.keys() - OPTIONS.keys():
        raise _unknown("option", name, OPTIONS)
    base = dialect if isinstance(dialect, Dialect) else DIALECTS[dialect]
    # The table's order, not the caller's: a pruner is chosen before its settings are applied.
    given = {name: options[name] for name in OPTIONS if options.get(name) is not None}
    if given.get("prune") == "none" and (settings := given.keys() & PRUNER_SETTINGS.keys()):
        raise OptionError(f"{min(settings)} is a setting for pruning, but prune is 'none'")
    derived = replace(base)
    for name, value in given.items():
        derived = OPTIONS[name].apply(derived, name, value)
    object.__setattr__(derived, "recipe", _recipe(base, given))
    return derived


def resolve_for(tree: Tree, dialect: str | Dialect | None, options: Mapping[str, Any]) -> Dialect:
    """The rules to judge a tree by: those that it records, unless others are named.  [AUD-1]"""
    recipe = tree.recipe or Recipe("cart")
    if dialect is not None and dialect != recipe.dialect:
        return resolve(dialect, **options)
    if recipe == CUSTOM:
        raise OptionError("this tree was grown by custom rules, so pass the same ones as dialect=")
    given = {name: value for name, value in options.items() if value is not None}
    recorded = recipe.options
    if "prune" in given:  # the old pruner's settings go with it
        recorded = {name: value for name, value in recorded.items() if name not in PRUNER_SETTINGS}
    return resolve(recipe.dialect, **recorded | given)
