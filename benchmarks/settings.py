"""The product's settings, with one more URL."""

from opusparcus_annotate.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.bare_view"
