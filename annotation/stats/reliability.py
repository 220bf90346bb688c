"""Who annotates with care, estimated for everyone at once from agreement with partners.

The labels of two careful people follow a joint table that is learnt from the project itself. If
either of the two is careless, their labels are independent, whatever the careless one's habit.
So a disagreement counts against someone only as far as the partner is trusted on the evidence of
*other* partners. That is belief propagation (Pearl 1982) on the graph of who shared pairs with
whom, and it needs no true labels, which two annotations a pair could not give.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotation.scales import Scale
from annotation.stats import careful_model
from annotation.stats.partners import Partners

ROUNDS = 4
STEPS_PER_ROUND = 3
PRIOR_TRUST = 0.75
STYLE_PRIOR_WEIGHT = 10.0  # in annotators

# Luck is at its strongest over the first comparisons, so the evidence that a flag needs starts
# high and falls: (comparisons with confirmed partners, log odds).
MIN_COMPARED = 10
FLAG_BOUNDARY = ((MIN_COMPARED, 25), (-6.0, -1.5))
CAREFUL_LOG_ODDS = 1.0
LEAN_STEPS = 0.25


@dataclass(frozen=True)
class Reliability:
    """Each array has one entry for each annotator; NaN where there is nothing to go by."""

    log_odds: np.ndarray  # of the labels under care against under chance
    score: np.ndarray  # 0 at chance, 1 for a typical careful annotator or better
    confirmed: np.ndarray  # comparisons with partners whom other people have borne out
    compared: np.ndarray  # all comparisons, weighted by the trust in the partner
    agreement: np.ndarray  # the share of equal labels in those
    chance: np.ndarray  # the share that the same labels would reach if shuffled
    typical: np.ndarray  # the share that two careful people reach in the same languages
    shift: np.ndarray  # steps above the middle annotator; below 0 is stricter
    lean: np.ndarray  # -1 for strict and 1 for lenient where the shift is large and certain

    @cached_property
    def careless(self) -> np.ndarray:
        boundary = np.interp(self.confirmed, *FLAG_BOUNDARY)
        return (self.confirmed >= MIN_COMPARED) & (self.log_odds < boundary)

    @cached_property
    def careful(self) -> np.ndarray:
        return (self.compared >= MIN_COMPARED) & (self.log_odds > CAREFUL_LOG_ODDS)


@dataclass(frozen=True)
class _Beliefs:
    tables: np.ndarray
    log_odds: np.ndarray
    style: np.ndarray  # each annotator's likeliest
    partner_trust: np.ndarray  # for each edge: in `other`, leaving out all shared with `me`


def reliability(scale: Scale, partners: Partners, distrusted: np.ndarray) -> Reliability:
    """`distrusted` marks people whose labels are no evidence about anyone else."""
    beliefs = _propagate(scale, partners, distrusted)
    trust = beliefs.partner_trust
    labels = np.eye(len(scale.labels))

    def total(cell_values: np.ndarray) -> np.ndarray:
        return partners.per_person(trust * partners.per_edge(cell_values))

    earned = np.maximum(0, (trust - PRIOR_TRUST) / (1 - PRIOR_TRUST))
    compared = partners.per_person(trust * partners.edge_size)
    mine, theirs = partners.label_totals(trust)
    shift, lean = _shifts(scale, partners, beliefs, distrusted)
    with np.errstate(invalid="ignore", divide="ignore"):
        return Reliability(
            log_odds=beliefs.log_odds,
            score=_scores(partners, beliefs),
            confirmed=partners.per_person(earned * partners.edge_size),
            compared=compared,
            agreement=total(labels) / compared,
            chance=(mine * theirs).sum(axis=1) / compared**2,
            typical=total(_expected(beliefs.tables[0], labels)) / compared,
            shift=shift,
            lean=lean,
        )


def _propagate(scale: Scale, partners: Partners, distrusted: np.ndarray) -> _Beliefs:
    styles = careful_model.styles(scale)
    me, back = partners.edge_me, partners.edge_back
    usable = ~distrusted[partners.edge_other]
    partner_trust = PRIOR_TRUST * usable
    both_careful = partner_trust * partner_trust[back]
    style_shares = styles.prior
    for _ in range(ROUNDS):
        joint = careful_model.joint_tables(scale, partners.cell_totals(both_careful))
        tables = careful_model.styled_tables(joint, styles.channels)
        evidence = np.stack([partners.per_edge(values) for values in _log_ratios(tables)])
        ratios = np.exp(_bounded(evidence))
        for _ in range(STEPS_PER_ROUND):
            explained = partner_trust * ratios
            factors = explained + (1 - partner_trust)
            totals = np.stack([partners.per_person(row) for row in np.log(factors)])
            totals += np.log(style_shares)[:, None]
            peak = totals.max(axis=0)
            weights = np.exp(totals - peak)
            without = weights[:, me] / factors
            fresh = usable * _trust(peak[me] + np.log(without.sum(axis=0)))[back]
            partner_trust = (partner_trust + 2 * fresh) / 3  # damped, or cycles would oscillate
        log_odds = peak + np.log(weights.sum(axis=0))
        trust = ~distrusted * _trust(log_odds)
        share = trust / weights.sum(axis=0)
        both_careful = share[me] * (without * explained).sum(axis=0)
        style_shares = weights @ share + STYLE_PRIOR_WEIGHT * styles.prior
        style_shares /= style_shares.sum()
    # Noise is what the score measures, so a noisy or careless person is scored as a typical one.
    style = np.where(log_odds > 0, totals[:-1].argmax(axis=0), 0)
    return _Beliefs(tables, log_odds, style, partner_trust)


def _bounded(evidence: np.ndarray) -> np.ndarray:
    """Keep exp() finite and the order of the styles intact; past 100 the matter is settled."""
    return np.where(evidence > 100, 100 + np.log1p(np.abs(evidence - 100)), evidence)


def _trust(log_odds: np.ndarray) -> np.ndarray:
    prior = np.log(PRIOR_TRUST / (1 - PRIOR_TRUST))
    return 1 / (1 + np.exp(-np.clip(log_odds + prior, -50, 30)))


def _log_ratios(tables: np.ndarray) -> np.ndarray:
    return np.log(tables / careful_model.independent(tables))


def _expected(tables: np.ndarray, values: np.ndarray) -> np.ndarray:
    return (tables * values).sum(axis=(-2, -1), keepdims=True)


def _scores(partners: Partners, beliefs: _Beliefs) -> np.ndarray:
    """Where the evidence lies between what chance and what typical care would give."""
    log_ratios = _log_ratios(beliefs.tables)
    chance = _expected(careful_model.independent(beliefs.tables), log_ratios)
    typical = _expected(beliefs.tables, log_ratios)
    reached, possible = (
        partners.per_person(beliefs.partner_trust * partners.per_edge(values, beliefs.style))
        for values in (log_ratios - chance, typical - chance)
    )
    return np.clip(reached / possible, 0, 1)


def _shifts(
    scale: Scale, partners: Partners, beliefs: _Beliefs, distrusted: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Offsets that explain the mean differences, so a strict partner makes nobody lenient."""
    shift = np.zeros(partners.people)
    careful = (beliefs.log_odds > CAREFUL_LOG_ODDS) & ~distrusted
    if not careful_model.is_graded(scale) or not careful.any():
        return shift + np.nan, shift.astype(int)
    codes = np.arange(len(scale.labels))
    graded = np.outer(codes != scale.trash_code, codes != scale.trash_code)
    steps = codes[:, None] - codes
    size, difference, square = (
        careful[partners.edge_other] * partners.per_edge(graded * steps**power)
        for power in (0, 1, 2)
    )
    count = np.maximum(partners.per_person(size), 1e-9)
    for _ in range(12):
        wanted = partners.per_person(difference + size * shift[partners.edge_other]) / count
        shift = (shift + 2 * wanted) / 3
    variance = partners.per_person(square) / count - (partners.per_person(difference) / count) ** 2
    shift -= np.median(shift[careful])
    least = min(LEAN_STEPS, 0.15 * (scale.trash_code - 1))
    clear = np.abs(shift) > np.maximum(least, 3 * np.sqrt(np.maximum(variance, 0.1) / count))
    judged = count >= MIN_COMPARED
    return np.where(judged, shift, np.nan), np.sign(shift).astype(int) * (clear & judged)
