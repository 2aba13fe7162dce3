"""What the window shows, a module a screen."""
