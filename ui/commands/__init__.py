"""One module a command. Each defines `command`, whose signature and docstring are its options and help."""
