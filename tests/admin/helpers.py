"""Using the admin through Django's test client."""

from collections import Counter

from django.test import Client

from annotation.models import Annotation, Pair, Pool, Seat
from annotation.models.annotations import SERVED_KINDS


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


def listed(client, path, **query):
    response = client.get(f"/admin/{path}/", query)
    assert response.status_code == 200
    return response.context["cl"].result_list


def form_values(client, path):
    """What a browser would send if the page's form were saved untouched."""
    context = client.get(path).context
    forms = [context["adminform"].form]
    for inline in context["inline_admin_formsets"]:
        forms += [inline.formset.management_form, *inline.formset.forms]
    return {
        field.html_name: field.value()
        for form in forms
        for field in form
        if field.value() is not None and field.value() is not False
    }


def save(client, path, changes, without=()):
    values = form_values(client, path) | changes
    return client.post(path, {name: value for name, value in values.items() if name not in without})


def assert_totals_are_right():
    """The running totals equal a recount."""
    for pool in Pool.objects.all():
        statuses = Counter(pool.pairs.visible().values_list("status", flat=True))
        for status in Pair.Status:
            assert getattr(pool, status.name.lower()) == statuses[status], status
    for seat in Seat.objects.all():
        own = Annotation.objects.filter(
            pool=seat.pool, annotator=seat.annotator, browser=seat.browser
        )
        assert seat.answered == own.filter(kind__in=SERVED_KINDS).count()
        assert seat.counted == own.counted().count()
