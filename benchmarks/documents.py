"""How long `sidekin render` takes for 50 and for 500 pages of each type, start-up included.

.venv/bin/python benchmarks/documents.py [TYPE ...]
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pypdfium2
from PIL import Image

TYPES = ("docx", "pdf", "html", "md", "pptx", "xlsx")
RUNS = 3
SIDEKIN = Path(sys.executable).with_name("sidekin")
WORDS = (
    "the ferry left at noon and gulls followed it past harbour wall while passengers counted "
    "their tickets because every crossing depends on weather timetable cargo repairs"
)


def report(pages: int, seed: int = 1) -> str:
    """A section to a PDF page: prose, a list, a table, and at times a chart, code or picture."""
    chance, words = random.Random(seed), WORDS.split()

    def phrase(length: int) -> str:
        return " ".join(chance.choices(words, k=length)).capitalize()

    def paragraph() -> str:
        link = f"[{phrase(2)}](https://example.com/{chance.randrange(10**6)})"
        return f"{phrase(20)}. **{phrase(3)}** {phrase(18).lower()}, see {link}. {phrase(14)}."

    parts = ["# Ferry report"]
    for page in range(1, pages + 1):
        rows = (f"| {phrase(2)} | {chance.randrange(9000):,} | 2027-03-1{n} |" for n in range(5))
        parts += [
            f"## {page}. {phrase(3)}",
            paragraph(),
            "\n".join(f"- {phrase(8)}" for _ in range(3)),
            "\n".join(["| Route | Tickets | Day |", "|---|---|---|", *rows]),
        ]
        if page % 10 == 0:
            figures = "\n".join(f"Week {week},{chance.randrange(900)}" for week in range(1, 7))
            parts.append(f"```chart\nbar: {phrase(3)}\nWeek,Tickets\n{figures}\n```")
        elif page % 10 == 5:
            parts.append(f"![{phrase(4)}](picture.jpg)")
        elif page % 10 == 3:
            parts += [
                "```python\ndef fare(age):\n    return 0 if age < 5 else 12\n```",
                paragraph(),
            ]
        else:
            parts += [paragraph() for _ in range(4)]
        parts.append("\\pagebreak")
    return "\n\n".join(parts[:-1])


def seconds(source: Path, target: Path) -> float:
    started = time.perf_counter()
    subprocess.run([SIDEKIN, "render", source, target], check=True)
    return time.perf_counter() - started


def main(types: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["SIDEKIN_HOME"] = str(folder / "home")
        Image.effect_noise((1600, 700), 30).convert("RGB").save(folder / "picture.jpg")
        for pages in (50, 500):
            (folder / f"{pages}.md").write_text(report(pages), encoding="utf-8")
        print(f"The median of {RUNS} runs.\n")
        print("| Type | 50 pages | 500 pages | Ratio |\n|---|--:|--:|--:|")
        for kind in types:
            short, long = (
                statistics.median(
                    seconds(folder / f"{pages}.md", folder / f"out-{pages}.{kind}")
                    for _ in range(RUNS)
                )
                for pages in (50, 500)
            )
            print(f"| {kind} | {short:.2f} s | {long:.2f} s | {long / short:.1f} |", flush=True)
        for made in sorted(folder.glob("*.pdf")):
            print(f"\n{made.name} has {len(pypdfium2.PdfDocument(made.read_bytes()))} pages.")


if __name__ == "__main__":
    main(sys.argv[1:] or list(TYPES))
