"""What all compiled code stands on: the decorators, sets of bits, random draws and a clock."""
