"""What a download holds, as a title and text. This can be slow, so it runs in a thread."""

import re
import warnings
from contextlib import suppress
from pathlib import PurePosixPath
from urllib.parse import unquote

from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten
from sidekin.documents.kinds import Kind, identify
from sidekin.documents.reading import read_text
from sidekin.web.download import Download
from sidekin.web.feeds import is_json_feed, is_xml_feed, read_json_feed, read_xml_feed
from sidekin.web.listing import LONGEST_TITLE
from sidekin.web.pages import read_page

LARGEST_MARKUP_BYTES = 8 * 2**20

_DECLARED_CHARSET = re.compile(rb"<(?:meta|\?xml)[^<>]*(?:charset|encoding)=[\"']?([\w-]+)", re.I)
# Python also has codecs that are not character sets, and a server must not pick those.
_CHARSET = re.compile(r"utf-?(8|16)|iso|latin|windows|cp|koi|shift|euc|gb|big5|tis", re.I)


def read_download(download: Download) -> tuple[str, str, bool]:
    """Its title, its text, and whether it is a feed."""
    # Importing trafilatura prints this, about a downloader of its own that is never used here.
    warnings.filterwarnings("ignore", "SOCKS support in urllib3")
    title, text = _read(download)
    if not text.strip():
        raise SidekinError("That page has no text. It may need a real browser to show anything.")
    start = download.data[:4096]
    is_feed = is_xml_feed(start) or is_json_feed(start.decode(errors="replace"))
    return shorten(title, LONGEST_TITLE), text, is_feed


def _read(download: Download) -> tuple[str, str]:
    data, url, media_type = download.data, download.address.url, download.media_type
    if media_type.startswith(("image/", "audio/", "video/", "font/")):
        raise SidekinError("That address is a picture, sound or video, so it has no text to read.")
    file_name = PurePosixPath(unquote(download.address.path)).name
    kind = identify("That download", data)
    if kind not in (Kind.TEXT, Kind.HTML):
        return file_name, read_text("That download", data)

    is_page = "html" in media_type or (kind is Kind.HTML and media_type != "text/plain")
    if (is_page or is_xml_feed(data)) and len(data) > LARGEST_MARKUP_BYTES:
        raise SidekinError(
            f"That page is over {LARGEST_MARKUP_BYTES // 2**20} MB, too large to read."
        )
    if is_xml_feed(data):
        return read_xml_feed(data, download.charset, url)
    text = _decode(data, download.charset)
    if "\0" in text:
        raise SidekinError("That address is not a page or a document that can be read.")
    if is_json_feed(text):
        return read_json_feed(text, url)
    if is_page:
        return read_page(text, url)
    return file_name, read_text("download.txt", text.encode(errors="replace"))


def _decode(data: bytes, charset: str | None) -> str:
    """The web, unlike the user's own files, cannot be asked to save itself again as UTF-8."""
    from trafilatura.utils import decode_file

    if not charset and (declared := _DECLARED_CHARSET.search(data[:4096])):
        charset = declared[1].decode()
    if charset and _CHARSET.match(charset):
        # As browsers do: pages that claim Latin-1 use Windows' quotes and euro sign.
        codec = "cp1252" if charset.lower() in ("iso-8859-1", "latin1") else charset
        with suppress(LookupError, ValueError):
            return data.decode(codec, errors="replace").removeprefix("\ufeff")
    return decode_file(data, LARGEST_MARKUP_BYTES).removeprefix("\ufeff")
