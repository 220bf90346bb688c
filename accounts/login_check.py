"""Django's session engine and login backend, reading their one row without building a query.

Every saved answer checks the login, and the ORM took longer over these two queries than the
allocator takes over all of its own.
"""

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import DateTimeField
from django.utils import timezone

from accounts.models import User

# Times need the ORM's conversion, so Django is left to load those if they are ever used.
_USER_COLUMNS = [
    field.attname for field in User._meta.concrete_fields if not isinstance(field, DateTimeField)
]
_ACTIVE_USER = f"SELECT {', '.join(_USER_COLUMNS)} FROM accounts_user WHERE id = %s AND is_active"


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT session_data FROM django_session"
                " WHERE session_key = %s AND expire_date > %s",
                [self.session_key, now],
            )
            if row := cursor.fetchone():
                return Session(session_data=row[0])
        self._session_key = None
        return None


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        with connection.cursor() as cursor:
            cursor.execute(_ACTIVE_USER, [user_id])
            row = cursor.fetchone()
        return User.from_db(connection.alias, _USER_COLUMNS, row) if row else None
