"""The user's files: documents, tables and folders."""

from benchmarks.documents import report
from benchmarks.features import inputs
from benchmarks.features.app import App
from benchmarks.features.feature import ToolFeature
from tests.support.documents import make_pdf


class ReadDocument(ToolFeature):
    name, act, usual = "documents", "Find a clause in a PDF of {} pages", 30
    expected = "quokka"

    def fill(self) -> None:
        pages = [[self.prose.sentence(8, 14) for _ in range(50)] for _ in range(self.size)]
        self.prose.random.choice(pages).append("No quokka may be kept on the premises.")
        self.home.put("lease.pdf", make_pdf(pages))

    def call(self) -> tuple[str, dict[str, object]]:
        """Under a new name each time, since a file that was just read is remembered."""
        (old,) = self.home.paths.workspace.glob("*.pdf")
        new = old.rename(old.with_stem(inputs.identifier(self.prose)))
        with new.open("ab") as file:
            file.write(b"\n")
        return "read_file", {"path": new.name, "search": "quokka"}


class WritePdf(ToolFeature):
    name, act, usual = "documents", "Write a PDF of {} pages", 4
    expected = ".pdf"

    def fill(self) -> None:
        text = report(self.size, self.prose.random.getrandbits(32))
        self.text = "\n\n".join(part for part in text.split("\n\n") if not part.startswith("!["))
        self.home.put("report.md", self.text)

    def call(self) -> tuple[str, dict[str, object]]:
        name = inputs.identifier(self.prose) + self.expected
        return "write_file", {"path": name, "content": self.text}

    def in_window(self, app: App) -> None:
        self.home.server.pages["/v1/models"]["data"][0]["context_length"] = 200_000
        super().in_window(app)
        assert any(self.home.paths.workspace.glob(f"*{self.expected}"))

    def on_command_line(self) -> None:
        target = self.home.folder / (inputs.identifier(self.prose) + self.expected)
        self.time_command("render", self.home.paths.workspace / "report.md", target)
        assert target.exists()


class WriteWord(WritePdf):
    act, expected = "Write a Word file of {} pages", ".docx"


class Table(ToolFeature):
    name, act, usual = "tables", "Total a bank export of {} rows", 2000
    expected = "2026-12"

    def fill(self) -> None:
        self.home.put("bank.csv", inputs.bank_export(self.prose, self.size))

    def call(self) -> tuple[str, dict[str, object]]:
        wanted = {"where": ["Category = Subscriptions"], "group_by": "month", "total": "Amount"}
        return "query_table", {"path": "bank.csv", **wanted}


class SearchFiles(ToolFeature):
    name, act, usual = "files", "Search the text of {} files", 200
    expected = "wanted.txt"

    def fill(self) -> None:
        for number in range(self.size - 1):
            self.home.put(f"notes/{number % 20}/{number}.txt", inputs.paragraph(self.prose, 30))
        self.home.put("notes/9/wanted.txt", "The quokka sanctuary opens on Fridays.")

    def call(self) -> tuple[str, dict[str, object]]:
        return "search_files", {"text": "quokka", "folder": "notes"}


class SortFiles(ToolFeature):
    name, act, usual = "files", "Sort {} files into folders", 50
    expected = "Moved"

    def fill(self) -> None:
        """Each call has a folder of its own to sort."""

    def call(self) -> tuple[str, dict[str, object]]:
        folder = inputs.identifier(self.prose)
        for number in range(self.size):
            kind = self.prose.random.choice(["pdf", "jpg"])
            self.home.put(f"{folder}/{number}.{kind}", self.prose.random.randbytes(5000))
        return "sort_files", {"folder": folder, "rules": ["*.pdf -> Papers", "*.jpg -> Pictures"]}
