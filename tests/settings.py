"""The product's settings, kept away from any real installation's data."""

import atexit
import os
import shutil
import tempfile

os.environ["OPUSPARCUS_DATA_DIR"] = tempfile.mkdtemp(prefix="opusparcus-test-")
atexit.register(shutil.rmtree, os.environ["OPUSPARCUS_DATA_DIR"], ignore_errors=True)
os.environ["DATABASE_URL"] = os.environ.get("OPUSPARCUS_TEST_DATABASE_URL", "")
os.environ["OPUSPARCUS_URL"] = ""
os.environ["OPUSPARCUS_PROXY_COUNT"] = "0"

from opusparcus_annotate.settings import *  # noqa: F403
from opusparcus_annotate.settings import DATA_DIR, DATABASES

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that threads lock it as the server's workers do.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
else:
    DATABASES["default"]["TEST"] = {"NAME": f"opusparcus_test_{os.getpid()}"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
