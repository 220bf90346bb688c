from django.conf import settings
from django.contrib import admin
from django.urls import include, path

from accounts.proxies import warning_of_proxies
from accounts.throttling import throttled
from opusparcus_annotate import views

admin.site.site_url = settings.LOGIN_REDIRECT_URL

urlpatterns = [
    path("api/", include("annotation.api.urls")),
    path("accounts/", include("accounts.urls")),
    # These two stand in front of the admin's own.
    path("admin/", admin.site.admin_view(warning_of_proxies(admin.site.index))),
    path("admin/login/", throttled(admin.site.login)),
    path("admin/", include("annotation.admin.urls")),
    path("admin/", admin.site.urls),
    path("", include("annotation.web.urls")),
]

handler400 = views.bad_request
handler403 = views.forbidden
handler404 = views.not_found
handler500 = views.server_error
