"""The rpart dialect and its importer, against R's rpart."""

import json
import random
from dataclasses import replace

import pytest

import exactree as et
from exactree.cli import main
from exactree.data import Records
from exactree.datasets import load
from exactree.errors import DataError
from exactree.importers.rpart import read_rpart
from exactree.splits import condition_for
from exactree.tree import Branch, Surrogates, partition
from tests.peers import r, tables, weka


def random_controls(seed):
    rng = random.Random(seed)
    minsplit, minbucket = rng.choice([(2, 1), (2, 1), (6, 2), (10, 4), (20, 7)])
    usage = rng.choice([2, 2, 2, 1, 0])
    return (
        f"minsplit = {minsplit}, minbucket = {minbucket}, maxdepth = {rng.choice([3, 30, 30])}, "
        f"maxsurrogate = {rng.choice([5, 5, 2, 1, 0])}, usesurrogate = {usage}, "
        f"parms = list(split = '{rng.choice(['gini', 'information'])}')"
    )


def following(theirs, data, rules):
    """The rules, with a tie-break that makes rpart's choice if that is among the exact ties."""
    root = Records.of(rules.preprocessing.prepare(data))
    rulebook, chosen, pending = rules.on(root.data), {}, [(0, root)]
    for index, records in pending:
        if isinstance(node := theirs.nodes[index], Branch):
            chosen[frozenset(records.rows)] = node.test
            pending += zip(node.children, partition(records, node.test, node.missing), strict=True)

    def pick(winners, records):
        test = chosen.get(frozenset(records.rows))
        return next((s for s in winners if condition_for(s, records, rulebook) == test), winners[0])

    return replace(rules, tie_break=pick)


def assert_same_up_to_ties(seeds, folder):
    """Tests, surrogates, fallbacks, labels, counts and predictions are all rpart's."""
    jobs = []
    for seed in seeds:
        settings = [f"{random_controls(seed)}, cp = {cp}" for cp in (-1, [0, 0.01, 0.03][seed % 3])]
        jobs.append((*tables.random_table(seed, ordinals=True), settings))
    fits = iter(r.fit_all(jobs, folder))
    for seed, (data, probes, settings) in zip(seeds, jobs, strict=True):
        full = None
        for given, theirs in zip(settings, fits, strict=False):
            imported = read_rpart(theirs.text, data)
            full, where = full or imported, f"seed {seed} with {given}"
            rules = following(full, data, et.resolve("rpart", **imported.recipe.options))
            ours = et.fit(data, dialect=rules)
            assert tables.outline(ours) == tables.outline(imported), where
            for mine, stored in zip(ours.nodes, imported.nodes, strict=True):
                assert mine.counts == pytest.approx(stored.stated.counts), where
                assert not isinstance(mine, Branch) or mine.missing == stored.missing, where
            expected = [data.classes[label] for label in theirs.labels]
            assert imported.predict(probes) == ours.predict(probes) == expected, where
            assert et.Tree.from_json(imported.to_json()) == imported
            report = et.audit(imported, data)
            assert report.verdict == "conforms", f"{where}\n{report}"
            assert not report.departures, f"{where}\n{report}"


@pytest.mark.clause("RPART-1", "RPART-2", "RPART-3", "RPART-4", "RPART-5", "RPART-6", "RPART-7")
@pytest.mark.clause("RPART-9", "MISS-4")
def test_random_tables(tmp_path):
    assert_same_up_to_ties(range(40), tmp_path)


@pytest.mark.thorough
def test_200_random_tables(tmp_path):
    assert_same_up_to_ties(range(40, 240), tmp_path)


