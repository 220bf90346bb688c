import os
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest
from django.core.exceptions import ImproperlyConfigured

from opusparcus_annotate import environment


@pytest.fixture(autouse=True)
def variables(tmp_path):
    with patch.dict(os.environ, {"HOME": str(tmp_path)}, clear=True):
        yield os.environ


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://Example.org/tools/para/", ("https://example.org", "example.org", "/tools/para")),
        (" https://example.org:443 ", ("https://example.org", "example.org", "")),
        ("http://192.0.2.1:8000/", ("http://192.0.2.1:8000", "192.0.2.1", "")),
        ("http://[2001:db8::1]/~me", ("http://[2001:db8::1]", "[2001:db8::1]", "/~me")),
        ("https://sää.example/para", ("https://xn--s-0faa.example", "xn--s-0faa.example", "/para")),
    ],
)
def test_public_url(variables, url, expected):
    variables["OPUSPARCUS_URL"] = url
    assert environment.public_url() == expected


@pytest.mark.parametrize(
    "url",
    [
        "example.org",
        "ftp://example.org",
        "https://",
        "https://example.org:port/",
        "https://*.example.org",
        "https://example.org/?a=1",
        "https://example.org/a b/",
        "https://example.org/../",
        "https://example.org//a",
        "https://example.org/admin/",
        "https://[::1",
    ],
)
def test_a_bad_public_url_is_refused_by_name(variables, url):
    variables["OPUSPARCUS_URL"] = url
    with pytest.raises(ImproperlyConfigured, match="OPUSPARCUS_URL"):
        environment.public_url()


@pytest.mark.parametrize("count", ["-1", "yes", "1.5", "²"])
def test_a_bad_proxy_count_is_refused_by_name(variables, count):
    variables["OPUSPARCUS_PROXY_COUNT"] = count
    with pytest.raises(ImproperlyConfigured, match="OPUSPARCUS_PROXY_COUNT"):
        environment.proxy_count()


@pytest.mark.parametrize(
    "url", ["mysql://u:hush@h/d", "hush", "postgres://u:hush@h", "postgres://u:hush/x@h:port/d"]
)
def test_a_bad_database_url_is_refused_without_showing_the_password(variables, tmp_path, url):
    variables["DATABASE_URL"] = url
    with pytest.raises(ImproperlyConfigured, match="DATABASE_URL") as refusal:
        environment.database(tmp_path)
    assert "hush" not in str(refusal.value)


def test_options_in_the_database_url_are_kept_but_cannot_turn_durability_off(variables, tmp_path):
    variables["DATABASE_URL"] = (
        "postgresql://u:p%40ss@h:5433/d?sslmode=require&options=-c%20synchronous_commit%3Doff"
    )
    config = environment.database(tmp_path)
    assert (config["PASSWORD"], config["OPTIONS"]["sslmode"]) == ("p@ss", "require")
    assert "synchronous_commit=off -c synchronous_commit=on" in config["OPTIONS"]["options"]


def test_the_secret_key_is_made_once_private_and_different_everywhere(tmp_path, tmp_path_factory):
    with ThreadPoolExecutor(8) as threads:
        [key] = set(threads.map(environment.secret_key, [tmp_path] * 8))
    assert len(key) >= 50
    assert [(path.name, path.stat().st_mode & 0o777) for path in tmp_path.iterdir()] == [
        ("secret_key", 0o600)
    ]
    assert environment.secret_key(tmp_path_factory.mktemp("other")) != key


def test_a_given_secret_key_is_taken_as_written(variables, tmp_path):
    variables["OPUSPARCUS_SECRET_KEY"] = "$HOME"
    assert environment.secret_key(tmp_path) == "$HOME"


def test_the_checkouts_env_file_applies_from_any_folder(variables, tmp_path, monkeypatch):
    (checkout := tmp_path / "checkout").mkdir()
    (checkout / ".env").write_text("OPUSPARCUS_DATA_DIR=data\nOPUSPARCUS_PROXY_COUNT=1\n")
    variables["OPUSPARCUS_PROXY_COUNT"] = "2"
    monkeypatch.chdir(tmp_path)
    environment.read_env_file(checkout)
    assert environment.data_folder() == checkout / "data"
    assert environment.proxy_count() == 2


def test_a_data_folder_that_cannot_be_made_is_refused_by_name(variables, tmp_path):
    (tmp_path / "file").touch()
    variables["OPUSPARCUS_DATA_DIR"] = str(tmp_path / "file")
    with pytest.raises(ImproperlyConfigured, match="OPUSPARCUS_DATA_DIR"):
        environment.data_folder()
