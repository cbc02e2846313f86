"""Listing, making, exporting and importing apps. It is all disk work, and runs on a thread."""

from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.home.disk import write_atomically
from sidekin.living_ui.app import App
from sidekin.living_ui.guide import write_guide
from sidekin.living_ui.layout import GUIDE_FILE, SPEC_FILE, HasScriptError, saving
from sidekin.living_ui.library import Library
from sidekin.living_ui.look import global_choices, look
from sidekin.living_ui.packing import RECORDS_FILE, as_csv, as_zip, unpack_records
from sidekin.living_ui.spec_file import (
    LARGEST_SPEC,
    checked_spec,
    parse_spec,
    plain,
    spec_text,
    starter,
)
from sidekin.living_ui.store import LARGEST_DATA
from sidekin.upkeep.app_summary import AppSummary
from sidekin.upkeep.importing.source import Node, open_source


class Shelf:
    def __init__(self, library: Library) -> None:
        self._library = library

    def summaries(self) -> list[AppSummary]:
        self._library.deleted()  # Which empties the bin of what is too old.
        return [self._summary(app) for app in self._library.apps()]

    def create(self, title: str, starter_name: str, numbered: bool) -> str:
        if numbered:
            title = self._library.free_title(title)
        spec = checked_spec(plain(starter(starter_name)) | {"title": title[:1].upper() + title[1:]})
        return self._library.create(title, spec_text(spec)).name

    def export(self, name: str, target: Path, collection: str) -> None:
        app, kind = self._library.app(name), target.suffix.lower()
        if kind not in (".zip", ".csv") or target.is_dir():
            raise SidekinError("Give the export a file name that ends in .zip or .csv.")
        if not target.parent.is_dir():
            raise SidekinError(f"There is no folder at {target.parent}.")
        with saving(target.name):
            write_atomically(target, as_zip(app) if kind == ".zip" else as_csv(app, collection))

    def bring_in(self, source: Path, allow_script: bool) -> str:
        """Three files are read by name, and nothing is unpacked."""
        with open_source(source) as top:
            # A zip that was unpacked and packed again has a folder around its files.
            holders = (top, *(each for each in top.children if each.is_folder))
            folder = next((each for each in holders if each.find(SPEC_FILE)), None)
            if folder is None:
                raise SidekinError(f"{source.name} is not an exported app: it has no {SPEC_FILE}.")
            text, guide = (_text(folder, name, LARGEST_SPEC) for name in (SPEC_FILE, GUIDE_FILE))
            spec = parse_spec(text)
            if not folder.find(RECORDS_FILE) and folder.find("data.db"):
                raise SidekinError("That is an app's own folder. Export the app, and import that.")
            records = unpack_records(spec, _text(folder, RECORDS_FILE, 2 * LARGEST_DATA) or "[]")
        if spec.custom_views and not allow_script:
            views = ", ".join(view.label for view in spec.custom_views)
            raise HasScriptError(
                f"{spec.title} comes with a script, in the view {views}. It runs when that view "
                "is opened, and can read and change this app's items."
            )

        def fill(app: App) -> None:
            with app.writing("user") as writing:
                for record in records:
                    writing.store.put(record)
                writing.check_size()
            if guide:
                write_atomically(app.folder / GUIDE_FILE, guide.encode())
                write_guide(app.folder, spec)

        return self._library.create(self._library.free_title(spec.title), text, fill).name

    def _summary(self, app: App) -> AppSummary:
        try:
            problem = app.state().problem
            with app.reading() as (spec, store):
                counts = store.counts()
        except SidekinError as error:
            return AppSummary(app.name, app.name, str(app.folder), str(error))
        colors = look(global_choices(self._library.files), spec.design)["light"]
        return AppSummary(
            app.name,
            spec.title,
            str(app.folder),
            problem,
            spec.description,
            records=sum(counts.get(each.name, 0) for each in spec.collections),
            collections={each.name: each.label for each in spec.collections},
            views=tuple(view.label for view in spec.views),
            color=colors["primary"],
            text_color=colors["on_primary"],
            has_script=bool(spec.custom_views),
        )


def _text(folder: Node, name: str, most: int) -> str:
    node = folder.find(name)
    try:
        return node.text(most) if node else ""
    except SidekinError as error:
        raise SidekinError(f"{name}: {error}") from None
