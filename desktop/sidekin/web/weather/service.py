"""One question to one of Open-Meteo's services."""

from typing import TypeVar
from urllib.parse import urlencode

from pydantic import BaseModel, ConfigDict, ValidationError

from sidekin.core.errors import SidekinError
from sidekin.core.hosts import is_loopback
from sidekin.web.addresses import parse_address
from sidekin.web.download import download


class Said(BaseModel):
    """An answer, or a part of one."""

    model_config = ConfigDict(defer_build=True)


Answer = TypeVar("Answer", bound=Said)


async def ask(service: str, answer: type[Answer], **query: object) -> Answer:
    address = parse_address(service)
    if address.scheme != "https" and not is_loopback(address.host.strip("[]")):
        raise SidekinError(f"The address of the weather service {address.site} must use https.")
    encoded = urlencode(query, safe=",", errors="replace")
    asked = parse_address(f"{address.url}{'&' if address.query else '?'}{encoded}")
    try:
        return answer.model_validate_json((await download(asked, {address.normal})).data)
    except ValidationError:
        raise SidekinError(f"{address.site} gave an answer that cannot be read.") from None
