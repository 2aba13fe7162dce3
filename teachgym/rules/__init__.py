"""The rules, written once, as compiled transitions over packed bits."""
