"""Files that wait in the data folder between their upload, their preview and their import."""

import secrets
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from annotation.errors import UserError
from annotation.formats.source import count_line_ends, open_source

# What one request gets through well before a proxy gives up on it.
MAX_UPLOAD_BYTES = 100_000_000  # unpacked
MAX_UPLOAD_LINES = 300_000
KEEP_SECONDS = 24 * 3600


class TooLarge(UserError):
    pass


@dataclass(frozen=True)
class Upload:
    token: str
    path: Path
    name: str

    def discard(self) -> None:
        shutil.rmtree(self.path.parent, ignore_errors=True)


def keep_upload(project_id: int, user_id: int, name: str, chunks: Iterable[bytes]) -> Upload:
    _discard_old_uploads()
    token = secrets.token_hex(16)
    folder = _folder(project_id, user_id, token)
    folder.mkdir(parents=True)
    upload = Upload(token, folder / "content", name)
    try:
        (folder / "name").write_text(name, encoding="utf-8")
        with upload.path.open("wb") as file:
            file.writelines(chunks)
        _check_size(upload)
    except Exception:
        upload.discard()
        raise
    return upload


def find_upload(project_id: int, user_id: int, token: str) -> Upload | None:
    folder = _folder(project_id, user_id, token)
    try:
        return Upload(token, folder / "content", (folder / "name").read_text(encoding="utf-8"))
    except OSError:
        return None


def _folder(project_id: int, user_id: int, token: str) -> Path:
    return settings.DATA_DIR / "uploads" / f"{project_id}-{user_id}-{token}"


def _discard_old_uploads() -> None:
    for folder in (settings.DATA_DIR / "uploads").glob("*"):
        with suppress(OSError):  # Another worker may be doing the same.
            if folder.stat().st_mtime < time.time() - KEEP_SECONDS:
                shutil.rmtree(folder)


def _check_size(upload: Upload) -> None:
    size = lines = 0
    with open_source(upload.path, "utf-8", upload.name) as source:
        for chunk in source.chunks():
            size += len(chunk)
            lines += count_line_ends(chunk.decode("latin-1"))
            if size > MAX_UPLOAD_BYTES or lines > MAX_UPLOAD_LINES:
                raise TooLarge(upload.name)
