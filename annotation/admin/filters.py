"""The search box and filters above each list."""

from collections import defaultdict
from datetime import time
from typing import Any

from django import forms
from django.db.models import Case, Q, QuerySet, When

from accounts.models import User
from annotation.admin.scope import Scope
from annotation.languages import language_name
from annotation.models import Membership, Pair, Pool, Seat
from annotation.models.annotations import Kind
from annotation.reports.selection import local_ms
from annotation.sql.searching import Unindexed, mentions

# Up to this many pairs are found through an index and sorted; more, by walking the table in order.
FEW_PAIRS = 20_000
SUGGESTED_NAMES = 100


def choice(*choices: tuple[str, str]) -> forms.ChoiceField:
    return forms.ChoiceField(required=False, choices=[("", "All"), *choices])


def search_box(placeholder: str) -> forms.CharField:
    widget = forms.SearchInput({"placeholder": placeholder, "dir": "auto"})
    return forms.CharField(label="Search", required=False, max_length=200, widget=widget)


def day_box(label: str) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}))


class Filters(forms.Form):
    def __init__(self, data: Any, scope: Scope) -> None:
        super().__init__(data, label_suffix="")
        self.scope = scope

    def offer(self, name: str, choices: dict[str, str]) -> None:
        """Fill a list. One that leaves no choice stays out of sight."""
        field: Any = self.fields[name]
        field.choices = [("", "All"), *choices.items()]
        if len(choices) < 2:
            field.widget = forms.HiddenInput()

    def narrow(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows


class PoolFilters(Filters):
    project = choice()
    language = choice()

    def __init__(self, data: Any, scope: Scope) -> None:
        super().__init__(data, scope)
        self.offer("project", {project.name: project.name for project in scope.projects})
        codes = sorted({pool.language for pool in scope.pools}, key=language_name)
        self.offer("language", {code: language_name(code) for code in codes})

    def pools(self) -> list[Pool]:
        return [
            pool
            for pool in self.scope.pools
            if self.cleaned_data["project"] in ("", pool.project.name)
            and self.cleaned_data["language"] in ("", pool.language)
        ]

    def narrow(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows.filter(pk__in=[pool.pk for pool in self.pools()])


class LabelledFilters(PoolFilters):
    """For rows that have a pool and a label, of which there may be millions."""

    q = search_box("Words, or a pair's id")
    label = choice()
    field_order = ["q"]

    def __init__(self, data: Any, scope: Scope) -> None:
        super().__init__(data, scope)
        scales = [project.scale for project in scope.projects]
        self.offer("label", {value: value for scale in scales for value in scale.values})

    def narrow(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        # From the model, because the admin's own rows are scoped in a way that suits one row.
        rows = in_pools(rows.model.objects.all(), self.pools())
        if label := self.cleaned_data["label"]:
            pools_by_code = defaultdict(list)
            for pool in self.pools():
                if label in pool.project.scale.values:
                    pools_by_code[pool.project.scale.code(label)].append(pool.pk)
            labelled = Q(pk__in=[])
            for code, pool_ids in pools_by_code.items():
                labelled |= Q(label_code=code, listed_pool__in=pool_ids)
            rows = rows.filter(labelled)
        return rows

    def searched(self, prefix: str = "") -> Q:
        """The pairs that the search box asks for."""
        if not (text := self.cleaned_data["q"]):
            return Q()
        sentences = mentions(text, f"{prefix}sentence1", f"{prefix}sentence2")
        return sentences | Q(**{f"{prefix}external_id": text})


class PairFilters(LabelledFilters):
    status = choice(*((status.name.lower(), status.label) for status in Pair.Status))

    def narrow(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        # What `visible()` says, without the join that would make the database sort.
        ends = [When(pool=pool, then=pool.visible_through) for pool in self.pools()]
        rows = super().narrow(rows).filter(position__lte=Case(*ends, default=0))
        if status := self.cleaned_data["status"]:
            rows = rows.filter(status=Pair.Status[status.upper()])
        return rows.filter(self.searched())


class AnnotationFilters(LabelledFilters):
    annotator = forms.CharField(
        required=False,
        max_length=150,
        widget=forms.TextInput({"list": "names", "placeholder": "Anyone", "size": 12}),
    )
    kind = choice(
        ("counted", "Counted"),
        ("uncounted", "Not counted"),
        *((kind.name.lower(), kind.label) for kind in Kind if kind != Kind.RATING),
    )
    since = day_box("From")
    until = day_box("Until")

    def names(self) -> QuerySet[Any]:
        """Suggestions for the annotator: those who worked last. Any other name can be typed."""
        seats = Seat.objects.filter(pool__in=self.scope.pools).order_by("-last_ms")
        people = User.objects.filter(pk__in=seats.values("annotator")[:SUGGESTED_NAMES])
        return people.order_by("username").values_list("username", flat=True)

    def clean_annotator(self) -> User | None:
        if not (name := self.cleaned_data["annotator"]):
            return None
        if person := self.scope.people().filter(username=name).first():
            return person
        raise forms.ValidationError(f"There is no annotator named {name}.")

    def narrow(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        rows, chosen = super().narrow(rows), self.cleaned_data
        if chosen["annotator"]:
            rows = rows.filter(annotator=chosen["annotator"])
        if chosen["kind"] in ("counted", "uncounted"):
            rows = rows.filter(kind=Kind.RATING, counted=chosen["kind"] == "counted")
        elif chosen["kind"]:
            rows = rows.filter(kind=Kind[chosen["kind"].upper()])
        if chosen["since"]:
            rows = rows.filter(made_ms__gte=local_ms(chosen["since"]))
        if chosen["until"]:
            rows = rows.filter(made_ms__lte=local_ms(chosen["until"], time.max))
        return self._with_searched_pair(rows) if chosen["q"] else rows

    def _with_searched_pair(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        """Rare words cost one pass over the pairs; common ones fill a page early."""
        pairs = in_pools(Pair.objects.filter(self.searched()), self.pools())
        ids = list(pairs.values_list("pk", flat=True)[:FEW_PAIRS])
        return rows.filter(Q(pair__in=ids) if len(ids) < FEW_PAIRS else self.searched("pair__"))


class PeopleFilters(PoolFilters):
    q = search_box("A name")
    kind = choice(*User.Kind.choices)
    state = choice(("active", "Active"), ("deactivated", "Deactivated"))
    field_order = ["q"]

    def narrow(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        chosen = self.cleaned_data
        if chosen["q"]:
            rows = rows.filter(mentions(chosen["q"], "username"))
        if chosen["kind"]:
            rows = rows.filter(kind=chosen["kind"])
        if chosen["state"]:
            rows = rows.filter(is_active=chosen["state"] == "active")
        if chosen["project"] or chosen["language"]:
            projects = [one for one in self.scope.projects if chosen["project"] in ("", one.name)]
            members = Membership.objects.filter(project__in=projects)
            if chosen["language"]:  # as text, because SQLite cannot look inside a JSON list
                members = members.filter(languages__icontains=f'"{chosen["language"]}"')
            seated = Seat.objects.filter(pool__in=self.pools()).values("annotator")
            rows = rows.filter(Q(pk__in=members.values("user")) | Q(pk__in=seated))
        return rows


def in_pools(rows: QuerySet[Any], pools: list[Pool]) -> QuerySet[Any]:
    rows = rows.alias(listed_pool=Unindexed("pool_id", output_field=Pool._meta.pk))
    if sum(pool.size for pool in pools) <= FEW_PAIRS:
        return rows.filter(pool__in=pools)
    return rows.filter(listed_pool__in=[pool.pk for pool in pools])
