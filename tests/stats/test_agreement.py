import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import fleiss_kappa

from annotation.scales import load_scale
from annotation.stats import agreement
from annotation.stats.agreement import alpha, band, confusion, estimate, schemes, weightings
from annotation.stats.couples import agreement_with_partners, cohen, couple_tables
from annotation.stats.patterns import find_patterns
from tests.stats.worked_example import WORKED, WORKED_GRID

SCALE = load_scale("paraphrase")


def rows_of(grid):
    """(pair, annotator, label) from a row per pair and a column per annotator; -1 is no label."""
    grid = np.array(grid)
    pair, annotator = np.nonzero(grid >= 0)
    return pair, annotator, grid[pair, annotator]


def patterns_of(grid, labels=5):
    pair, _, label = rows_of(grid)
    return find_patterns(pair, label, labels)[0]


def kappas(grid, seed=0):
    found = estimate(patterns_of(grid), schemes(SCALE), seed)
    return {name: one.summary() for name, one in found.items()}


def random_grid(random, pairs, annotators, labels=5, missing=0.0):
    truth = random.integers(labels, size=(pairs, 1))
    guess = random.integers(labels, size=(pairs, annotators))
    grid = np.where(random.random(guess.shape) < 0.6, truth, guess)
    return np.where(random.random(guess.shape) < missing, -1, grid)


@pytest.mark.parametrize(
    ("scheme", "observed", "expected", "kappa", "own", "word"),
    [
        ("exact", 0.58, 0.24865, 0.441006, 0.441266, "moderate"),
        ("merged", 0.84, 0.49445, 0.683513, 0.683544, "substantial"),
        ("adjacent", 0.93, 0.59525, 0.827054, 0.826990, "almost perfect"),
    ],
)
def test_worked_values(scheme, observed, expected, kappa, own, word):
    found = kappas(WORKED_GRID)[scheme]
    assert (found.observed, found.expected) == pytest.approx((observed, expected), abs=1e-12)
    assert (found.kappa, found.band) == (pytest.approx(kappa, abs=5e-7), word)
    assert found.interval[0] < kappa < found.interval[1]
    assert cohen(WORKED[None], schemes(SCALE)[scheme])[1] == pytest.approx([own], abs=5e-7)


def test_worked_alphas_and_confusion():
    patterns = patterns_of(WORKED_GRID)
    assert alpha(patterns, ordinal=False) == pytest.approx(0.443801, abs=5e-7)
    assert alpha(patterns.without_last_label(), ordinal=True) == pytest.approx(0.762694, abs=5e-7)
    assert confusion(patterns)[0].tolist() == [12, 9, 2, 0, 2]


def test_weighted_kappa_uses_the_whole_scale():
    grid = np.array([[1, 1, 2, 2, 4, 4], [1, 2, 2, 4, 4, 2]]).T - 1
    tables = couple_tables(*rows_of(grid), 5, limit=9).tables
    assert cohen(tables, weightings(SCALE)["quadratic"])[1] == pytest.approx([0.470588], abs=5e-7)


@pytest.mark.parametrize("seed", range(20))
def test_fleiss_kappa_equals_statsmodels(seed):
    grid = random_grid(np.random.default_rng(seed), 40, 2 + seed % 6)
    votes = (grid[:, :, None] == np.arange(5)).sum(axis=1)
    merged = np.column_stack([votes[:, :2].sum(axis=1), votes[:, 2:4].sum(axis=1), votes[:, 4]])
    found = kappas(grid)
    assert found["exact"].kappa == pytest.approx(fleiss_kappa(votes), abs=1e-9)
    assert found["merged"].kappa == pytest.approx(fleiss_kappa(merged), abs=1e-9)


@pytest.mark.parametrize("seed", range(20))
def test_alpha_equals_the_krippendorff_package(seed):
    grid = random_grid(np.random.default_rng(seed), 50, 2 + seed % 6, missing=0.3)
    patterns, data = patterns_of(grid), np.where(grid < 0, np.nan, grid).T
    nominal = krippendorff.alpha(data, level_of_measurement="nominal")
    ordinal = krippendorff.alpha(np.where(data == 4, np.nan, data), level_of_measurement="ordinal")
    assert alpha(patterns, ordinal=False) == pytest.approx(nominal, abs=1e-9)
    assert alpha(patterns.without_last_label(), ordinal=True) == pytest.approx(ordinal, abs=1e-9)


