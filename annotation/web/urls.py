from django.urls import path, re_path
from django.views.generic import TemplateView

from annotation.web import colours

urlpatterns = [
    path("", TemplateView.as_view(template_name="base.html"), name="home"),
    path("me/", TemplateView.as_view(template_name="base.html"), name="account"),
    path("p/<slug:project>/", TemplateView.as_view(template_name="base.html"), name="annotate"),
    re_path(
        r"^colours/(?P<colours>[0-9a-f]{6}(?:-[0-9a-f]{6}){0,20})\.css$",
        colours.stylesheet,
        name="colours",
    ),
]
