"""Make a request look as the user sent it, whatever the proxy did to it on the way."""

import select
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections

from accounts.proxies import notice_proxy


def behind_public_url(application: WSGIApplication) -> WSGIApplication:
    prefix, https, proxies = settings.PUBLIC_URL.prefix, settings.HTTPS, settings.PROXY_COUNT
    postgres = connections[DEFAULT_DB_ALIAS].vendor == "postgresql"

    def call(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if prefix and f"{environ['PATH_INFO']}/".startswith(f"{prefix}/"):
            environ["PATH_INFO"] = environ["PATH_INFO"][len(prefix) :] or "/"
        # A proxy need not say that it ended HTTPS. Only a lone one is believed when it says that
        # there was none: the inner one of two speaks plain HTTP to the outer.
        if https and not (proxies == 1 and environ.get("HTTP_X_FORWARDED_PROTO") == "http"):
            environ["wsgi.url_scheme"] = "https"
        if postgres:
            _drop_closed_connection()
        if not proxies and "HTTP_X_FORWARDED_FOR" in environ:
            notice_proxy()
        return application(environ, start_response)

    return call


def _drop_closed_connection() -> None:
    """An idle connection has something to read only if PostgreSQL has hung up.

    Django's own health check would find that out by a round trip on every request.
    """
    database = connections[DEFAULT_DB_ALIAS]
    if database.connection is None:
        return
    if not database.connection.closed:
        poll = select.poll()
        poll.register(database.connection.fileno(), select.POLLIN)
        if not poll.poll(0):
            return
    database.close()
