"""Simulated annotators. The client is bare asyncio, as it shares its cores with the server."""

import asyncio
import random
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import orjson

CSRF_TOKEN = "b" * 32
_VISITOR_COOKIE = re.compile(rb"visitor=[^;]+")


@dataclass
class Timings:
    seconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    wall: float = 0

    @property
    def per_second(self) -> float:
        return len(self.seconds) / self.wall

    def percentile_ms(self, percent: float) -> float:
        return 1000 * sorted(self.seconds)[int(percent / 100 * (len(self.seconds) - 1))]

    @property
    def failures(self) -> str:
        return f"{len(self.errors)} errors" + (f" such as {self.errors[0]}" if self.errors else "")

    def add(self, other: "Timings") -> None:
        self.seconds += other.seconds
        self.errors += other.errors
        self.wall += other.wall


@dataclass
class Person:
    url: str
    cookie: str
    language: str = "en"
    hold: int = 1
    project: str = "default"
    more_headers: str = ""

    async def connect(self) -> None:
        address = urlsplit(self.url)
        self.reader, self.writer = await asyncio.open_connection(address.hostname, address.port)

    async def post(self, path: str, **fields: Any) -> Any:
        body = orjson.dumps(fields)
        head = (
            f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
            f"Cookie: {self.cookie}; csrftoken={CSRF_TOKEN}\r\n{self.more_headers}"
            f"X-CSRFToken: {CSRF_TOKEN}\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        self.writer.write(head.encode() + body)
        headers = await self.reader.readuntil(b"\r\n\r\n")
        length = int(headers.partition(b"Content-Length: ")[2].partition(b"\r")[0])
        answer = await self.reader.readexactly(length)
        if not headers.startswith(b"HTTP/1.1 200"):
            raise OSError(answer)
        if cookie := _VISITOR_COOKIE.search(headers):
            self.cookie = cookie[0].decode()
        return orjson.loads(answer)

    async def ask(self) -> None:
        wish = {"project": self.project, "language": self.language, "hold": self.hold}
        self.pairs = (await self.post("/api/next/", **wish))["pairs"]

    async def rate(self) -> None:
        """People mostly agree, or the quality checks would set visitors aside."""
        if not self.pairs:
            raise OSError("No pair was served.")
        pair = self.pairs[0]
        label = "123344"[len(pair["sentence1"]) % 6] if random.random() < 0.9 else "3"
        answer = {"ticket": pair["ticket"], "label": label, "hold": self.hold}
        self.pairs = (await self.post("/api/annotations/", **answer))["pairs"]

    async def call_bare_view(self) -> None:
        await self.post("/api/bare/")


def flat_out(people: list[Person], cycles: int, bare: bool = False) -> Timings:
    """Each person sends the next answer as soon as the last is stored."""
    left = iter(range(cycles))
    return asyncio.run(_work(people, lambda: next(left, None) is not None, 0, bare))


def paced(people: list[Person], every: float, go_on: Callable[[], bool]) -> Timings:
    """Each person answers about every so many seconds, however long the server takes."""
    return asyncio.run(_work(people, go_on, every, bare=False))


async def _work(
    people: list[Person], go_on: Callable[[], bool], every: float, bare: bool
) -> Timings:
    timings = Timings()

    async def loop(person: Person) -> None:
        due = time.perf_counter() + random.uniform(0, every)
        while True:
            if every:
                await asyncio.sleep(due - time.perf_counter())
            if not go_on():
                break
            # Counted from when it was due, so that a stall is not hidden by fewer requests.
            start = due if every else time.perf_counter()
            try:
                await (person.call_bare_view() if bare else person.rate())
                timings.seconds.append(time.perf_counter() - start)
            except (OSError, EOFError) as error:
                timings.errors.append(repr(error))
                await person.connect()
            due += every * random.uniform(0.5, 1.5)
        person.writer.close()

    for person in people:
        await person.connect()
        if not bare:
            await person.ask()
    start = time.perf_counter()
    await asyncio.gather(*map(loop, people))
    timings.wall = time.perf_counter() - start
    return timings
