import pytest

from sidekin.core.errors import SidekinError
from sidekin.models.local.template import ChatTemplate
from tests.support.tiny_hybrid import CHATML

HI = [{"role": "user", "content": "hi"}]
BODY = "{% for m in messages %}[{{ m.role }}]{{ m.content }}{% endfor %}"


def template(source, opening=None):
    return ChatTemplate(source, {"bos_token": "^"}, [], lambda text: list(text.encode()), opening)


def test_the_prefix_and_the_closing_tokens_are_found():
    prompt = template(CHATML).prompt("Be kind.", HI)
    assert bytes(prompt.tokens[prompt.prefix_end : prompt.content_end]) == b"hi"


@pytest.mark.parametrize(
    "source",
    [
        "{% if messages[0].role == 'system' %}{{ raise_exception('no') }}{% endif %}" + BODY,
        BODY.replace("in messages", "in messages if m.role != 'system'"),
        BODY.replace("in messages", "in messages[1:] + messages[:1]"),
    ],
)
def test_a_template_with_no_system_role_still_gets_the_system_prompt(source):
    assert template(source).text("Be kind.", HI) == "[user]Be kind.\n\nhi"


@pytest.mark.parametrize("source", [BODY, "{{ bos_token }}" + BODY])
def test_the_opening_token_is_there_once(source):
    assert bytes(template(source, ord("^")).prompt("s", HI).tokens) == b"^[system]s[user]hi"


def test_thinking_is_turned_off_where_it_can_be_and_noticed_where_not():
    assert not template(BODY + "{{ '<think>' if enable_thinking }}").prompt("s", HI).opens_thinking
    assert template(BODY + "<think>\n").prompt("s", HI).opens_thinking


@pytest.mark.parametrize("source", ["", "{% broken", "{{ messages.__class__.__mro__ }}"])
def test_a_missing_broken_or_prying_template_is_refused(source):
    with pytest.raises(SidekinError, match="chat template"):
        template(source)
