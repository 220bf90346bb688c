"""The limit that Django sets: a stock view that checks the login and makes one durable write."""

import json

from django.db.models import F
from django.http import HttpRequest, JsonResponse
from django.urls import path

from annotation.models import Membership
from opusparcus_annotate import urls


def bare(request: HttpRequest) -> JsonResponse:
    if not request.user.is_authenticated:
        return JsonResponse({"error": "Log in."}, status=401)
    Membership.objects.filter(user=request.user).update(daily_goal=F("daily_goal") + 1)
    return JsonResponse(json.loads(request.body))


urlpatterns = [path("api/bare/", bare), *urls.urlpatterns]
