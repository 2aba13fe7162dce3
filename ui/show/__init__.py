"""The pygame front end."""

import os

# pygame reads this once, on import, and otherwise prints a greeting into the caller's output.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
# SDL would turn SIGTERM into an event, which a program that only renders never reads.
os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