IRIS = load("iris")
SUBOPTIMAL = et.as_dataset([[x] for x in range(1, 15)], list("10001001001100"), names=["x"])
# In order of their share of A the levels are p, q, r, and neither cut leaves 2 rows on each side.
NO_PREFIX = et.as_dataset([[v] for v in "pqqqqr"], list("BABBBA"), names=["f"])
TWINS = et.as_dataset([[1, "p"], [2, "p"], [3, "q"], [4, "q"]], list("AABB"), names=["x", "f"])
AS_TYPED = et.as_dataset(
    [[n % 2 == 0, n % 3 + 1, n * 7 % 10, 0] for n in range(60)],
    [int(n % 2 == 0 and n % 3 != 1) for n in range(60)],
    names=["is even", "2nd code", "noise", "unused"],
)
TENTHS = et.as_dataset([[1], [2], [3]], list("AAB"), [0.4, 0.1, 1], names=["x"])
ADJACENT = et.as_dataset([[1], [1 + 2**-52]], list("AB"), names=["x"])
# The first column is perfect. The others each agree with it on one row more than the last.
RISING = et.as_dataset(
    [[n, *(99 if n < k else n for k in (3, 2, 1))] for n in range(40)], list("A" * 20 + "B" * 20)
)
GAPPY = et.as_dataset(
    [[n * 7 % 11, [None, "p", "q"][n % 3]] for n in range(60)], list("ABB" * 20), names=["x", "f"]
)
NAMED = "{{levels(d$f)[3] <- '{}'; d$f[which(is.na(d$f)){}] <- '{}'; rpart(y ~ ., d)}}"
ENTROPY = "parms = list(split = 'information')"
FULL = "minsplit = 2, minbucket = 1"
SCRIPTS = {
    "pruned": (IRIS, "rpart(y ~ ., d)"),
    "full": (IRIS, f"rpart(y ~ ., d, cp = -1, {FULL})"),
    "one leaf": (IRIS, "rpart(y ~ ., d, minsplit = 200)"),
    "cut back": (IRIS, f"{{f <- rpart(y ~ ., d, cp = 0, {FULL}); prune(f, f$cptable[3, 1])}}"),
    "suboptimal": (SUBOPTIMAL, f"rpart(y ~ ., d, cp = 0.11, {FULL})"),
    "no prefix": (NO_PREFIX, "rpart(y ~ ., d, cp = -1, minsplit = 2, minbucket = 2)"),
    "twins": (TWINS, f"rpart(y ~ ., d, {FULL})"),
    "tenths": (TENTHS, f"rpart(y ~ ., d, c(0.4, 0.1, 1), {ENTROPY}, {FULL})"),
    "adjacent": (ADJACENT, f"rpart(y ~ ., d, {FULL})"),
    "prior": (IRIS, "rpart(y ~ ., d, parms = list(prior = c(0.2, 0.3, 0.5)))"),
    "loss": (IRIS, "rpart(y ~ ., d, parms = list(loss = (1 - diag(3)) * 1:3))"),
    "cost": (IRIS, "rpart(y ~ ., d, cost = 1:4)"),
    "two surrogates": (RISING, "rpart(y ~ ., d, maxsurrogate = 2)"),
    "subset": (GAPPY, "rpart(y ~ ., d, subset = x > 0)"),
    "na.omit": (GAPPY, "rpart(y ~ ., d, na.action = na.omit)"),
    "empty level": (GAPPY, NAMED.format("", "", "")),
    "question mark": (GAPPY, NAMED.format(" ?", "", " ?")),
    "unused level": (GAPPY, NAMED.format("", "[0]", "")),
    "both": (GAPPY, NAMED.format("", "[1:9]", "")),
    "both, data gone": (GAPPY, NAMED.format("", "[1:9]", "").replace("., d)", "., d[TRUE, ])")),
    "addNA": (GAPPY, "{d$f <- addNA(d$f); rpart(y ~ ., d)}"),
}
AS_TYPED_SCRIPT = """
n <- 0:59
d <- data.frame(`is even` = n %% 2 == 0, `2nd code` = factor(n %% 3 + 1), noise = (n * 7) %% 10)
d$y <- as.integer(d$is.even & n %% 3 != 1)
report(rpart(y ~ noise + X2nd.code + is.even, d, method = "class"), d)
"""


