from django.urls import path, re_path

from annotation.web import annotate, colours, status, studies, training, user_page

urlpatterns = [
    path("", annotate.home, name="home"),
    path("projects/", annotate.all_projects, name="projects"),
    path("me/", user_page.account_page, name="account"),
    path("p/<slug:project>/", annotate.project_page, name="annotate"),
    path("p/<slug:project>/me/", user_page.user_page, name="user_page"),
    path("p/<slug:project>/whoami/", status.whoami, name="whoami"),
    path("p/<slug:project>/progress/", status.progress, name="progress"),
    path("p/<slug:project>/leave/", studies.leave_study, name="leave_study"),
    path("p/<slug:project>/training/<str:language>/", training.training, name="training"),
    path("study/<slug:token>/", studies.study_page, name="study"),
    re_path(
        r"^colours/(?P<colours>[0-9a-f]{6}(?:-[0-9a-f]{6}){0,20})\.css$",
        colours.stylesheet,
        name="colours",
    ),
]
