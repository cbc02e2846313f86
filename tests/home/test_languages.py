"""The system's language, and the names of languages."""

import subprocess
import sys

import pytest

from sidekin.home.languages import language_choices, language_name, system_language


@pytest.mark.parametrize(
    ("environment", "code"),
    [
        ({}, "en"),
        ({"LANG": "C.UTF-8"}, "en"),
        ({"LANG": "POSIX"}, "en"),
        ({"LANG": "not a locale"}, "en"),
        ({"LANG": "en_US.UTF-8"}, "en"),
        ({"LANG": "pt_BR.UTF-8"}, "pt-BR"),
        ({"LANG": "de_AT@euro"}, "de"),
        ({"LANG": "zh_CN.UTF-8"}, "zh-Hans"),
        ({"LANG": "zh_TW.UTF-8"}, "zh-Hant"),
        ({"LANG": "cy_GB.UTF-8"}, "cy"),
        ({"LANG": "fr_FR.UTF-8", "LC_CTYPE": "C.UTF-8"}, "fr"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "ja:en"}, "ja"),
        ({"LC_MESSAGES": "it_IT", "LC_ALL": "es_MX"}, "es"),
    ],
)
def test_the_system_language_comes_from_the_locale(monkeypatch, environment, code):
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LC_CTYPE", "LANG"):
        monkeypatch.delenv(variable, raising=False)
    for variable, value in environment.items():
        monkeypatch.setenv(variable, value)
    assert system_language() == code


def test_choices_are_labelled_in_their_own_language_and_in_english():
    choices = dict(language_choices())
    assert choices["en"] == "English"
    assert choices["de"] == "Deutsch (German)"
    assert choices["ja"] == "日本語 (Japanese)"
    assert len(set(choices.values())) == len(choices) >= 60
    assert [code for code in choices if language_name(code) == code] == []


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("en", "English"),
        (" DE ", "German"),
        ("pt-BR", "Brazilian Portuguese"),
        ("PT_br", "Brazilian Portuguese"),
        ("de_DE.UTF-8@euro", "German (Germany)"),
        ("en-UK", "English (United Kingdom)"),
        ("zh-hant", "Traditional Chinese"),
        ("sr-Latn-RS", "Serbian (Latin, Serbia)"),
        ("es-419", "Latin American Spanish"),
    ],
)
def test_a_code_gives_the_english_name(code, name):
    assert language_name(code) == name


@pytest.mark.parametrize("text", ["", "Português", "plain English", "Lao", "xx", "en-XX", "en, de"])
def test_other_text_comes_back_as_it_is(text):
    assert language_name(text) == text


def test_babel_is_not_loaded_until_a_code_needs_it():
    program = (
        "import sys; from sidekin.home.languages import language_name;"
        "language_name('Português'); sys.exit('babel' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
