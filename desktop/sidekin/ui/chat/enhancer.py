"""The button that has the model reword a draft. The old words can be put back."""

from collections.abc import Callable

from sidekin.agent.drafts import Draft
from sidekin.core.errors import SidekinError
from sidekin.ui.bridge import Bridge
from sidekin.ui.chat.composer import Composer
from sidekin.ui.operation import Operation


class Enhancer(Operation):
    def __init__(self, bridge: Bridge, composer: Composer, draft: Callable[[], Draft]) -> None:
        super().__init__(bridge)
        self._composer = composer
        self._draft = draft
        composer.enhance_wanted.connect(self._enhance)
        composer.submitted.connect(self.cancel)

    def _enhance(self) -> None:
        draft = self._draft()

        def put(text: str) -> None:
            self._composer.editor.selectAll()
            self._composer.editor.insertPlainText(text)  # So that Ctrl+Z takes it back too.
            self._composer.setFocus()
            self.hide()

        def offer(text: str) -> None:
            if self._composer.text == draft.text:
                put(text)
                self.tell(
                    "Check the new wording before you send it.",
                    actions={"Put mine back": lambda: put(draft.text)},
                )
            else:  # What was typed meanwhile is not overwritten.
                self.tell(text, actions={"Use this": lambda: put(text), "Dismiss": self.hide})

        def failed(error: SidekinError) -> None:
            self.fail(error, {"Dismiss": self.hide})

        self.run("Rewording…", lambda assistant: assistant.chat.enhance(draft), offer, failed)
