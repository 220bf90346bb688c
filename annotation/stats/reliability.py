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
SETTLED = 50.0  # log odds past which more evidence from one partner changes nothing
STYLE_PRIOR_WEIGHT = 10.0  # in annotators

# Luck is at its strongest over the first comparisons, so the evidence that a flag needs starts
# high and falls: (comparisons with confirmed partners, log odds).
MIN_COMPARED = 10
FLAG_BOUNDARY = ((MIN_COMPARED, 25), (-6.0, -1.5))
# Where careful people share less than this, in nats a comparison, luck lasts that much longer.
FULL_INFORMATION = 0.25
CAREFUL_LOG_ODDS = 1.0
LEAN_STEPS = 0.25
NOISY_SCORE = 0.6
NOISY_MIN_COMPARED = 50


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
    information: np.ndarray  # the mutual information of their labels
    shift: np.ndarray  # steps above the middle annotator; below 0 is stricter
    lean: np.ndarray  # -1 for strict and 1 for lenient where the shift is large and certain

    @cached_property
    def careless(self) -> np.ndarray:
        telling = self.confirmed * np.fmin(1, self.information / FULL_INFORMATION)
        boundary = np.interp(telling, *FLAG_BOUNDARY)
        return (self.confirmed >= MIN_COMPARED) & (self.log_odds < boundary)

    @cached_property
    def careful(self) -> np.ndarray:
        return (self.compared >= MIN_COMPARED) & (self.log_odds > CAREFUL_LOG_ODDS)

    @cached_property
    def noisy(self) -> np.ndarray:
        """Not shown to be at chance, yet far below a typical careful annotator."""
        known = self.confirmed >= NOISY_MIN_COMPARED
        return known & (self.score < NOISY_SCORE) & ~self.careless


@dataclass(frozen=True)
class _Beliefs:
    tables: np.ndarray
    log_odds: np.ndarray
    style: np.ndarray  # each annotator's likeliest
    partner_trust: np.ndarray  # for each edge: in `other`, leaving out all shared with `me`


def reliability(scale: Scale, partners: Partners, distrusted: np.ndarray) -> Reliability:
    """`distrusted` marks people whose labels are no evidence about anyone else."""
    beliefs = _propagate(scale, partners, distrusted)
    trust, typical = beliefs.partner_trust, beliefs.tables[0]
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
            typical=total(_expected(typical, labels)) / compared,
            information=total(_expected(typical, _log_ratios(typical))) / compared,
            shift=shift,
            lean=lean,
        )


def _propagate(scale: Scale, partners: Partners, distrusted: np.ndarray) -> _Beliefs:
    """Arrays by style and edge are the whole cost, so they are single precision and reused."""
    styles = careful_model.styles(scale)
    back, usable = partners.edge_back, ~distrusted[partners.edge_other]
    partner_trust = PRIOR_TRUST * usable
    both_careful = partner_trust * partner_trust[back]
    style_shares = styles.prior
    ratios, factors, logs = np.empty((3, len(styles.prior), len(back)), dtype=np.float32)
    for _ in range(ROUNDS):
        joint = careful_model.joint_tables(scale, partners.cell_totals(both_careful))
        tables = careful_model.styled_tables(joint, styles.channels)
        for row, values in zip(ratios, _log_ratios(tables), strict=True):
            row[:] = partners.per_edge(values)
        np.exp(_bounded(ratios), out=ratios)
        for _ in range(STEPS_PER_ROUND):
            # How much likelier an edge's labels are if `me` has this style than if careless.
            doubt = (1 - partner_trust).astype(np.float32)
            np.multiply(ratios, partner_trust.astype(np.float32), out=factors)
            factors += doubt
            totals = partners.per_person(np.log(factors, out=logs)) + np.log(style_shares)[:, None]
            peak = totals.max(axis=0)
            weights = np.exp(totals - peak)
            spread = partners.spread(weights.astype(np.float32))
            without_edge = np.divide(spread, factors, out=logs).sum(axis=0)
            fresh = usable * _trust(partners.spread(peak) + np.log(without_edge))[back]
            partner_trust = (partner_trust + 2 * fresh) / 3  # damped, or cycles would oscillate
        total = weights.sum(axis=0)
        log_odds = peak + np.log(total)
        trust = ~distrusted * _trust(log_odds)
        partner_careful = np.maximum(0, 1 - doubt * without_edge / partners.spread(total))
        both_careful = partners.spread(trust) * partner_careful
        style_shares = weights @ (trust / total) + STYLE_PRIOR_WEIGHT * styles.prior
        style_shares /= style_shares.sum()
    # Noise is what the score measures, so a noisy or careless person is scored as a typical one.
    style = np.where(log_odds > 0, totals[:-1].argmax(axis=0), 0)
    return _Beliefs(tables, log_odds, style, partner_trust)


def _bounded(evidence: np.ndarray) -> np.ndarray:
    """Keep exp() finite, and the styles in their order."""
    settled = evidence > SETTLED
    evidence[settled] = SETTLED + np.log1p(evidence[settled] - SETTLED)
    return np.maximum(evidence, -SETTLED, out=evidence)


def _trust(log_odds: np.ndarray) -> np.ndarray:
    prior = np.log(PRIOR_TRUST / (1 - PRIOR_TRUST))
    return 1 / (1 + np.exp(-np.clip(log_odds + prior, -30, 30)))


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
    mean = partners.per_person(difference) / count
    for _ in range(8):
        wanted = mean + partners.per_person(size * shift[partners.edge_other]) / count
        shift = (shift + 2 * wanted) / 3
    variance = partners.per_person(square) / count - mean**2
    shift -= np.median(shift[careful])
    least = min(LEAN_STEPS, 0.15 * (scale.trash_code - 1))
    clear = np.abs(shift) > np.maximum(least, 3 * np.sqrt(np.maximum(variance, 0.1) / count))
    judged = count >= MIN_COMPARED
    return np.where(judged, shift, np.nan), np.sign(shift).astype(int) * (clear & judged)
