"""The five settings that a host can give, each checked as it is read."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

# A proxy may or may not take the sub-path off, so it must not look like one of our own paths.
_OWN_PATHS = ("accounts", "admin", "api", "healthz", "p", "static")

SQLITE = "django.db.backends.sqlite3"
_SQLITE_OPTIONS = {
    "transaction_mode": "IMMEDIATE",
    "timeout": 60,
    "init_command": (
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
        "PRAGMA fullfsync=ON;"  # on macOS a plain fsync stops at the drive's cache
        "PRAGMA journal_size_limit=67108864"
    ),
}
_POSTGRES_OPTIONS = {
    "application_name": "opusparcus",
    "connect_timeout": 10,
    # A database machine that vanishes without a word is given up within a minute.
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
}


class PublicUrl(NamedTuple):
    origin: str = ""  # https://example.org:8443
    host: str = ""  # example.org
    prefix: str = ""  # /tools/para


def read_env_file(checkout: Path) -> None:
    """Read `.env` here, or else beside manage.py, which cron and systemd run from elsewhere."""
    for folder in (Path.cwd(), checkout):
        if (folder / ".env").is_file():
            inherited = "OPUSPARCUS_DATA_DIR" in os.environ
            environ.Env.read_env(folder / ".env", encoding="utf-8-sig")
            if not inherited and (named := _given("OPUSPARCUS_DATA_DIR")):
                os.environ["OPUSPARCUS_DATA_DIR"] = str(folder / Path(named).expanduser())
            return


def data_folder() -> Path:
    named = _given("OPUSPARCUS_DATA_DIR")
    folder = Path(named or user_data_path("opusparcus-annotate")).expanduser().absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as error:
        raise _unusable(folder, error) from None
    return folder


def secret_key(folder: Path) -> str:
    if given := _given("OPUSPARCUS_SECRET_KEY"):
        return given
    path = folder / "secret_key"
    try:
        if not path.exists():
            _write_once(path, secrets.token_urlsafe(50))
        key = path.read_text().strip()
    except OSError as error:
        raise _unusable(folder, error) from None
    if not key:
        raise ImproperlyConfigured(f"{path} is empty. Delete it, and a new key will be made.")
    return key


def proxy_count() -> int:
    text = _given("OPUSPARCUS_PROXY_COUNT") or "0"
    if not re.fullmatch("[0-9]", text):
        raise ImproperlyConfigured(
            "OPUSPARCUS_PROXY_COUNT must be the number of reverse proxies in front of the server,"
            f" from 0 to 9, not {text!r}."
        )
    return int(text)


def public_url() -> PublicUrl:
    text = _given("OPUSPARCUS_URL")
    if not text:
        return PublicUrl()
    mistake = ImproperlyConfigured(
        "OPUSPARCUS_URL must be the address that users type, such as"
        f" https://example.org/tools/para/, not {text!r}."
    )
    try:
        url = urlsplit(text)
        port, host = url.port, (url.hostname or "").encode("idna").decode()
    except ValueError:
        raise mistake from None
    prefix = url.path.rstrip("/")
    if (
        url.scheme not in ("http", "https")
        or not re.fullmatch("[a-z0-9.:-]+", host)
        or not re.fullmatch(r"(/[\w~-][\w.~-]*)*", prefix, re.ASCII)
        or any((url.query, url.fragment, url.username))
    ):
        raise mistake
    if (first := f"{prefix}/".split("/")[1]) in _OWN_PATHS:
        raise ImproperlyConfigured(
            f"The path in OPUSPARCUS_URL cannot begin with /{first}/, which the site itself uses."
            " Give the address of the front page."
        )
    host = f"[{host}]" if ":" in host else host
    usual_port = port in (None, 443 if url.scheme == "https" else 80)
    return PublicUrl(f"{url.scheme}://{host}" + ("" if usual_port else f":{port}"), host, prefix)


def database(folder: Path) -> dict[str, Any]:
    url = _given("DATABASE_URL")
    scheme, _, rest = url.partition("://")
    if not url:
        return sqlite_database(folder / "opusparcus.sqlite3")
    if scheme == "sqlite" and rest.startswith("/") and rest.strip("/") not in ("", ":memory:"):
        return sqlite_database(Path(environ.Env.db_url_config(url)["NAME"]).absolute())
    config = {}
    if scheme in ("postgres", "postgresql"):
        with suppress(ValueError):
            config = environ.Env.db_url_config(url)
    if not config.get("NAME"):
        # The value is not repeated, because it holds a password.
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/NAME, with any"
            " / ? # or @ in the password percent-encoded. Leave it unset for SQLite."
        )
    options: dict[str, Any] = _POSTGRES_OPTIONS | config.get("OPTIONS", {})
    options["options"] = f"{options.get('options', '')} -c synchronous_commit=on -c jit=off".strip()
    return config | {"OPTIONS": options, "CONN_MAX_AGE": None}


def sqlite_database(path: Path) -> dict[str, Any]:
    return {"ENGINE": SQLITE, "NAME": path, "OPTIONS": dict(_SQLITE_OPTIONS), "CONN_MAX_AGE": None}


def _given(name: str) -> str:
    # Not environ.Env, which would take a secret that begins with "$" for another variable's name.
    return os.environ.get(name, "").strip()


def _write_once(path: Path, text: str) -> None:
    """The file appears whole or not at all, and of several writers the first one wins."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, path)


def _unusable(folder: Path, error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"Cannot use the data folder {folder}: {error.strerror}."
        " Set OPUSPARCUS_DATA_DIR to a folder that you can write to."
    )
