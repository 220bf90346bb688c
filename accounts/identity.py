from typing import NamedTuple


class Annotator(NamedTuple):
    """Who is answering. Visitors at one address share a user and differ by browser."""

    user_id: int
    browser: int = 0  # 0 for accounts and study participants

    @property
    def is_visitor(self) -> bool:
        return self.browser != 0
