from datetime import timedelta

from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts.login_check import Backend, SessionStore
from accounts.models import User


def test_the_user_equals_the_one_that_the_orm_reads(db):
    stored = User.objects.create_superuser("admin", password="x")
    found = Backend().get_user(stored.pk)
    for field in User._meta.concrete_fields:
        assert repr(getattr(found, field.attname)) == repr(
            getattr(User.objects.get(), field.attname)
        )
    User.objects.update(is_active=False)
    assert Backend().get_user(stored.pk) is None


def test_an_expired_session_is_empty(db):
    session = SessionStore()
    session["key"] = "value"
    session.create()
    assert SessionStore(session.session_key)["key"] == "value"
    Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
    expired = SessionStore(session.session_key)
    assert (expired.get("key"), expired.session_key) == (None, None)
