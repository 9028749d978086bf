"""The j48 dialect and its importer, against Debian's Weka."""

import random
from dataclasses import replace

import pytest

import exactree as et
from exactree.data import Attribute, Schema, conformed
from exactree.importers.j48 import read_j48
from tests.peers import tables, weka

SMALL = ["weather.nominal", "weather.numeric", "iris", "contact-lenses", "vote", "labor", "glass"]
LARGE = ["breast-cancer", "diabetes", "soybean", "ionosphere", "credit-g", "segment-challenge"]
OTHER_SWITCHES = ["-B", "-S", "-M 1 -C 0.1", "-B -U -M 5", "-M 4 -C 0.4"]


def assert_same_trees(jobs, folder, *, audit):
    """Our fit is Weka's, node for node; and Weka's tree, once imported, predicts as Weka does."""
    for number, (job, theirs) in enumerate(zip(jobs, weka.fit_all(jobs, folder), strict=True)):
        data, probes, switches = job
        imported = read_j48(theirs.text, data)
        ours = et.fit(data, dialect="j48", **imported.recipe.options)
        where = f"job {number} with {switches!r}\n{theirs.text}\n{ours}"
        assert tables.outline(ours) == tables.outline(imported), where
        for mine, printed in zip(ours.nodes, imported.nodes, strict=True):
            if printed.stated is not None:
                weight = sum(mine.counts)
                assert abs(weight - printed.stated.weight) <= 0.00501, where
                assert abs(weight - max(mine.counts) - printed.stated.errors) <= 0.00501, where
        assert imported.predict(probes) == [data.classes[c] for c in theirs.labels], where
        for mine, shares in zip(imported.class_shares(probes), theirs.shares, strict=True):
            assert list(map(float, mine)) == pytest.approx(shares, abs=1e-9), where
        if audit:
            report = et.audit(imported, data, strict=True)
            assert report.ok, f"{where}\n{report}"


def example_jobs(names, switches):
    return [(data, data, given) for data in map(weka.example, names) for given in switches]


def subsample_jobs(names, count, most_rows):
    rng, jobs = random.Random(0), []
    for data in map(weka.example, names):
        for _ in range(count):
            size = rng.randint(8, min(len(data), most_rows))
            sample = data.take(rng.sample(range(len(data)), size))
            probes = data.take(rng.sample(range(len(data)), min(len(data), 40)))
            jobs += [(sample, probes, given) for given in ("", "-U")]
    return jobs


def random_jobs(seeds):
    return [
        (*table, given)
        for seed, table in zip(seeds, map(tables.random_table, seeds), strict=True)
        for given in ("", "-U", OTHER_SWITCHES[seed % len(OTHER_SWITCHES)])
    ]


@pytest.mark.clause("J48-1", "J48-2", "J48-3", "J48-4", "J48-5", "J48-6", "J48-8", "J48-9")
def test_the_thirteen_example_sets(tmp_path):
    assert_same_trees(example_jobs(SMALL + LARGE, ["", "-U"]), tmp_path, audit=False)


@pytest.mark.clause("J48-1", "J48-7", "MISS-3", "PRUNE-5")
def test_subsamples_and_random_tables(tmp_path):
    jobs = subsample_jobs(SMALL + LARGE, 1, 100) + random_jobs(range(25))
    assert_same_trees(jobs, tmp_path, audit=True)


@pytest.mark.thorough
def test_many_subsamples_and_200_random_tables(tmp_path):
    jobs = example_jobs(SMALL + LARGE, ["", "-U", "-M 30", *OTHER_SWITCHES])
    jobs += subsample_jobs(SMALL + LARGE, 8, 500) + random_jobs(range(200))
    assert_same_trees(jobs, tmp_path, audit=True)


def one_column(values, labels, weights=None):
    return et.as_dataset([[value] for value in values], list(labels), weights, names=["x"])


AWKWARD = Schema(
    (Attribute("a = b", "nominal", ("x: y (2.0)", "it's <= 3", "né")), Attribute("t > 1: z")),
    ("no: yes", "yes", "(1.0)"),
)
CORNERS = {
    "a threshold that prints below its row": one_column([0.1234564] * 2 + [1] * 2, "AABB"),
    "values within the tolerance": one_column([1e-7, 0, 9e-7, 16e-7, 1, 1], "AAAABB"),
    "tiny and huge values": one_column([-1e18, -1e18, 2e-4, 2e-4, 3e15, 3e15], "AABBCC"),
    "two heavy rows": one_column([1, 2], "AB", [50, 50]),
    "names that look like syntax": conformed(
        AWKWARD,
        [[value, t] for value in AWKWARD.attributes[0].values for t in (1, 1, 2, 2)],
        ["no: yes"] * 4 + ["yes"] * 6 + ["(1.0)"] * 2,
    ),
}
# 620 rows of two classes make the least side 25, although -M asks for 30.
SHORT_SIDE = one_column([0] * 25 + [1] * 595, "A" * 25 + "B" * 595)


