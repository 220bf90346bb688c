"""A file's bytes and text: unpacked, decoded, and readable from the start more than once."""

import codecs
import io
import shutil
import sys
import tempfile
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path

import webencodings
from xopen import xopen

from annotation.errors import UserError
from annotation.formats.limits import MAX_ROW_CHARS
from annotation.formats.text import quoted

CHUNK_BYTES = 1 << 16
JOINED_MARK = (
    "\ufeff"  # Joining files leaves the later ones' byte-order marks at the start of a row.
)

# Python has these codecs, but no file is saved in them, and they can yield invalid text.
_NOT_FILE_ENCODINGS = {"utf-7", "unicode-escape", "raw-unicode-escape", "idna", "punycode"}


class Source:
    def __init__(self, path: Path, name: str, encoding: str) -> None:
        self.path = path
        self.name = name
        self.size = path.stat().st_size
        self.position = 0  # of the latest read, in the bytes on disk
        self._encoding = _find_encoding(encoding)

    def chunks(self) -> Generator[bytes, None, None]:
        try:
            # Opened by descriptor, so that the content names the compression, not the extension.
            with (
                self.path.open("rb") as file,
                open(file.fileno(), "rb", closefd=False) as raw,
                xopen(raw, "rb", threads=0) as unpacked,
            ):
                while chunk := unpacked.read(CHUNK_BYTES):
                    self.position = raw.tell()
                    yield chunk
        except PermissionError:
            raise UserError(f"{self.name} cannot be read: permission denied.") from None
        except Exception as error:  # Each decompressor has error classes of its own.
            raise UserError(f"{self.name} is damaged or cut short: {error}.") from None

    def texts(self) -> Iterator[str]:
        line = 1
        after_return = False
        try:
            for text in webencodings.iter_decode(self.chunks(), self._encoding, "strict")[0]:
                yield text
                line += count_line_ends(text) - (after_return and text[0] == "\n")
                after_return = text[-1] == "\r"
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                wide = error.encoding.startswith(("utf-16", "utf-32"))
                good = error.object[: error.start].decode(
                    error.encoding if wide else "latin-1", "ignore"
                )
                line += count_line_ends(good) - (after_return and good[:1] == "\n")
            raise UserError(
                f"{self.name}, line {line}: this is not {self._encoding.name.upper()} text. Name "
                "the file's encoding, as in --encoding windows-1252."
            ) from None

    def lines(self) -> Iterator[str]:
        """The lines with their ends. Only LF, CRLF and CR end a line."""
        return chain.from_iterable(self._line_batches())

    def _line_batches(self) -> Iterator[list[str]]:
        count = 0
        unfinished = ""
        for text in self.texts():
            lines = io.StringIO(unfinished + text, newline="").readlines()
            if len(lines[0]) > MAX_ROW_CHARS:
                raise UserError(
                    f"{self.name}, line {count + 1}: the line is longer than the limit of "
                    f"{MAX_ROW_CHARS:,} characters."
                )
            # A final CR waits too, since the next chunk may start with its LF.
            unfinished = "" if lines[-1].endswith("\n") else lines.pop()
            count += len(lines)
            yield lines
        if unfinished:
            yield [unfinished]


def count_line_ends(text: str) -> int:
    returns = text.count("\r")
    return text.count("\n") + (returns and returns - text.count("\r\n"))


@contextmanager
def open_source(path: str | Path, encoding: str, name: str = "") -> Iterator[Source]:
    """`-` is standard input. It and other pipes are copied to disk, to be read more than once."""
    from_stdin = str(path) == "-"
    name = name or ("standard input" if from_stdin else _printable(str(path)))
    with ExitStack() as stack:
        try:
            if from_stdin or not Path(path).is_file():
                pipe = (
                    sys.stdin.buffer if from_stdin else stack.enter_context(Path(path).open("rb"))
                )
                path = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "input"
                with path.open("wb") as copy:
                    shutil.copyfileobj(pipe, copy)
            source = Source(Path(path), name, encoding)
        except OSError as error:
            raise UserError(f"{name} cannot be read: {error.strerror}.") from None
        yield source


def _printable(path: str) -> str:
    """A path may hold bytes that are not text, which could be neither shown nor stored."""
    return path.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def _find_encoding(label: str) -> webencodings.Encoding:
    try:
        codec = codecs.lookup(label)
        "".encode(codec.name)  # Fails for codecs such as base64.
        if codec.name not in _NOT_FILE_ENCODINGS:
            # As in browsers, "latin-1" means Windows-1252, whose curly quotes it would garble.
            return webencodings.lookup(codec.name) or webencodings.Encoding(codec.name, codec)
    except (LookupError, ValueError):
        pass
    raise UserError(
        f"{quoted(label)} is not a known --encoding. Usual ones are utf-8, utf-16, windows-1252, "
        "windows-1251 and mac-roman."
    )
