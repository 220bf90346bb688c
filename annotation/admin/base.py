"""What the model admins share: lead scoping, lists that never count a whole table, confirmation."""

from collections.abc import Callable
from typing import Any, ClassVar

from django.contrib import admin, messages
from django.contrib.admin.views.main import PAGE_VAR, ChangeList
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect

from annotation.admin.filters import Filters
from annotation.admin.scope import scope_of
from annotation.errors import UserError

# A list counts this many rows from the top of its page, and says "more than" beyond that.
COUNTED_AHEAD = 1000
LAST_PAGE = 1_000_000


class QuickList(ChangeList):
    """One query finds the page's ids and enough further ones to say whether there are more."""

    model_admin: "ScopedAdmin"

    def get_filters_params(self, params: Any = None) -> dict[str, Any]:
        return {}  # Django would take any field of the model from the address, such as a password

    def get_queryset(self, request: HttpRequest, exclude_parameters: Any = None) -> QuerySet[Any]:
        self.filters = self.model_admin.filters(request.GET, scope=scope_of(request))
        if not self.filters.is_valid():
            return self.root_queryset.none()
        chosen = self.filters.narrow(self.root_queryset)
        return chosen.order_by(*self.get_ordering(request, self.root_queryset.order_by()))

    def get_results(self, request: HttpRequest) -> None:
        size, page = self.list_per_page, min(max(self.page_num, 1), LAST_PAGE)
        start = (page - 1) * size
        ids = list(self.queryset.values_list("pk", flat=True)[start : start + COUNTED_AHEAD + 1])
        found = self.model_admin.listed(request).in_bulk(ids[:size])
        self.result_list = [found[pk] for pk in ids[:size] if pk in found]
        self.first, self.last = start + 1, start + len(self.result_list)
        self.result_count = start + min(len(ids), COUNTED_AHEAD)
        self.is_counted = len(ids) <= COUNTED_AHEAD
        self.previous_url = page > 1 and self.get_query_string({PAGE_VAR: page - 1})
        self.next_url = len(ids) > size and self.get_query_string({PAGE_VAR: page + 1})
        self.show_admin_actions = bool(ids)


class ScopedAdmin(admin.ModelAdmin):
    """Each subclass's `get_queryset` holds only what the person may see."""

    filters: ClassVar[type[Filters]] = Filters
    list_title = ""
    add_label = ""
    list_per_page = 50
    sortable_by: ClassVar[Any] = ()
    empty_value_display = ""
    change_list_template = "admin/lists/list.html"
    change_form_template = "admin/forms/form.html"

    def listed(self, request: HttpRequest) -> QuerySet[Any]:
        """The rows with all that the columns need. Only one page of them is ever fetched."""
        return self.model._default_manager.all()

    def form_context(self, request: HttpRequest, shown: Any) -> dict[str, Any]:
        """What the page of one row shows besides its form."""
        return {}

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return QuickList

    def get_list_display(self, request: HttpRequest) -> Any:
        several = len(scope_of(request).projects) > 1
        return [column for column in self.list_display if several or column != "project"]

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        actions = super().get_actions(request)
        actions.pop("delete_selected", None)  # it loads every row, and goes round the services
        return actions

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        if (found := super().get_object(request, object_id)) is None:
            raise Http404
        return found

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.admin_site.has_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_view_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_view_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return _politely(request, super().changelist_view, {"title": self.list_title})

    def changeform_view(
        self,
        request: HttpRequest,
        object_id: str | None = None,
        form_url: str = "",
        extra_context: Any = None,
    ) -> HttpResponse:
        # Without Django's transaction, which on SQLite would stop every annotator even for a GET.
        # The services bring their own.
        view = self._changeform_view  # type: ignore[attr-defined]
        return _politely(request, view, object_id, form_url, extra_context)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        shown = kwargs.get("obj")
        context["subtitle"] = None
        context |= self.form_context(request, shown) if shown else {"title": self.add_label}
        return super().render_change_form(request, context, *args, **kwargs)

    def delete_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        doomed = self.get_object(request, object_id)
        if not self.has_delete_permission(request, doomed):
            raise PermissionDenied
        return _politely(request, self.delete_page, doomed)

    def delete_page(self, request: HttpRequest, doomed: Any) -> HttpResponse:
        """Say what would go and ask; once `is_confirmed`, delete through the services."""
        raise NotImplementedError

    def history_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        if not request.user.is_superuser:  # the log tells of other projects and their leads
            raise PermissionDenied
        return super().history_view(request, object_id, extra_context)


class ScopedInline:
    """Rows on the page of something that the person has been allowed to open."""

    def _allowed(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    has_view_permission = has_add_permission = _allowed
    has_change_permission = has_delete_permission = _allowed


def _politely(request: HttpRequest, view: Callable[..., HttpResponse], *args: Any) -> HttpResponse:
    try:
        return view(request, *args)
    except UserError as error:
        if request.method != "POST":
            raise
        messages.error(request, str(error))
        return HttpResponseRedirect(request.get_full_path())
