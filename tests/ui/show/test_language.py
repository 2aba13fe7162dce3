import re
import tomllib
from pathlib import Path

import pygame
import pytest

from teachgym.errors import InputError
from teachgym.ui.show import language
from teachgym.ui.show.language import phrase, use_language
from teachgym.ui.show.paint import fonts, lettering


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    use_language("en")


def translation(tmp_path, text, encoding="utf-8"):
    (tmp_path / "mine.toml").write_text(text, encoding)
    return str(tmp_path / "mine.toml")


def test_the_saved_text_is_all_that_the_show_says(play, cli, tmp_path):
    assert cli("play", "--save-text", tmp_path / "copy.toml").status == 0
    assert "exists" in cli("play", "--save-text", tmp_path / "copy.toml").err

    def in_russian(value):
        return (
            value[1] + re.sub(r"(\{\w+\})|[A-Za-z]", lambda found: found[1] or "ж", re.sub(r"\\.", "", value[2])) + '"'
        )

    text = re.sub(r'( = ")((?:[^"\\]|\\.)*)"', in_russian, (tmp_path / "copy.toml").read_text("utf-8"))
    use_language(translation(tmp_path, text))
    player = play()
    # The story, a scene, a level, the ladder and the sandbox.
    for keys in (
        "return 1 2 return 3 space",
        "a 5 1 5 9 v escape",
        "b return return h return return escape",
        "c p v h a return w",
        "e h",
    ):
        for key in keys.split():
            player.press(key)
            player.settle()
            assert set(re.findall(r"[A-Za-z]*[a-z][A-Za-z]*", player.text)) <= {"teachgym"}, key
        del player.app.screens[1:]
        player.settle()


def test_every_phrase_that_the_code_names_is_in_the_file():
    code = "".join(path.read_text("utf-8") for path in Path(language.__file__).parent.rglob("*.py"))
    sections = "|".join(tomllib.loads(language.ENGLISH.read_text("utf-8")))
    named = set(re.findall(rf'(?<!f)"((?:{sections})\.[\w.]+)(?<!json)"', code))
    assert len(named) > 150
    assert [key for key in named if not language.has_phrase(key)] == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_partial_translation_has_its_own_plurals_and_leaves_the_rest_in_english(tmp_path, encoding):
    text = '[words]\nanswers = { 1 = "один ответ", 2 = "два ответа", other = "{count} ответов {" }'
    use_language(translation(tmp_path, text, encoding))
    assert [phrase("words.answers", count=count) for count in (2, 1000)] == ["два ответа", "1,000 ответов {"]
    assert phrase("buttons.back") == "Back"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[buttons]\nbak = "x"', "did you mean 'buttons.back'"),
        ('[buttons]\nback = "{name}"', "has no blank {name}"),
        ("[buttons]\nback = 3", "must be text"),
        ('[words]\nanswers = { 1 = "x" }', "needs a form called other"),
        ('[words]\nanswers = { few = "x", other = "y" }', "cannot have the form 'few'"),
        ("[material]\nMars = 4", "material.Mars"),
        ("[buttons", "not valid TOML"),
    ],
)
def test_a_faulty_translation_is_refused_by_name(tmp_path, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        use_language(translation(tmp_path, text))


def test_an_unknown_language_says_how_to_make_one(cli):
    assert "--save-text" in cli("play", "--language", "de").err


def test_a_character_that_our_font_lacks_comes_from_one_of_the_systems(monkeypatch, tmp_path):
    fonts.start()
    ours = Path(fonts.file_for("a", "plain"))
    stand_in = str(ours.with_name("STIXGeneral.ttf"))  # it has a little Japanese
    (tmp_path / "broken.ttf").write_text("no font")
    monkeypatch.setattr(fonts, "_system_files", lambda: [str(tmp_path / "broken.ttf"), stand_in])
    monkeypatch.setattr(fonts, "_borrowed", [])
    fonts.file_for.cache_clear()
    assert [fonts.file_for(character, "plain") for character in "жの漢"] == [str(ours), stand_in, str(ours)]
    drawn, box = (fonts.Typeface("plain", 20).render(text, (255, 255, 255)) for text in ("aの", "a漢"))
    assert pygame.image.tobytes(drawn, "RGBA") != pygame.image.tobytes(box, "RGBA")
    fonts.file_for.cache_clear()


def test_text_with_no_spaces_wraps_at_full_size():
    fonts.start()
    assert lettering.block("漢字" * 20, "plain", 20, (255, 255, 255), 200, 400, 0.0).height >= 3 * 20 * 1.3
