"""Small PDF and Office files, built in memory."""

import io
import struct
import zipfile

import xlsxwriter


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def make_zip(entries):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in entries.items():
            archive.writestr(path, content)
    return file.getvalue()


def unzip(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {path: archive.read(path) for path in archive.namelist()}


def make_pdf(pages, *, form_value="", locked=False):
    """Each page is its lines of text. A page with none has a grey box, as a scan has a picture."""
    objects = ["", "", "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"]
    field = f"/FT /Tx /T (name) /V ({form_value}) /DA (/F1 10 Tf 0 g) /Rect [50 50 300 70]"
    objects.append(f"<< /Type /Annot /Subtype /Widget /F 4 {field} >>")
    fonts = "<< /Font << /F1 3 0 R >> >>"
    kids = []
    for lines in pages:
        shown = " ".join(f"({line}) '" for line in lines)
        content = f"BT /F1 10 Tf 12 TL 50 780 Td {shown} ET" if lines else "0.5 g 9 9 99 99 re f"
        objects.append(f"<< /Length {len(content)} >>\nstream\n{content}\nendstream")
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources {fonts} "
            f"/Contents {len(objects)} 0 R {'/Annots [4 0 R]' if form_value else ''} >>"
        )
        kids.append(f"{len(objects)} 0 R")
    form = f"/AcroForm << /Fields [4 0 R] /DR {fonts} >>" if form_value else ""
    objects[0] = f"<< /Type /Catalog /Pages 2 0 R {form} >>"
    objects[1] = f"<< /Type /Pages /Count {len(kids)} /Kids [{' '.join(kids)}] >>"
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, text in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{text}\nendobj\n"
    key = f"<{'ab' * 32}>"
    lock = f"/ID [{key} {key}] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O {key} /U {key} >>"
    trailer = f"<< /Size {len(objects) + 1} /Root 1 0 R {lock if locked else ''} >>"
    return f"{body}{table}trailer\n{trailer}\nstartxref\n{len(body)}\n%%EOF".encode()


def make_xlsx(sheets, hidden=()):
    """A cell is a value, a (value, number format) pair, or (formula, format, saved result)."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yy", "in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if name in hidden:
                sheet.hide()
            for line, row in enumerate(rows):
                for at, cell in enumerate(row):
                    if isinstance(cell, tuple):
                        style = book.add_format({"num_format": cell[1]})
                        sheet.write(line, at, cell[0], style, *cell[2:])
                    else:
                        sheet.write(line, at, cell)
    return file.getvalue()


def make_compound_file(stream_name, content=b""):
    """The container of old Office files, holding one stream."""
    content = content.ljust(4096, b"\0")  # Anything shorter would be stored another way.
    end, free = -2, -1
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(16)
    header += struct.pack("<5H6x9i", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, end, 0, end, 0)
    header += struct.pack("<109i", 0, *[free] * 108)
    chain = struct.pack("<128i", -3, end, *range(3, 10), end, *[free] * 118)

    def entry(name, kind, child, start, size):
        title = f"{name}\0".encode("utf-16-le")
        fields = (title, len(title), kind, 1, free, free, child, start, size)
        return struct.pack("<64sHBB3i36x2i4x", *fields)

    directory = entry("Root Entry", 5, 1, end, 0) + entry(stream_name, 2, free, 2, 4096)
    return header + chain + directory.ljust(512, b"\0") + content


def make_xls(name, rows):
    """An Excel 97 workbook. A cell is text, a number, or (number, built-in format's number)."""

    def record(code, body=b""):
        return struct.pack("<HH", code, len(body)) + body

    def begin(kind):
        return record(0x809, struct.pack("<4H2I", 0x600, kind, 0, 1997, 0, 0))

    cells = b""
    for line, row in enumerate(rows):
        for at, cell in enumerate(row):
            value, style = cell if isinstance(cell, tuple) else (cell, 0)
            place = struct.pack("<3H", line, at, style)
            if isinstance(value, str):
                text = struct.pack("<HB", len(value), 1) + value.encode("utf-16-le")
                cells += record(0x204, place + text)
            else:
                cells += record(0x203, place + struct.pack("<d", value))
    styles = b"".join(record(0xE0, struct.pack("<3H14x", 0, number, 0)) for number in range(23))
    start = begin(5) + record(0x42, struct.pack("<H", 1200)) + styles
    title = struct.pack("<HBB", 0, len(name), 0) + name.encode()
    listing = record(0x85, struct.pack("<I", len(start) + len(title) + 12) + title)
    book = start + listing + record(0x0A) + begin(0x10) + cells + record(0x0A)
    return make_compound_file("Workbook", book)
