"""The proofs depend on the package's formulas: change any part of one, and a proof fails."""

import ast
import inspect
import textwrap

import pytest

from exactree import criteria, evaluation, geometry
from exactree.evaluation import bootstrap_632
from exactree.fast import masses
from exactree.pruning import pessimistic_error
from exactree.pruning.weakest_link import link_strength
from proofs import test_criteria as on_criteria
from proofs import test_estimates as on_estimates
from proofs import test_fast_formulas as on_masses
from proofs import test_geometry as on_geometry

OTHER_OPERATORS = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add, ast.Mult),
    ast.Mult: (ast.Div, ast.Add),
    ast.Div: (ast.Mult, ast.Sub),
    ast.Pow: (ast.Mult,),
    ast.USub: (ast.UAdd,),
}
DOUBLED = {"fsum", "maximum", "log2", "sqrt", "hypot", "dot", "entropy", "impurity"}
IMPURITY = [
    on_criteria.test_the_maxima,
    on_criteria.test_an_impurity_is_zero_exactly_on_a_pure_node,
]
GAIN = [on_criteria.test_the_gain_is_never_negative]
RATIO = [on_criteria.test_the_gain_ratio_lies_between_0_and_1]

PROOFS = {
    criteria.shares: IMPURITY,
    criteria.entropy: IMPURITY,
    criteria.gini: IMPURITY,
    criteria.classification_error: IMPURITY,
    criteria.child_impurity: GAIN,
    criteria.gain: GAIN,
    criteria.split_information: RATIO,
    criteria.gain_ratio: RATIO,
    geometry.dot: [on_geometry.test_forms_1_and_2_are_one_plane],
    geometry.AugmentedPlane.residual: [on_geometry.test_forms_1_and_2_are_one_plane],
    geometry.Plane.residual: [on_geometry.test_forms_1_and_2_are_one_plane],
    geometry.unit: [on_geometry.test_the_normal_is_perpendicular_and_its_length_is_free],
    geometry.component: [on_geometry.test_equation_3],
    geometry.projection: [on_geometry.test_equation_3],
    geometry.Plane.crossing: [on_geometry.test_proposition_1],
    evaluation.wilson_limits: [on_estimates.test_the_interval_is_the_roots_of_its_quadratic],
    bootstrap_632: [on_estimates.test_the_bootstraps_weight_is_the_limit_of_that_share],
    pessimistic_error: [on_estimates.test_the_pessimistic_rule],
    link_strength: [on_estimates.test_the_weakest_links_alpha],
}
LOSS = on_masses.test_a_loss_is_the_gain_negated_to_within_e
for name in ("gini", "entropy", "error"):
    PROOFS[getattr(masses, f"{name}_mass")] = [lambda name=name: LOSS(name)]
    PROOFS[getattr(masses, f"{name}_pair")] = [lambda name=name: LOSS(name)]
PROOFS[masses.entropy_rise] = [on_masses.test_a_block_is_discarded_by_its_bound_to_within_e]


def changes(node):
    """Each (field, new value) that makes one small change to a node of syntax."""
    if isinstance(node, ast.BinOp | ast.UnaryOp):
        return [("op", other()) for other in OTHER_OPERATORS.get(type(node.op), ())]
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        return [("value", node.value + 1)]
    if isinstance(node, ast.Call) and ast.unparse(node.func) in DOUBLED:
        return [("func", ast.parse(f"lambda *a: 2 * {node.func.id}(*a)", mode="eval").body)]
    return []


def _formula_nodes(node):
    """All of a body but its annotations, and the 1 in `x or 1`, which only keeps 0/0 away."""
    yield node
    is_guard = isinstance(node, ast.BoolOp) and isinstance(node.values[-1], ast.Constant)
    parts = node.body if isinstance(node, ast.FunctionDef) else ast.iter_child_nodes(node)
    for part in () if is_guard else parts:
        yield from _formula_nodes(part)


def mutants(function):
    """The source and the code of each version of a function that has one change."""
    module = ast.parse(textwrap.dedent(inspect.getsource(function)))
    for node in list(_formula_nodes(module)):
        for field, value in changes(node):
            original = getattr(node, field)
            setattr(node, field, value)
            source = ast.unparse(module)
            setattr(node, field, original)
            constants = compile(source, "<mutant>", "exec").co_consts
            yield (
                source,
                next(c for c in constants if getattr(c, "co_name", "") == function.__name__),
            )


def holds(proof):
    try:
        proof()
    except Exception:  # as for pytest, a proof that cannot be completed has failed
        return False
    return True


@pytest.mark.parametrize(
    "formula",
    [
        pytest.param(
            f, id=f.__qualname__, marks=[pytest.mark.thorough] * (f.__module__ == masses.__name__)
        )
        for f in PROOFS
    ],
)
def test_each_change_to_a_formula_fails_a_proof(formula, monkeypatch):
    assert all(map(holds, PROOFS[formula]))
    changed = list(mutants(formula))
    assert changed
    for source, code in changed:
        monkeypatch.setattr(formula, "__code__", code)
        assert not all(map(holds, PROOFS[formula])), f"no proof objects to\n{source}"
