from django.contrib.auth.views import LogoutView
from django.urls import path

from accounts import views

urlpatterns = [
    path("login/", views.log_in, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("link/<slug:token>/", views.follow_link, name="link"),
    path("request/", views.request_account, name="request_account"),
]
