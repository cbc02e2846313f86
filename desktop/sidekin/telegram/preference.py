"""Whether USER.md asks for notices to go to the phone."""

import re

from sidekin.core.errors import SidekinError
from sidekin.home.files import AgentFiles
from sidekin.home.markdown import Markdown
from sidekin.home.user import USER_FILE, read_user, with_user_value

_NAMED = re.compile(r"(?<!\bnot )(?<!\bno )(?<!\bnever )\btelegram\b", re.IGNORECASE)


def prefers_telegram(files: AgentFiles) -> bool:
    try:
        user = read_user(Markdown(files.read(USER_FILE).text))
    except SidekinError:  # The chat says that it cannot be read.
        return False
    return bool(_NAMED.search(user.messaging_platform))


def prefer_telegram(files: AgentFiles, is_preferred: bool) -> None:
    label, value = "Preferred Messaging Platform", "Telegram" if is_preferred else "This computer"
    files.edit({USER_FILE: lambda document: with_user_value(document, label, value)})
