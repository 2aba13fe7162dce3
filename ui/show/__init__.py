"""The pygame front end."""

import os

# pygame reads this once, on import, and otherwise prints a greeting into the caller's output.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
