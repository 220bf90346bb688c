"""A scale's colours as a stylesheet. The address holds them all, so it can be cached for good."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

# Black and white contrast equally with this luminance, both by more than WCAG's 4.5 to 1.
_MID_LUMINANCE = 0.179


@require_safe
@cache_control(public=True, max_age=365 * 24 * 3600, immutable=True)
def stylesheet(request: HttpRequest, colours: str) -> HttpResponse:
    rules = [
        f".label-{code}{{--label:#{colour};--on-label:{text_colour(colour)}}}\n"
        for code, colour in enumerate(colours.split("-"))
    ]
    return HttpResponse("".join(rules), content_type="text/css")


def text_colour(background: str) -> str:
    red, green, blue = (_linear(channel / 255) for channel in bytes.fromhex(background))
    return "#000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > _MID_LUMINANCE else "#fff"


def _linear(channel: float) -> float:
    return channel / 12.92 if channel <= 0.04045 else ((channel + 0.055) / 1.055) ** 2.4
