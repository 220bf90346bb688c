"""The product's settings for the bare view, which checks the login as stock Django does."""

from opusparcus_annotate.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.bare_view"
SESSION_ENGINE = "django.contrib.sessions.backends.db"
AUTHENTICATION_BACKENDS = ["django.contrib.auth.backends.ModelBackend"]
