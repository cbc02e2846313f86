"""Keeps a benchmark's model off the web, whichever tool it chooses."""

from sidekin.home.markdown import Markdown
from sidekin.home.paths import Paths


def ask_before_the_web(paths: Paths) -> None:
    file = paths.agent_files / "USER.md"
    document = Markdown(file.read_text("utf-8")).with_value("Approval Required For", "web access")
    file.write_text(document.text, "utf-8")
