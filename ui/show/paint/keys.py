"""What a key press means, on any keyboard layout."""

from string import ascii_lowercase, digits

import pygame

_KEYPAD = {getattr(pygame, f"K_KP{digit}"): digit for digit in digits} | {pygame.K_KP_ENTER: "return"}
#: The characters that are shortcuts, by their places on an American keyboard.
_BY_PLACE = {getattr(pygame, f"KSCAN_{name.upper()}"): name for name in ascii_lowercase + digits} | {
    pygame.KSCAN_LEFTBRACKET: "[",
    pygame.KSCAN_RIGHTBRACKET: "]",
}
#: Greek, Bulgarian and Hebrew have punctuation where Q is, and Hebrew where W is too.
_PUNCTUATION_FOR_LETTERS = {";": pygame.KSCAN_Q, ",": pygame.KSCAN_Q, "/": pygame.KSCAN_Q, "'": pygame.KSCAN_W}


def key_name(event: pygame.Event) -> str:
    """The character that was typed, if it is a shortcut. A key of another alphabet goes by its place."""
    typed: str = event.unicode.lower()
    if typed in _BY_PLACE.values():
        return typed
    if event.key in _KEYPAD:
        return _KEYPAD[event.key]
    other_alphabet = event.key > 127 or _PUNCTUATION_FOR_LETTERS.get(typed) == event.scancode
    if other_alphabet and event.scancode in _BY_PLACE:
        return _BY_PLACE[event.scancode]
    return pygame.key.name(event.key)
