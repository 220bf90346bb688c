"""Answers to the tutorial and the entry test, and the outcome that lets a person in."""

from accounts.identity import Annotator
from annotation import clock
from annotation.models import Membership, Pool, Project
from annotation.reports.training import Step, progress, syllabus
from annotation.services.counting import Answer
from annotation.services.seating import sit_down
from annotation.services.settling import load_pairs, settle
from annotation.sql.locks import writing


def answer_step(
    project: Project, pool: Pool, who: Annotator, kind: int, pair_id: int, label: str
) -> Step | None:
    """Store an answer to the person's current step. Any other, as from a stale tab, is ignored."""
    with sit_down(pool.pk, who) as (opened, _):
        code = opened.scale.code(label)
        step = progress(project, pool, who.user_id).step
        if step is None or (step.kind, step.pair_id) != (kind, pair_id):
            return None
        pair = load_pairs(opened, [pair_id])[pair_id]
        pair.answers.append(
            Answer(who.user_id, code, clock.now_ms(), kind=step.kind, browser=who.browser)
        )
        settle(opened, [pair])
        conclude(project, pool, who)
        return step


def conclude(project: Project, pool: Pool, who: Annotator) -> None:
    """Record the outcome if there is one. Only a lead changes it after that."""
    reached = progress(project, pool, who.user_id)
    # A language with no check pairs has nothing to pass, and must not open the others.
    if reached.step is None and any(syllabus(project, pool).values()):
        outcome = Membership.Training.PASSED if reached.passed else Membership.Training.FAILED
        with writing():
            member, _ = Membership.objects.get_or_create(project=project, user_id=who.user_id)
            pending = Membership.objects.filter(pk=member.pk, training=Membership.Training.PENDING)
            pending.update(training=outcome)
