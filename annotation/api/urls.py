from django.urls import path

from annotation.api import views

app_name = "api"
urlpatterns = [
    path("next/", views.next_pairs, name="next"),
    path("annotations/", views.save_annotation, name="annotations"),
    path("notes/", views.save_note, name="notes"),
]