@pytest.fixture(scope="module")
def fits(tmp_path_factory):
    lines = [
        f"d <- {r.frame(data)}; fit <- {call}; report(fit, d)" for data, call in SCRIPTS.values()
    ]
    found = r.run("\n".join([*lines, AS_TYPED_SCRIPT]), tmp_path_factory.mktemp("r"))
    return dict(zip([*SCRIPTS, "as typed"], found, strict=True))


def passing(fit, data):
    tree = read_rpart(fit.text, data)
    assert tree.predict(data) == [data.classes[label] for label in fit.labels]
    assert (report := et.audit(tree, data)).ok, report
    return tree


@pytest.mark.clause("AUD-9", "RPART-9")
@pytest.mark.parametrize("name", ["pruned", "full"])
def test_tampered_trees_are_refuted(fits, name):
    tree = passing(fits[name], IRIS)
    route = tree.nodes[0].missing
    tables.assert_refuted_when_spoilt(tree, IRIS, {"GAIN-4"})
    # Iris lacks no value, so surrogates in the wrong order move no row.
    backwards = tables.with_node(tree, 0, missing=Surrogates(route.tests[::-1], route.fallback))
    assert [finding.clause for finding in et.audit(backwards, IRIS).departures] == ["RPART-5"]


@pytest.mark.clause("RPART-8")
def test_a_fit_that_was_pruned_afterwards(fits):
    tree = passing(fits["cut back"], IRIS)
    assert tree.leaf_count == et.fit(IRIS, dialect="rpart", **tree.recipe.options).leaf_count == 3
    assert any(rule.startswith("prune_cp=") for rule in et.audit(tree, IRIS).rules)
    assert passing(fits["one leaf"], IRIS).node_count == 1


@pytest.mark.clause("RPART-7")
def test_cp_is_not_always_optimal(fits):
    def cost(tree):
        errors = sum(map(str.__ne__, tree.predict(SUBOPTIMAL), SUBOPTIMAL.y))
        return errors + 0.11 * 5 * tree.leaf_count

    theirs, limits = passing(fits["suboptimal"], SUBOPTIMAL), {"min_split": 2, "min_leaf": 1}
    ours = et.fit(SUBOPTIMAL, dialect="rpart", cp=0.11, **limits)
    best = et.fit(SUBOPTIMAL, dialect="rpart", prune="ccp", alpha=0.11 * 5 / 14, **limits)
    assert tables.outline(ours) == tables.outline(theirs)
    assert (cost(theirs), cost(best)) == pytest.approx((5.1, 4.4))


@pytest.mark.clause("RPART-3")
def test_prefixes_can_miss_the_only_allowed_split(fits):
    assert passing(fits["no prefix"], NO_PREFIX).node_count == 1
    assert et.fit(NO_PREFIX, dialect="cart", min_leaf=2).nodes[0].test.groups == ((0, 2), (1,))


@pytest.mark.clause("RPART-2", "RPART-4")
@pytest.mark.parametrize(("name", "clause"), [("tenths", "GAIN-4"), ("adjacent", "RPART-7")])
def test_rparts_missed_perfect_splits_are_refuted(fits, name, clause):
    data = SCRIPTS[name][0]
    theirs = read_rpart(fits[name].text, data)
    assert [finding.clause for finding in et.audit(theirs, data).findings] == [clause]
    ours = et.fit(data, dialect="rpart", **theirs.recipe.options)
    assert (ours.leaf_count, ours.predict(data)) == (2, data.y)


@pytest.mark.clause("RPART-5")
def test_a_perfect_factor_is_no_surrogate(fits):
    assert passing(fits["twins"], TWINS).nodes[0].missing.tests == ()


@pytest.mark.clause("RPART-9")
def test_names_logicals_and_codes_as_r_changes_them(fits):
    tree = passing(fits["as typed"], AS_TYPED)
    assert [attribute.name for attribute in tree.attributes] == ["noise", "2nd code", "is even"]
    assert tree.predict(AS_TYPED) == AS_TYPED.y


