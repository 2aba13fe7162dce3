"""`python -m teachgym`."""

from pkgutil import resolve_name

if __name__ == "__main__":
    resolve_name("teachgym.ui.cli:main")()
