"""Telling a password, key or card number from an ordinary fact. None is ever remembered."""

import re

_NAMES = (
    r"pass ?(?:word|code|phrase)s?|passwd|pwd|pin(?: code| number)?|cv[cv]2?|otp|token"
    r"|(?:api|access|secret|private|recovery|licen[cs]e|wi-?fi|ssh)[ _-]?(?:key|token)s?"
    r"|(?:security|recovery|backup|verification|access|door|alarm|safe|unlock|2fa) codes?"
    r"|(?:seed|recovery) (?:phrase|words)|client[ _]secret"
    r"|passwort|kennwort|mot de passe|contraseña|senha|wachtwoord|hasło|пароль"
)
_NO_SECRET = (
    r"(?:in|on|at|kept|stored|saved|written|due|too|not|the same|expir\w+|weak|old)(?:\s|\.?$)"
)
_NAMED = re.compile(
    # "The password for the bank is …", but not "My passwords are in the drawer".
    rf"\b(?:{_NAMES})\b(?! manager)(?:(?:[^.:=\n]|\.\w|\.\s+(?=it\b)){{0,40}}?"
    rf"(?:[:=]|\b(?:is|was|are|to|it['’]s|ist|est|es|é)\b)\s*+(?!{_NO_SECRET})\S"
    r"|\s+[\"'“]?\S*\d)"
    rf"|[\d!@#$%]\S{{0,60}} (?:is|as) (?:my|the|our)[^.\n]{{0,30}}\b(?:{_NAMES})\b"
    r"|(?:密码|密碼|パスワード|暗証番号|비밀번호)\s*[是は는:：]",
    re.IGNORECASE,
)
_SHAPED = re.compile(
    r"\b(?:sk|pk|rk)[-_][\w-]{16,}|\b(?:gh[pousr]|github_pat|hf|glpat|xox[a-z])[-_][\w-]{16,}"
    r"|\bAKIA[A-Z0-9]{16}|\bAIza[\w-]{30,}|\beyJ[\w-]{10,}\.[\w-]{10,}"
    r"|-----BEGIN [A-Z ]*PRIVATE KEY|://[^\s/:@]+:[^\s/@]+@"
    r"|(?<![\w/.=-])(?=\w*\d)(?=\w*[a-z])(?=\w*[A-Z])[A-Za-z0-9]{32,}(?![\w/.-]\w)"
)
_CARD = re.compile(r"(?<![\d+])[2-6](?:[ -]?\d){14,15}(?!\d)")


def holds_credential(text: str) -> bool:
    cards = (re.sub(r"\D", "", found) for found in _CARD.findall(text))
    return bool(_NAMED.search(text) or _SHAPED.search(text)) or any(map(_passes_luhn, cards))


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number)]
    return (sum(digits[::2]) + sum(sum(divmod(2 * each, 10)) for each in digits[1::2])) % 10 == 0
