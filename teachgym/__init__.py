"""Teaching as a game. The public names are listed in `__init__.pyi`, and each is imported when first used."""

import lazy_loader

import teachgym.envs  # noqa: F401  (registers the environments)

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
