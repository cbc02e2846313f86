"""Languages: the system's, the ones to offer, and their English names for a prompt."""

import re
from functools import lru_cache

# Each language's name for itself, in the order of the English names. Babel knows them too, but
# would load some 60 MB of locale data to tell us.
_OFFERED = {
    "af": "Afrikaans",
    "am": "አማርኛ",
    "ar": "العربية",
    "az": "Azərbaycanca",
    "bn": "বাংলা",
    "bg": "Български",
    "my": "မြန်မာ",
    "ca": "Català",
    "zh-Hans": "简体中文",
    "zh-Hant": "繁體中文",
    "hr": "Hrvatski",
    "cs": "Čeština",
    "da": "Dansk",
    "nl": "Nederlands",
    "en": "English",
    "en-GB": "British English",
    "et": "Eesti",
    "fil": "Filipino",
    "fi": "Suomi",
    "fr": "Français",
    "de": "Deutsch",
    "el": "Ελληνικά",
    "gu": "ગુજરાતી",
    "ha": "Hausa",
    "he": "עברית",
    "hi": "हिन्दी",
    "hu": "Magyar",
    "id": "Bahasa Indonesia",
    "it": "Italiano",
    "ja": "日本語",
    "kn": "ಕನ್ನಡ",
    "kk": "Қазақ тілі",
    "km": "ខ្មែរ",
    "ko": "한국어",
    "lv": "Latviešu",
    "lt": "Lietuvių",
    "ms": "Bahasa Melayu",
    "ml": "മലയാളം",
    "mr": "मराठी",
    "ne": "नेपाली",
    "nb": "Norsk bokmål",
    "fa": "فارسی",
    "pl": "Polski",
    "pt": "Português",
    "pt-BR": "Português do Brasil",
    "pa": "ਪੰਜਾਬੀ",
    "ro": "Română",
    "ru": "Русский",
    "sr": "Српски",
    "sk": "Slovenčina",
    "sl": "Slovenščina",
    "es": "Español",
    "sw": "Kiswahili",
    "sv": "Svenska",
    "ta": "தமிழ்",
    "te": "తెలుగు",
    "th": "ไทย",
    "tr": "Türkçe",
    "uk": "Українська",
    "ur": "اردو",
    "uz": "Oʻzbekcha",
    "vi": "Tiếng Việt",
    "yo": "Èdè Yorùbá",
}
_CODE = re.compile(
    r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?(?:\.[\w-]+)?(?:@\w+)?", re.IGNORECASE
)


def system_language() -> str:
    """The language that the desktop is set to, spelled as in `language_choices` if it is there."""
    from babel import default_locale

    # The order in which gettext reads them.
    code = _CODE.match(default_locale(("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")) or "en")
    if not code:
        return "en"
    language, script, territory = code.groups()
    if language == "zh":
        return f"zh-{script or ('Hant' if territory in ('TW', 'HK', 'MO') else 'Hans')}"
    regional = f"{language}-{territory}"
    return regional if regional in _OFFERED else language


def language_choices() -> list[tuple[str, str]]:
    """Codes with labels such as "Deutsch (German)", in the order of their English names."""
    return [
        (code, own if own == language_name(code) else f"{own} ({language_name(code)})")
        for code, own in _OFFERED.items()
    ]


@lru_cache(maxsize=128)
def language_name(value: str) -> str:
    """The English name for a code such as "pt_br". Any other text comes back as it is."""
    code = _CODE.fullmatch(value.strip())
    if not code:
        return value
    if value.startswith("en") and value in _OFFERED:  # Its own name, for no locale data at all.
        return _OFFERED[value]
    from babel import Locale

    english = Locale("en")
    language, script, territory = code.groups(default="")
    language, script, territory = language.lower(), script.title(), territory.upper()
    if name := english.languages.get("_".join(filter(None, [language, script, territory]))):
        return str(name)
    details = [english.scripts.get(script)] if script else []
    if territory:
        details.append(english.territories.get("GB" if territory == "UK" else territory))
    if language not in english.languages or not all(details):
        return value
    return f"{english.languages[language]} ({', '.join(map(str, details))})"