@pytest.mark.clause("C45-3", "J48-3", "J48-5", "J48-9")
def test_corners(tmp_path):
    jobs = [(data, data, "-U") for data in CORNERS.values()] + [(SHORT_SIDE, SHORT_SIDE, "-M 30")]
    on_the_limit = one_column([0.1, 0.1 + 1e-6, 0.100002, 0.7, 0.700001, 0.700002], "AAABBB")
    for low in (0.1, 0.7):
        jobs.append((one_column([low, low, 5, 5], "AABB"), on_the_limit, ""))
    assert_same_trees(jobs, tmp_path, audit=True)
    assert et.fit(SHORT_SIDE, dialect="j48", min_cases=30).nodes[1].counts == (25, 0)


@pytest.fixture(scope="module")
def live_trees(tmp_path_factory):
    jobs = example_jobs(["iris", "labor", "glass"], ["-U", ""])
    fits = weka.fit_all(jobs, tmp_path_factory.mktemp("weka"))
    return [(read_j48(fit.text, job[0]), job[0]) for job, fit in zip(jobs, fits, strict=True)]


@pytest.mark.clause("AUD-9", "J48-9")
def test_tampered_trees_are_refuted(live_trees):
    for tree, data in live_trees:
        assert et.audit(tree, data, strict=True).ok
        tables.assert_refuted_when_spoilt(tree, data, {"C45-3", "GAIN-4", "PRUNE-6"})


@pytest.mark.clause("AUD-9", "J48-8")
def test_an_unpruned_tree_passed_off_as_pruned_is_refuted(live_trees):
    (unpruned, data), (pruned, _) = live_trees[2:4]
    assert et.audit(pruned, data, unpruned=unpruned, strict=True).ok
    report = et.audit(unpruned, data, prune="ebp", unpruned=unpruned)
    assert {finding.clause for finding in report.findings} == {"PRUNE-6"}


@pytest.mark.clause("TIED-3", "TIED-4")
@pytest.mark.thorough
def test_a_tree_that_was_pruned_too_hard_or_too_little_is_refuted(tmp_path):
    jobs = example_jobs(SMALL + LARGE, ["", "-C 0.001", "-M 1000", "-U"])
    fits = weka.fit_all(jobs, tmp_path)
    trees = [read_j48(fit.text, job[0]) for job, fit in zip(jobs, fits, strict=True)]
    for number, (tree, (data, _, switches)) in enumerate(zip(trees, jobs, strict=True)):
        is_same = tables.outline(tree) == tables.outline(trees[number - number % 4])
        report = et.audit(replace(tree, recipe=None), data, dialect="j48")
        assert report.verdict == ("conforms" if is_same else "violates"), (number, switches)


HARMLESS = "-num-decimal-places 4 -batch-size 7 -output-debug-info -do-not-check-capabilities"


def close_values(seed):
    """Values a few 10⁻⁷ apart, which raising sends through tests that were made for others."""
    rng = random.Random(seed)
    X = [[rng.randrange(8) + rng.choice([0, 4e-7, 8e-7]) for _ in range(3)] for _ in range(120)]
    return et.as_dataset(X, [(a + b > 7) ^ (rng.random() < 0.25) for a, b, _ in X])


@pytest.mark.clause("J48-5", "J48-9")
@pytest.mark.thorough
def test_weka_3_9_conforms_too(tmp_path):
    jobs = example_jobs(["diabetes"], ["-U", HARMLESS])
    jobs += example_jobs(SMALL + LARGE, ["", "-U", "-S", "-B"]) + random_jobs(range(60))
    jobs += subsample_jobs(SMALL + LARGE, 4, 500)
    jobs += [(data, data, "") for data in map(close_values, range(60))]
    fits = weka.fit_all(jobs, tmp_path, weka.newer_jar())
    assert "pedi <= 0.56:" in fits[0].text  # where 3.6 has 0.561
    for (data, _, switches), fit in zip(jobs, fits, strict=True):
        report = et.audit(read_j48(fit.text, data), data, strict=True)
        assert report.ok, f"{switches}\n{fit.text}\n{report}"


@pytest.mark.clause("J48-9", "AUD-7")
@pytest.mark.thorough
def test_a_switch_that_the_dialect_lacks_is_undecided(tmp_path):
    jobs = example_jobs(["glass"], ["-O", "-J", "-doNotMakeSplitPointActualValue"])
    for (data, _, switches), fit in zip(
        jobs, weka.fit_all(jobs, tmp_path, weka.newer_jar()), strict=True
    ):
        report = et.audit(read_j48(fit.text, data), data)
        assert (report.verdict, report.findings) == ("undecided", ())
        assert f"grown with {switches}," in report.unchecked[0]
