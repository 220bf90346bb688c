"""The admin site. Importing a module registers its models and project pages."""

import pkgutil
from importlib import import_module


def load_modules() -> None:
    """Called with the URLs, so that commands start without the admin."""
    for module in pkgutil.iter_modules(__path__):
        if module.name != "urls":
            import_module(f"{__name__}.{module.name}")
