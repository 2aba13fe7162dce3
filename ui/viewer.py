"""The `human` and `rgb_array` render modes, which the environments load by name."""

from teachgym.ui.show.frame import ArrayRenderer, WindowRenderer

__all__ = ["ArrayRenderer", "WindowRenderer"]
