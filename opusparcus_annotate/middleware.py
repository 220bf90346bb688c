"""What every response has in common. This runs for each saved answer, so it stays tiny."""

from collections.abc import Callable

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware

from annotation.sql.whole_database import is_outage
from opusparcus_annotate import views

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:;"
    " font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none';"
    " frame-ancestors 'none'"
)
LARGEST_ANONYMOUS_FORM = 1_000_000  # bytes


class SiteMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        self.compress = GZipMiddleware(get_response).process_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        # Before the host is checked, because a load balancer asks by IP address.
        if request.path_info == "/healthz":
            return views.health(request)
        response = self.get_response(request)
        content_type = response.get("Content-Type", "")
        if content_type != "application/json":
            response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
            # Behind a caching proxy, one person's page must never be handed to another.
            response.setdefault("Cache-Control", "private, no-cache")
            if content_type.startswith("text/html") and not response.streaming:
                return self.compress(request, response)
        return response

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponseBase | None:
        """Looking for the CSRF token would spool a stranger's upload, of any size, to disk."""
        if request.content_type != "multipart/form-data":
            return None
        is_large = int(request.META.get("CONTENT_LENGTH") or 0) > LARGEST_ANONYMOUS_FORM
        if is_large and not request.user.is_authenticated:
            return views.upload_refused(request)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponseBase | None:
        if is_outage(error):
            return views.unavailable(request, error)
        # PostgreSQL holds no NUL, and one can come in any path, query or cookie.
        if isinstance(error, ValueError) and "NUL (0x00)" in str(error):
            return views.bad_request(request, error)
        return None
