from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("api/", include("annotation.api.urls")),
    path("accounts/", include("accounts.urls")),
    path("admin/", include("annotation.admin.urls")),
    path("admin/", admin.site.urls),
    path("", include("annotation.web.urls")),
]
