"""Where the names and cells of a report lead on the admin's pages."""

from functools import lru_cache

from annotation.presenting.document import Cell, Link


def person_link(project: str, user_pk: int) -> Link:
    return Link("project:annotator", (project, user_pk))


@lru_cache(maxsize=4096)  # a table of couples names each person many times
def person_cell(project: str, user_pk: int, name: str) -> Cell:
    return Cell(name, link=person_link(project, user_pk))


def pair_cell(pair_pk: int, external_id: str) -> Cell:
    return Cell(external_id, link=Link("admin:annotation_pair_change", (pair_pk,)))
