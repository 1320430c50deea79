"""The languages that have symbols. Each module here has one, as `LANGUAGE`, and is listed nowhere else."""

from importlib import import_module
from pkgutil import iter_modules

from rf.symbols.catalog import Catalog
from rf.symbols.language import Language

LANGUAGES: tuple[Language, ...] = tuple(
    import_module(f"{__name__}.{module.name}").LANGUAGE for module in iter_modules(__path__)
)
language_of = Catalog(LANGUAGES).language_of
