"""Import annotations made elsewhere, and the pairs that they bring with them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import replace

from django.conf import settings
from django.contrib.auth.hashers import make_password

from accounts.models import User
from annotation.errors import UserError
from annotation.formats.reader import PairFile
from annotation.formats.spool import Spool
from annotation.formats.text import fingerprint, quoted
from annotation.languages import language_code, language_name
from annotation.models import Hold, Membership, Project, Seat
from annotation.models.annotations import Kind, Origin
from annotation.services.counting import Answer
from annotation.services.importing.annotation_rows import ROWS_AT_ONCE, Rating, StagedRatings
from annotation.services.importing.duplicates import ID_HINT
from annotation.services.importing.lookup import IdFinder
from annotation.services.importing.options import ImportOptions
from annotation.services.importing.storing import NewPairs, importing_into, store_pairs
from annotation.services.importing.summary import AnnotationSummary, Progress, no_progress
from annotation.services.pools import open_pool
from annotation.services.settling import load_pairs, settle
from annotation.sql.bulk import refresh_statistics
from annotation.sql.locks import giving_way, writing
from annotation.sql.statements import rows

NewRatings = dict[str, list[tuple[str, int, int | None, bool]]]  # by the pair's id

_STORED_LABELS = f"""
SELECT a.pair_id, u.username, a.label_code
FROM annotation_annotation a JOIN accounts_user u ON u.id = a.annotator_id
WHERE a.pair_id IN :pairs AND a.kind = {Kind.RATING}
"""


def import_annotations(
    project: Project,
    files: Iterable[AbstractContextManager[PairFile]],
    options: ImportOptions,
    progress: Progress = no_progress,
    wait: bool = True,
) -> AnnotationSummary:
    """Nothing is stored unless all rows pass. After a kill, the stored rows are duplicates."""
    options = replace(options, language=options.language and language_code(options.language))
    summary = AnnotationSummary(project.name, options.dry_run)
    with ExitStack() as stack:
        stack.enter_context(importing_into(project, progress, wait))
        staged = stack.enter_context(closing(StagedRatings(project)))
        for opening in files:
            with opening as file:
                staged.read(file, options, summary, progress)
        plan = _Plan(project, summary, stack)
        checked = 0
        for chunk in staged.by_pair():
            progress("Matching pairs", checked / max(staged.count, 1))
            plan.add(chunk)
            checked += sum(map(len, chunk))
        if not options.skip_bad_rows:
            summary.refuse_bad_rows()
        summary.new_pairs = plan.pair_counts.total()
        known = _user_ids(list(plan.annotators))
        if options.own_people_only:
            _refuse_outsiders(project, known)
        summary.new_annotators = len(plan.annotators) - len(known)
        if not options.dry_run:
            plan.carry_out(progress)
    return summary


class _Plan:
    """The pairs and ratings to add, found by comparing the rows with what is stored."""

    def __init__(self, project: Project, summary: AnnotationSummary, stack: ExitStack) -> None:
        self.project = project
        self.summary = summary
        self.finders = _finders(project)
        self.pairs, self.ratings = (
            stack.enter_context(closing(Spool(settings.DATA_DIR))) for _ in range(2)
        )
        self.pair_counts: Counter[str] = Counter()
        self.annotators: dict[str, None] = {}

    def add(self, chunk: list[list[Rating]]) -> None:
        ids = defaultdict(list)
        for ratings in chunk:
            ids[ratings[0].language].append(ratings[0].pair_id)
        stored = {language: self._stored(language, wanted) for language, wanted in ids.items()}
        new_pairs = []
        new_ratings: dict[str, NewRatings] = defaultdict(dict)
        for ratings in chunk:
            language, pair_id = ratings[0][:2]
            texts, labels = stored[language]
            text = texts.get(pair_id) or next((r[6:8] for r in ratings if r.sentence1), None)
            if kept := list(self._new_among(ratings, text, labels[pair_id])):
                new_ratings[language][pair_id] = [rating[2:6] for rating in kept]
                self.summary.languages[language] += len(kept)
                if text and pair_id not in texts:
                    new_pairs.append((language, pair_id, *text, fingerprint(*text), ""))
                    self.pair_counts[language] += 1
        if new_pairs:
            self.pairs.append(list(map(list, zip(*new_pairs, strict=True))))
        for of_one_language in new_ratings.items():
            self.ratings.append(of_one_language)

    def carry_out(self, progress: Progress) -> None:
        if self.pair_counts:
            source = ", ".join(file.name for file in self.summary.files)
            chunks = map(NewPairs._make, self.pairs)
            store_pairs(self.project, chunks, self.pair_counts, source, [], progress)
        users = _find_or_create_users(list(self.annotators))
        finders = _finders(self.project)
        stored = 0
        for language, ratings in self.ratings:
            _store_ratings(finders[language], ratings, users)
            before, stored = stored, stored + sum(map(len, ratings.values()))
            if stored >= ROWS_AT_ONCE and stored.bit_length() // 3 > before.bit_length() // 3:
                refresh_statistics("annotation_annotation")
            progress("Storing annotations", stored / self.summary.imported)

    def _stored(
        self, language: str, ids: list[str]
    ) -> tuple[dict[str, tuple[str, str]], dict[str, dict[str, int]]]:
        """For each of these ids, the pair's sentences, and its labels by annotator."""
        labels: dict[str, dict[str, int]] = defaultdict(dict)
        if language not in self.finders:
            return {}, labels
        found = self.finders[language].find(ids).values()
        external_ids = {pair.key: pair.id for pair in found}
        for key, annotator, code in rows(_STORED_LABELS, pairs=list(external_ids)):
            labels[external_ids[key]][annotator] = code
        return {pair.id: (pair.sentence1, pair.sentence2) for pair in found}, labels

    def _new_among(
        self, ratings: list[Rating], text: tuple[str, str] | None, labels: dict[str, int]
    ) -> Iterator[Rating]:
        for rating in ratings:
            earlier = labels.get(rating.annotator)
            if text is None:
                problem = (
                    f"there is no {language_name(rating.language)} pair {quoted(rating.pair_id)}.\n"
                    "Import the pairs first, or add the columns sentence1 and sentence2."
                )
            elif rating.sentence1 and rating[6:8] != text and not self._same(rating[6:8], text):
                problem = (
                    f"the id {quoted(rating.pair_id)} belongs to a pair with other text.\n"
                    f"{ID_HINT}\nTo ignore the texts, use --columns sentence1=,sentence2="
                )
            elif earlier is None:
                labels[rating.annotator] = rating.label_code
                self.annotators[rating.annotator] = None
                yield rating
                continue
            elif earlier == rating.label_code:
                self.summary.duplicates += 1
                continue
            else:
                problem = (
                    f"{quoted(rating.annotator)} has already given {quoted(rating.pair_id)} "
                    f"another label, {self.project.scale.values[earlier]}."
                )
            self.summary.files[rating.file_number].bad.add(rating.line, problem)

    def _same(self, one: tuple[str, str], other: tuple[str, str]) -> bool:
        return 0 <= fingerprint(*one) ^ fingerprint(*other) <= self.project.scale.swappable


