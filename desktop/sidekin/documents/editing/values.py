"""What typed text is stored as in a cell: a number or a date wherever the cell holds such."""

import re
from copy import deepcopy
from datetime import date, datetime, time, timedelta

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, to_excel

from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten
from sidekin.documents import table_dates, table_numbers
from sidekin.documents.cells import Figure, show_cell
from sidekin.documents.editing import runs
from sidekin.documents.office_package import Element, Package, drop, is_on, make
from sidekin.documents.writing.sheets.cells import LONGEST_CELL
from sidekin.documents.writing.sheets.values import CODE, DAY_AND_TIME, MOST_DIGITS, time_of_day

_DATE_FORMAT, _PERCENT_FORMAT, _MOMENT_FORMAT = 14, 10, 22
_DURATION = re.compile(r"(\d{1,6}):([0-5]\d)(?::([0-5]\d))?")


class Values:
    def __init__(self, package: Package) -> None:
        self._package = package
        book = package.root(package.main)
        is_mac = any(is_on(each.get("date1904")) for each in book.findall("{*}workbookPr"))
        self._epoch = MAC_EPOCH if is_mac else WINDOWS_EPOCH

    def store(self, cell: Element, text: str, like: str) -> None:
        """`like` is what the cell showed, or in a new row the cell above it."""
        if text.startswith("="):
            raise SidekinError("A formula cannot be entered, so give its value.")
        if len(text.encode("utf-16-le")) // 2 > LONGEST_CELL:
            raise SidekinError(f"A cell can hold up to {LONGEST_CELL:,} characters.")
        is_truth = {text.upper(), like} <= {"TRUE", "FALSE"}
        number = str(int(text.upper() == "TRUE")) if is_truth else self._number(cell, text, like)
        content = self._words(cell, text) if number is None else make(cell, "v")
        drop(*cell.findall("{*}v"), *cell.findall("{*}is"), *cell.findall("{*}f"))
        for key in ("t", "vm", "cm"):
            cell.attrib.pop(key, None)
        if number is not None:
            content.text = number
        if text:
            cell.insert(0, content)
            cell.set("t", "inlineStr" if number is None else "b" if is_truth else "n")

    def _words(self, cell: Element, text: str) -> Element:
        """In the cell itself, since other cells may share the text that it had."""
        words = make(cell, "is")
        if cell.get("t") == "s":
            shared = self._parts("sharedStrings")[0].findall("{*}si")[int(cell.findtext("{*}v"))]
            words.extend(map(deepcopy, shared.findall("{*}r")))
        words.extend(map(deepcopy, cell.findall("{*}is/{*}r")))
        if any(map(runs.text_of, runs.atoms(words))):
            for spans, new in runs.changes(words, text):
                runs.splice(spans, new)
        else:
            words[:] = [make(cell, "t")]
            runs.write(words[0], text)
        return words

    def _number(self, cell: Element, text: str, like: str) -> str | None:
        code = self._format(cell)
        if code == "@" or not re.search(r"\d", text):
            return None
        if is_date_format(code) and (not like or re.match(r"\d+[-:]\d", like)):
            return self._serial(_moment(text, like))
        if not isinstance(like, Figure) and re.search(r"\d", like):
            return None  # A code or a date that is kept as text.
        if not like and re.fullmatch(r"\d{4}-\d\d-\d\d.*", text) and table_dates.is_date(text):
            self._reformat(cell, _MOMENT_FORMAT if ":" in text else _DATE_FORMAT)
            return self._serial(_moment(text, like))
        options = table_numbers.readings(text)
        is_padded = isinstance(like, Figure) and like.startswith("0") and text.isdecimal()
        if not options or options[0].side or (CODE.search(text) and not is_padded):
            if isinstance(like, Figure) and not text.isdecimal():
                raise SidekinError(f"“{shorten(text)}” is not a number, and its cell holds one.")
            return None
        # read_file shows a decimal point, so only a comma leaves a doubt.
        if len(options) > 1 and "," in text:
            first, second = (f"{each.value.normalize():f}" for each in options)
            raise SidekinError(f"{text} can be read two ways, so write {first} or {second}.")
        amount, sample = options[0], show_cell(1, code)
        unit = sample.unit if isinstance(sample, Figure) else ""
        if len(amount.value.normalize().as_tuple().digits) > MOST_DIGITS:
            return None
        if (
            unit
            and amount.unit
            and len({*map(table_numbers.currency_code, (unit, amount.unit))}) > 1
        ):
            raise SidekinError(f"That cell is in {unit}, so it cannot hold {text}.")
        if amount.unit == "%" and not unit:
            self._reformat(cell, _PERCENT_FORMAT)
        return f"{amount.value.scaleb(-2 if '%' in (unit, amount.unit) else 0):f}"

    def _serial(self, moment: date | time | timedelta) -> str:
        return f"{to_excel(moment, self._epoch):.15g}"  # type: ignore[no-untyped-call]

    def _parts(self, kind: str) -> list[Element]:
        return self._package.roots(self._package.main, kind)

    def _look(self, cell: Element) -> Element | None:
        looks = [xf for part in self._parts("styles") for xf in part.iterfind("{*}cellXfs/{*}xf")]
        return looks[int(cell.get("s", 0))] if looks else None

    def _format(self, cell: Element) -> str:
        if (look := self._look(cell)) is None:
            return "General"
        number = int(look.get("numFmtId", 0))
        own = look.getroottree().find(f"{{*}}numFmts/{{*}}numFmt[@numFmtId='{number}']")
        return str(BUILTIN_FORMATS.get(number, "General") if own is None else own.get("formatCode"))

    def _reformat(self, cell: Element, number_format: int) -> None:
        if (look := self._look(cell)) is None:
            raise SidekinError("The workbook has no formats, so it cannot show that value.")
        looks = look.getparent()
        looks.append(added := deepcopy(look))
        added.attrib.update({"numFmtId": str(number_format), "applyNumberFormat": "1"})
        looks.set("count", str(len(looks)))
        cell.set("s", str(len(looks) - 1))


def _moment(text: str, like: str) -> date | time | timedelta:
    """A day with no year is in the year of the date that it replaces or follows."""
    if (clock := time_of_day(text)) is not None and "-" not in like:
        return clock
    if (span := _DURATION.fullmatch(text)) and "-" not in like:
        return timedelta(hours=int(span[1]), minutes=int(span[2]), seconds=int(span[3] or 0))
    parts = DAY_AND_TIME.fullmatch(text)
    day, hour = parts.groups("") if parts else ("", "")
    readings = table_dates.readings(day) or table_dates.readings(f"{day} {like[:4]}")
    days = sorted(set(readings.values()))
    if len(days) > 1:
        raise SidekinError(f"{text} can be read two ways, so write {days[0]} or {days[1]}.")
    if days and days[0].year >= 1904 and (clock := time_of_day(hour or "0:00")) is not None:
        return datetime.combine(days[0], clock)
    raise SidekinError(
        f"“{shorten(text)}” is not a date such as 2026-03-14, and its cell holds one."
    )
