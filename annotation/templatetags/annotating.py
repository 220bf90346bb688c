"""Template tags for the pages that show a pair."""

from functools import lru_cache

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from annotation.models import Project
from annotation.scales import Scale

register = template.Library()


@register.simple_tag
def label_colours(scale: Scale) -> SafeString:
    """Link the stylesheet that colours the class `label-CODE`; the CSP forbids inline styles."""
    colours = "-".join(label.colour.removeprefix("#").lower() for label in scale.labels)
    return format_html('<link rel="stylesheet" href="{}">', reverse("colours", args=[colours]))


@register.simple_tag
def guidelines(project: Project, language: str) -> list[str]:
    """The lead's text for all languages, then the one for this language."""
    written = project.guidelines.filter(language__in=["", language]).order_by("language")
    return list(written.values_list("text", flat=True))


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(_rendered(text))


@lru_cache(maxsize=64)
def _rendered(text: str) -> str:
    from markdown_it import MarkdownIt

    # No raw HTML, and no images: they would be loaded from another host.
    parser = MarkdownIt("js-default", {"breaks": True}).disable("image")
    tokens = parser.parse(text)
    for token in tokens:
        token.attrs.pop("style", None)  # a table column's alignment
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h2" if token.tag == "h1" else "h3"  # the page has its own h1
    return parser.renderer.render(tokens, parser.options, {})
