import pygame
import pytest

from teachgym.ui.show.paint.keys import key_name


# Each event is as X11 sends it, with that layout.
@pytest.mark.parametrize(
    ("key", "typed", "place", "name"),
    [
        pytest.param(pygame.K_8, "[", pygame.KSCAN_8, "[", id="German AltGr-8"),
        pytest.param(pygame.K_8, "8", pygame.KSCAN_8, "8", id="German 8"),
        pytest.param(pygame.K_z, "z", pygame.KSCAN_Y, "z", id="German Z"),
        pytest.param(ord("ф"), "ф", pygame.KSCAN_A, "a", id="Russian letter"),
        pytest.param(pygame.K_SEMICOLON, ";", pygame.KSCAN_Q, "q", id="Greek Q"),
        pytest.param(pygame.K_QUOTE, "'", pygame.KSCAN_W, "w", id="Hebrew W"),
        pytest.param(pygame.K_1, "&", pygame.KSCAN_1, "1", id="French 1"),
        pytest.param(pygame.K_QUOTE, "'", pygame.KSCAN_Q, "'", id="Dvorak quote is not Quit"),
        pytest.param(pygame.K_h, "H", pygame.KSCAN_H, "h", id="Caps Lock"),
        pytest.param(pygame.K_KP1, "", pygame.KSCAN_KP_1, "1", id="keypad with no Num Lock"),
        pytest.param(pygame.K_KP_ENTER, "\r", pygame.KSCAN_KP_ENTER, "return", id="keypad Enter"),
    ],
)
def test_a_key_means_the_same_on_any_layout(key, typed, place, name):
    pygame.display.init()
    assert key_name(pygame.Event(pygame.KEYDOWN, key=key, unicode=typed, scancode=place)) == name


def test_a_russian_letter_and_a_keypad_digit_work_the_menu(play):
    player = play()
    player.post(pygame.KEYDOWN, key=ord("ф"), unicode="ф", scancode=pygame.KSCAN_A, mod=0)
    player.post(pygame.KEYDOWN, key=pygame.K_KP5, unicode="5", scancode=pygame.KSCAN_KP_5, mod=0)
    assert player.screen.slides.title == "The white lie"