@pytest.mark.parametrize("seed", range(10))
def test_cohens_kappa_equals_scikit_learn(seed):
    grid = random_grid(np.random.default_rng(seed), 80, 3, missing=0.3)
    couples = couple_tables(*rows_of(grid), 5, limit=9)
    assert couples.total == 3
    for name, matrix in {None: np.eye(5), **weightings(SCALE)}.items():
        found = cohen(couples.tables, matrix)[1]
        for first, second, kappa in zip(couples.first, couples.second, found, strict=True):
            both = grid[:, [first, second]]
            both = both[(both >= 0).all(axis=1)]
            expected = cohen_kappa_score(*both.T, labels=range(len(matrix)), weights=name)
            assert kappa == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("name", ["linear", "quadratic"])
def test_pooled_weighted_kappa_is_cohens_with_the_annotators_mirrored(name):
    first, second = WORKED_GRID.T
    found = estimate(patterns_of(WORKED_GRID).without_last_label(), weightings(SCALE), 0)
    mirrored = np.r_[first, second], np.r_[second, first]
    expected = cohen_kappa_score(*mirrored, labels=range(4), weights=name)
    assert found[name].kappa == pytest.approx(expected, abs=1e-9)


def test_each_pair_weighs_the_same_however_many_annotations_it_has():
    found = kappas([[0, 0, -1, -1], [0, 1, 1, 1], [3, -1, -1, -1]])["exact"]
    assert found.observed == pytest.approx((1 + 3 / 6) / 2)
    assert found.expected == pytest.approx(0.625**2 + 0.375**2)


def test_undefined_kappa_says_why():
    constant, lonely = kappas([[3, 3]] * 4)["exact"], kappas([[3, -1]])["exact"]
    assert (constant.observed, constant.kappa, constant.reason) == (1, None, agreement.NO_VARIATION)
    assert (lonely.observed, lonely.kappa, lonely.reason) == (None, None, agreement.NO_PAIRS)
    assert kappas([[3, 2], [2, 2], [3, 3]])["adjacent"].kappa is None
    assert np.isnan(alpha(patterns_of([[3, 3]] * 4), ordinal=False))


@pytest.mark.parametrize(
    ("kappa", "word"),
    [(-0.01, "poor"), (-0.004, "slight"), (0.204, "slight"), (0.206, "fair"), (0.6, "moderate")],
)
def test_bands_use_the_rounded_kappa(kappa, word):
    assert band(kappa) == word


def test_intervals_cover_the_true_kappa_about_95_times_in_100():
    random = np.random.default_rng(7)
    truth = kappas(WORKED_GRID)
    covered = dict.fromkeys(truth, 0)
    for trial in range(400):
        sample = WORKED_GRID[random.integers(100, size=200)]
        for name, found in kappas(sample, seed=trial).items():
            covered[name] += found.interval[0] <= truth[name].kappa <= found.interval[1]
    assert all(0.92 <= hits / 400 <= 0.98 for hits in covered.values()), covered


def test_the_shortcut_for_many_patterns_gives_the_same_interval(monkeypatch):
    grid = random_grid(np.random.default_rng(1), 2000, 6)
    resampled = kappas(grid)["exact"].interval
    monkeypatch.setattr(agreement, "MAX_RESAMPLED_PATTERNS", 1)
    assert kappas(grid)["exact"].interval == pytest.approx(resampled, abs=0.002)


def test_couples_are_listed_by_shared_pairs():
    rows = rows_of([[0, 1, -1], [-1, 2, 3], [-1, 2, 2]])
    couples = couple_tables(*rows, 5, limit=1)
    assert (couples.first, couples.second, couples.tables.sum(), couples.total) == (1, 2, 2, 2)
    assert couple_tables(*rows, 5, limit=9, only=2).tables[0, 3, 2] == 1


def test_agreement_with_partners():
    pair, _, label = rows_of([[0, 0, 1], [2, -1, -1]])
    np.testing.assert_equal(agreement_with_partners(pair, label, 5), [0.5, 0.5, 0, np.nan])
