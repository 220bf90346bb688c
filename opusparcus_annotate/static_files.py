"""Static files, compressed once and cached by browsers for good.

Their URLs hold one digest of them all. Unlike a digest in each file's name, that needs no rewriting
of imports and no build step, and it is quick enough to work out at every start.
"""

import gzip
import hashlib
import shutil
import tempfile
from pathlib import Path
from wsgiref.types import WSGIApplication

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import staticfiles_storage
from whitenoise import WhiteNoise

_COMPRESSED = (".css", ".js", ".svg")
# The admin's translations and readable copies of its libraries, which no page here asks for.
_UNUSED = ["i18n", "jquery.js", "select2.full.js", "xregexp.js"]


def with_static_files(application: WSGIApplication) -> WSGIApplication:
    folder = _collect(settings.DATA_DIR / "static")
    versioned = f"/static/{folder.name}/"
    server = WhiteNoise(
        application,
        allow_all_origins=False,
        immutable_file_test=f"^{versioned}",
        add_headers_function=lambda headers, path, url: headers.add_header(
            "X-Content-Type-Options", "nosniff"
        ),
    )
    server.add_files(folder, versioned)
    server.add_files(folder, "/static/")
    staticfiles_storage.base_url = settings.PUBLIC_URL.prefix + versioned  # type: ignore[attr-defined]
    return server


def _collect(root: Path) -> Path:
    contents: dict[str, bytes] = {}
    for finder in finders.get_finders():
        for name, storage in finder.list(_UNUSED):
            contents.setdefault(name, Path(storage.path(name)).read_bytes())
    digest = hashlib.sha256()
    for name, content in sorted(contents.items()):
        digest.update(name.encode() + content)
    folder = root / digest.hexdigest()[:10]
    if not folder.is_dir():
        _write(folder, contents)
        for older in root.glob("[0-9a-f]*"):
            if older != folder:
                shutil.rmtree(older, ignore_errors=True)
    return folder


def _write(folder: Path, contents: dict[str, bytes]) -> None:
    folder.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
        draft = Path(scratch, "files")
        for name, content in contents.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
            if name.endswith(_COMPRESSED):
                (draft / f"{name}.gz").write_bytes(gzip.compress(content, 6, mtime=0))
        try:
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():  # otherwise another server got there first
                raise
