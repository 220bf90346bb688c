"""The product's settings for a server that shares the test run's database and quick hasher."""

import os

from opusparcus_annotate.settings import *  # noqa: F403
from opusparcus_annotate.settings import DATABASES

DATABASES["default"]["NAME"] = os.environ["TEST_DATABASE_NAME"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