def _finders(project: Project) -> dict[str, IdFinder]:
    return {pool.language: IdFinder(pool) for pool in project.pools.all()}


def _user_ids(names: list[str]) -> dict[str, int]:
    users = User.objects.only("username").in_bulk(names, field_name="username")
    return {name: user.pk for name, user in users.items()}


def _refuse_outsiders(project: Project, users: dict[str, int]) -> None:
    """A lead manages whoever has worked in the project, so a file must not pull others in."""
    own = {
        *project.memberships.values_list("user_id", flat=True),
        *Seat.objects.filter(pool__project=project).values_list("annotator_id", flat=True),
    }
    for name, user_id in users.items():
        if user_id not in own:
            raise UserError(
                f"The name {quoted(name)} belongs to someone outside this project. Change it in "
                "the file, or ask an administrator to import the file."
            )


def _find_or_create_users(names: list[str]) -> dict[str, int]:
    known = _user_ids(names)
    new = [User(username=name, password=make_password(None)) for name in names if name not in known]
    for start in range(0, len(new), 500):
        with writing():
            User.objects.bulk_create(new[start : start + 500], ignore_conflicts=True)
    return known | _user_ids([user.username for user in new])


def _store_ratings(finder: IdFinder, ratings: NewRatings, users: dict[str, int]) -> None:
    keys = {pair.key: pair.id for pair in finder.find(list(ratings)).values()}
    with giving_way(), open_pool(finder.pool.pk) as pool:
        not_counting = set(
            Membership.objects.filter(
                project_id=pool.project_id, standing__in=Membership.NOT_COUNTING
            ).values_list("user_id", flat=True)
        )
        pairs = load_pairs(pool, list(keys))
        for key, pair in pairs.items():
            answered = {a.annotator_id for a in pair.answers if a.kind == Kind.RATING}
            for name, label_code, made_ms, counts in ratings[keys[key]]:
                if (user := users[name]) not in answered:  # They may have, since the check.
                    origin = Origin.IMPORTED if counts else Origin.IMPORTED_UNCOUNTED
                    good = user not in not_counting
                    pair.answers.append(Answer(user, label_code, made_ms, good, origin))
        # Whoever holds a pair that they turn out to have annotated must not be asked again.
        for hold in Hold.objects.filter(pool_id=pool.id, kind=Kind.RATING):
            if hold.pair_id in pairs and pairs[hold.pair_id].answer_by(hold.annotator_id):
                hold.delete()
        settle(pool, pairs.values())
