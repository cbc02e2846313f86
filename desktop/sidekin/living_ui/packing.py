"""An app as a zip or as CSV, and back. A stranger's database is never opened: records are JSON."""

import csv
import io
import re
import zipfile
from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints, TypeAdapter, ValidationError
from pydantic import Field as Limits

from sidekin.core.errors import SidekinError, describe_invalid
from sidekin.core.wording import shorten
from sidekin.living_ui.app import App
from sidekin.living_ui.fields import LARGEST_NUMBER, NUMERIC, Name, Value, WrongValueError
from sidekin.living_ui.layout import GUIDE_FILE, SPEC_FILE
from sidekin.living_ui.naming import find_collection
from sidekin.living_ui.spec import Collection, Spec
from sidekin.living_ui.store import MOST_RECORDS, Record, Store, to_json
from sidekin.living_ui.words import Words

RECORDS_FILE = "records.json"
_Stamp = Annotated[str, StringConstraints(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")]
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


class _Packed(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    id: int = Limits(gt=0, lt=LARGEST_NUMBER // 2)
    collection: Name
    position: float = Limits(gt=-1e7, lt=1e7)
    created: _Stamp
    updated: _Stamp
    values: dict[Name, Value]
    aside: dict[Name, Value]


def as_csv(app: App, collection_name: str = "") -> bytes:
    with app.reading() as (spec, store):
        return _csv(find_collection(spec, collection_name), store, Words(spec, store, app.clock()))


def as_zip(app: App) -> bytes:
    packed = io.BytesIO()
    with app.reading() as (spec, store), zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as zip:
        words = Words(spec, store, app.clock())
        zip.writestr(SPEC_FILE, store.note("spec"))
        zip.writestr(RECORDS_FILE, to_json(store.everything()))
        for collection in spec.collections:
            zip.writestr(f"{collection.name}.csv", _csv(collection, store, words))
        if (app.folder / GUIDE_FILE).is_file():
            zip.writestr(GUIDE_FILE, (app.folder / GUIDE_FILE).read_bytes())
    return packed.getvalue()


def unpack_records(spec: Spec, text: str) -> list[Record]:
    listed = Annotated[list[_Packed], Limits(max_length=MOST_RECORDS, fail_fast=True)]
    try:
        records = [Record(**vars(each)) for each in TypeAdapter(listed).validate_json(text)]
    except ValidationError as error:
        cause = shorten(describe_invalid(error), 200)
        raise SidekinError(f"{RECORDS_FILE} is not as Sidekin writes it. {cause}") from None
    homes = {record.id: record.collection for record in records}
    if len(homes) < len(records):
        raise SidekinError(f"Two records in {RECORDS_FILE} have the same id.")
    for record in records:
        collection = spec.collection(record.collection)
        for name, value in record.values.items() if collection else ():
            try:
                field = collection and collection.field(name)
                if not field or value is None or field.checked(value) != value:
                    raise WrongValueError("It does not fit the app.")
                if field.to and isinstance(value, int) and homes.get(value) != field.to:
                    raise WrongValueError("It refers to nothing.")
            except WrongValueError as error:
                raise SidekinError(f"{RECORDS_FILE}, record {record.id}, {name}: {error}") from None
    return records


def _csv(collection: Collection, store: Store, words: Words) -> bytes:
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(_inert(field.label) for field in collection.fields)
    for record in store.records(collection.name):
        cells = ((f, words.shown(f, record.values.get(f.name))) for f in collection.fields)
        writer.writerow(text if field.type in NUMERIC else _inert(text) for field, text in cells)
    return output.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles accents.


def _inert(text: str) -> str:
    """A spreadsheet would run it as a formula, unless it starts with an apostrophe."""
    return f"'{text}" if _FORMULA.match(text) else text
