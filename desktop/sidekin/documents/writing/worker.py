"""Renders in a process of its own, so that it can be stopped and gives all its memory back."""

import asyncio
import queue
from base64 import b64decode, b64encode

from sidekin.core.errors import SidekinError
from sidekin.documents.writing.rendering import render
from sidekin.home.formats.format_file import resolve_style
from sidekin.home.formats.style import DocumentType
from sidekin.home.markdown import Markdown
from sidekin.models.local.child import Child, Packet, Parent

LONGEST_SECONDS = 180


async def render_apart(
    markdown: str, kind: DocumentType, format_file: str, pictures: dict[str, bytes]
) -> tuple[bytes, list[str]]:
    """The file, and remarks on it. The worker is given all that it may use, such as FORMAT.md."""
    encoded = {name: b64encode(data).decode() for name, data in pictures.items()}
    child = await Child.start(__name__)
    try:
        child.send({"markdown": markdown, "kind": kind, "format": format_file, "pictures": encoded})
        answer = await asyncio.wait_for(child.receive(), LONGEST_SECONDS)
        if answer is None:
            raise SidekinError(f"The document was not made: {await child.cause_of_death()}.")
    except TimeoutError:
        raise SidekinError("The document took too long. Split it into smaller ones.") from None
    finally:
        await child.end()
    if "error" in answer:
        raise SidekinError(answer["error"])
    return b64decode(answer["data"]), answer["remarks"]


def serve(parent: Parent) -> None:
    requests: queue.SimpleQueue[Packet] = queue.SimpleQueue()
    parent.listen(requests.put)
    request = requests.get()
    kind, pictures = DocumentType(request["kind"]), request["pictures"]
    remarks: list[str] = []

    def load_image(name: str) -> bytes:
        return b64decode(pictures[name])

    try:
        style = resolve_style(Markdown(request["format"]), kind)
        data = render(request["markdown"], kind, style, load_image, remarks.append)
    except SidekinError as error:
        parent.send({"error": str(error)})
    else:
        parent.send({"data": b64encode(data).decode(), "remarks": remarks})
