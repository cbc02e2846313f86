"""One pass over the whole home, which either only looks, or removes what it finds.

Each file is replaced whole and the database in one transaction, so a kill leaves a working home.
Copies go before their original, which is then still there for a second try to start from.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from sidekin.computer.erasing import UndoCopies
from sidekin.core.errors import SidekinError
from sidekin.core.wording import size_in_words
from sidekin.documents.kinds import LARGEST_BYTES
from sidekin.home.disk import write_atomically
from sidekin.home.files import AgentFiles
from sidekin.home.memories import DAILY_FOLDER
from sidekin.home.paths import Paths
from sidekin.home.proactive.job import PROACTIVE_FILE
from sidekin.memory.withheld import withhold
from sidekin.upkeep.forgetting import contents
from sidekin.upkeep.forgetting.apps import APP_DATA, search_app
from sidekin.upkeep.forgetting.archives import copy_without, settings_hold
from sidekin.upkeep.forgetting.cuts import applied
from sidekin.upkeep.forgetting.database import Rewritten, scrub_database
from sidekin.upkeep.forgetting.entries import app_log_cuts, title_cuts
from sidekin.upkeep.forgetting.own_words import is_named
from sidekin.upkeep.forgetting.places import File, Nature, files_in
from sidekin.upkeep.forgetting.tally import Tally
from sidekin.upkeep.importing.record import ImportRecord, record_lock


class Sweep:
    def __init__(self, paths: Paths, files: AgentFiles, tally: Tally) -> None:
        self._paths, self._files, self._tally = paths, files, tally
        self._phrase, self._removes = tally.phrase, tally.removes

    def run(self, original: str = "") -> Rewritten:
        """`original` names the agent's file that a passage is from."""
        # An import that is under way could bring the phrase in behind the sweep.
        with record_lock(self._paths) if self._removes else nullcontext():
            return self._run(original)

    def _run(self, original: str) -> Rewritten:
        files = files_in(self._paths)
        last = [file for file in files if file.path == self._files.path(original)]
        # Reminders go on ringing, and copy their words between this file and the database.
        jobs = [file for file in files if file.path == self._files.path(PROACTIVE_FILE)]
        self._undo_copies()
        for file in jobs if self._removes and jobs != last else ():
            self._visit(file)
        rewritten = scrub_database(self._paths.database, self._tally)
        self._quoted_titles(rewritten.titles)
        self._import_record()
        folders = [file for file in files if file.path.is_dir() and not file.path.is_symlink()]
        for file in (*(file for file in files if file not in last), *last):
            self._visit(file)
        for folder in sorted(folders, key=lambda each: each.path, reverse=True):
            self._folder(folder)
        return rewritten

    def _visit(self, file: File) -> None:
        path = file.path
        is_followed = path.parent in (self._paths.home, self._paths.agent_files)
        with self._noting_failure(path):
            if path.is_symlink() and not is_followed:
                self._link(file)
            elif not path.is_file():
                return
            elif file.nature in (Nature.DOCUMENT, Nature.DRAFT):
                self._whole(file)
            elif file.nature == Nature.APP_LOG:
                self._app_log(file)
            elif file.nature == Nature.UNSAVED:
                self._unsaved(file)
            elif file.nature == Nature.OLD_LOG and not self._tally.everywhere:
                self._old_log(file)
            else:
                is_shared = self._removes and file.nature != Nature.COPY
                with self._files.lock if is_shared else nullcontext():
                    self._rewrite(file)

    def _rewrite(self, file: File) -> None:
        data = file.path.read_bytes()
        left, found = copy_without(file.name, data, self._phrase, removes=self._removes)
        if found and self._removes:
            if left is None:
                file.path.unlink()
            else:
                write_atomically(file.path, left)
        self._tally.add(file.place, found)

    def _old_log(self, file: File) -> None:
        text = contents.as_text(file.path.read_bytes())
        cuts = contents.cuts_in(file.name, text, self._phrase)
        found = [text[cut.start : cut.end] for cut in cuts]
        if self._removes:
            withhold(self._paths.agent_files, file.name, found)
        self._tally.add(file.place, found, is_old=True)

    def _whole(self, file: File) -> None:
        if is_named(file.name, self._phrase):
            found: str | None = file.name
        elif APP_DATA.fullmatch(file.name):
            is_held, past = search_app(file.path, self._phrase, removes=self._removes)
            self._tally.add("Changes to apps, kept for Undo", past)
            found = "" if is_held else None
        elif file.path == self._paths.settings:
            found = "" if settings_hold(file.path.read_bytes(), self._phrase) else None
        else:
            found = self._text_in(file.path)
        if found is not None and file.nature == Nature.DOCUMENT:
            self._tally.documents.append(self._shown(file.path))
        elif found is not None:
            if self._removes:
                file.path.unlink()
            self._tally.add(file.place, [found])

    def _link(self, file: File) -> None:
        """What it leads to is not Sidekin's to change, but the agent may read it as a note."""
        is_note = file.nature == Nature.LIVE and file.path.is_file()
        if is_named(file.name, self._phrase) or (is_note and self._text_in(file.path)):
            self._tally.documents.append(self._shown(file.path))

    def _folder(self, folder: File) -> None:
        with self._noting_failure(folder.path):
            if is_named(folder.name, self._phrase) and not any(folder.path.iterdir()):
                if folder.nature == Nature.DOCUMENT:
                    self._tally.documents.append(self._shown(folder.path))
                elif self._removes:
                    folder.path.rmdir()

    def _app_log(self, file: File) -> None:
        """In place, because the program has it open, and would write on into a replaced file."""
        with file.path.open("r+b") as log:
            text = contents.as_text(data := log.read())
            cuts = app_log_cuts(text, self._phrase)
            if cuts and self._removes:
                log.seek(0)
                log.write(contents.without(data, text, cuts))
                log.truncate()
        self._tally.add(file.place, (text[cut.start : cut.end] for cut in cuts))

    def _unsaved(self, file: File) -> None:
        try:
            edits = json.loads(file.path.read_bytes())
            texts, refused = {key: edits[key] for key in ("base", "text")}, edits["refused"]
        except (ValueError, TypeError, KeyError):
            self._whole(file)
            return
        cuts = {key: contents.cuts_in(file.name, texts[key], self._phrase) for key in texts}
        found = [texts[key][cut.start : cut.end] for key in texts for cut in cuts[key]]
        found += [typed for typed, _ in refused.values() if self._phrase.holds(typed)]
        if found and self._removes:
            left = {key: applied(texts[key], cuts[key]) for key in texts}
            others = {name: entry for name, entry in refused.items() if entry[0] not in found}
            write_atomically(file.path, json.dumps(left | {"refused": others}).encode())
        self._tally.add(file.place, found)

    def _undo_copies(self) -> None:
        def holds(copy: Path) -> bool:
            with self._noting_failure(copy):
                return self._text_in(copy) is not None
            return False

        with self._noting_failure(self._paths.undo):
            copies = UndoCopies(self._paths, lambda name: is_named(name, self._phrase), holds)
            if self._removes:
                copies.erase()
            self._tally.add("Copies kept for Undo", [""] * copies.count)

    def _quoted_titles(self, titles: set[str]) -> None:
        for path in self._files.path(DAILY_FOLDER).glob("*.md") if titles and self._removes else ():
            with self._noting_failure(path), self._files.lock:
                text = contents.as_text(data := path.read_bytes())
                if (cuts := title_cuts(text, titles)) and not path.is_symlink():
                    write_atomically(path, contents.without(data, text, cuts))

    def _import_record(self) -> None:
        with self._noting_failure(self._paths.home):
            record = ImportRecord.read(self._paths.home)
            named = [
                name for name in record.brought if "/" in name and is_named(name, self._phrase)
            ]
            if named and self._removes:
                record.hide(named)
                record.save(self._paths.home)
            self._tally.add("The record of imports", named)

    def _text_in(self, path: Path) -> str | None:
        if path.stat().st_size > LARGEST_BYTES:
            raise SidekinError(f"It is larger than {size_in_words(LARGEST_BYTES)}.")
        return contents.text_with(path.name, path.read_bytes(), self._phrase)

    def _shown(self, path: Path) -> str:
        inside = path.relative_to(self._paths.home).as_posix()
        return inside.removeprefix(f"{self._paths.agent_files.name}/")

    @contextmanager
    def _noting_failure(self, path: Path) -> Iterator[None]:
        """One file that cannot be dealt with must not keep the phrase in all the others."""
        try:
            with suppress(FileNotFoundError):
                yield
        except (OSError, SidekinError) as error:
            reason = f"{error.strerror}." if isinstance(error, OSError) else error
            self._tally.missed.append(f"{self._shown(path)}: {reason}")