@pytest.mark.clause("RPART-9")
@pytest.mark.parametrize("setting", ["prior", "loss", "cost"])
def test_settings_outside_the_dialect_are_undecided(fits, setting):
    report = et.audit(read_rpart(fits[setting].text, IRIS), IRIS)
    assert (report.verdict, report.findings) == ("undecided", ())
    assert f"grown with {setting}," in report.unchecked[0]


@pytest.mark.clause("RPART-5")
def test_with_room_for_two_surrogates_a_new_best_drops_both(fits):
    def columns(tree):
        return [surrogate.test.normal.axis for surrogate in tree.nodes[0].missing.tests]

    theirs = passing(fits["two surrogates"], RISING)
    assert columns(theirs) == columns(et.fit(RISING, dialect="rpart", max_surrogates=2)) == [3]
    assert et.audit(theirs, RISING, strict=True).ok
    best = et.fit(RISING, dialect="rpart", max_surrogates=3).nodes[0].missing
    mended = tables.with_node(theirs, 0, missing=replace(best, tests=best.tests[:2]))
    assert columns(mended) == [3, 2]
    assert et.audit(mended, RISING, strict=True).ok


@pytest.mark.clause("RPART-9")
@pytest.mark.parametrize("name", ["subset", "na.omit"])
def test_other_rows_than_were_fitted_are_bad_input(fits, name):
    with pytest.raises(DataError, match=r"fitted on \d+ rows, but the data has 60; if `subset`"):
        read_rpart(fits[name].text, GAPPY)


@pytest.mark.clause("RPART-9")
@pytest.mark.parametrize("name", ["empty level", "question mark", "addNA", "unused level"])
def test_a_level_that_a_file_shows_as_a_gap(fits, name):
    tree = passing(fits[name], GAPPY)
    assert bool(tree.preprocessing.gaps_as) == (name != "unused level")
    assert et.Tree.from_json(tree.to_json()) == tree


@pytest.mark.clause("RPART-9")
@pytest.mark.parametrize("name", ["both", "both, data gone"])
def test_a_gap_that_may_be_a_level_or_a_missing_value_is_refused(fits, name):
    with pytest.raises(DataError, match="column 'f': R tells the level '' from a missing value"):
        read_rpart(fits[name].text, GAPPY)


@pytest.mark.clause("RPART-9")
def test_the_command_reads_only_the_columns_of_the_formula(fits, tmp_path, capsys):
    rows = [
        f"patient {n},{n % 12 + 1}/1/2025 or so,{x:g},{f or ''},{y}"
        for n, ((x, f), y) in enumerate(zip(GAPPY.table.rows(), GAPPY.y, strict=True))
    ]
    (data := tmp_path / "d.csv").write_text("\n".join(["id,seen,x,f,y", *rows]))
    (fit := tmp_path / "fit.json").write_text(
        json.dumps(json.loads(fits["empty level"].text), indent=4, sort_keys=True)
    )
    assert main(["audit", str(fit), str(data)]) == 0
    printed = capsys.readouterr()
    assert "not in the tree: id, seen" in printed.err
    assert "a gap in 'f' as the value ''" in printed.out


@pytest.mark.clause("TIED-5")
@pytest.mark.thorough
def test_default_fits_conform_and_harder_ones_passed_off_as_them_do_not(tmp_path):
    names = ["iris", "vote", "labor", "glass", "breast-cancer", "diabetes", "soybean"]
    sets = list(map(weka.example, [*names, "ionosphere", "credit-g", "segment-challenge"]))
    fits = iter(
        r.fit_all([(data, data, ["cp = 0.01", "cp = 0.1", "cp = 1"]) for data in sets], tmp_path)
    )
    for data in sets:
        trees = [read_rpart(next(fits).text, data) for _ in range(3)]
        for tree in trees:
            is_same = tree.leaf_count == trees[0].leaf_count
            report = et.audit(replace(tree, recipe=trees[0].recipe), data)
            assert report.verdict == ("conforms" if is_same else "violates"), report
