"""What was typed and not sent. It waits, in memory only, for a view to open its conversation."""

from dataclasses import replace

from sidekin.agent.drafts import Draft
from sidekin.core.messages import new_conversation_id
from sidekin.ui.session import Session


def set_aside(session: Session, draft: Draft) -> None:
    """The other view may have left one for the same conversation, and both are kept."""
    if other := session.unsent.get(draft.conversation_id):
        text = "\n".join(filter(None, [other.text, draft.text]))
        draft = replace(draft, text=text, attachments=other.attachments + draft.attachments)
    session.unsent[draft.conversation_id] = draft


def next_new_chat(session: Session, *, private: bool) -> str:
    """An ordinary one takes up a first message that was begun and left."""
    if private:
        session.private_ids.add(conversation_id := new_conversation_id())
        return conversation_id
    taken = session.private_ids | session.conversations.keys()
    return next((each for each in session.unsent if each not in taken), new_conversation_id())
