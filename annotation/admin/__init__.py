"""The admin site. Importing a module registers its models and project pages."""

import pkgutil
from importlib import import_module

for module in pkgutil.iter_modules(__path__):
    if module.name != "urls":
        import_module(f"{__name__}.{module.name}")
