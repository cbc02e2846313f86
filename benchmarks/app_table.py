"""From the start of navigation to the paint of the rows, for a table of 10,000 records.

.venv/bin/python benchmarks/app_table.py

It needs chromium on PATH. Each opening is in a new browser profile, with nothing cached.
"""

import asyncio
import random
import shutil
import statistics
import tempfile
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from playwright.async_api import Browser, async_playwright

from sidekin.home.files import AgentFiles
from sidekin.home.paths import Paths
from sidekin.living_ui.app import App
from sidekin.living_ui.library import Library
from sidekin.upkeep.apps import Apps

ROWS = 10_000
OPENINGS = 9
# A task that is posted from an animation frame runs once that frame has been painted.
WATCH = """window.painted = new Promise((resolve) => {
  new MutationObserver((_, observer) => {
    if (!document.querySelector(".rows .row")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
  }).observe(document, {childList: true, subtree: true});
});"""
TIME = """async (act) => {
  const start = performance.now();
  const search = document.querySelector("[type=search]");
  if (act === "search") search.value = "train 12", search.dispatchEvent(new Event("input"));
  else document.querySelector("[data-key='sort what']").click();
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}"""


def fill(app: App, rows: int = ROWS, seed: int = 1) -> None:
    chance = random.Random(seed)
    with app.writing("user") as writing:
        categories = writing.spec.collections[0].fields[3].choices
        for number in range(rows):
            values = {
                "what": f"{chance.choice(['Weekly shop', 'Train ticket', 'Lunch'])} {number}",
                "amount": round(chance.uniform(1, 200), 2),
                "date": str(date(2027, 1, 1) - timedelta(days=chance.randrange(1500))),
                "category": chance.choice(categories),
                "notes": chance.choice(["", "Paid by card, and the receipt is in the drawer."]),
            }
            writing.create("expenses", values)


async def measure(browser: Browser, address: str) -> dict[str, float]:
    page = await browser.new_page(viewport={"width": 1440, "height": 900})
    await page.add_init_script(WATCH)
    await page.goto(address, wait_until="commit")
    times = {"Opening": await page.evaluate("painted")}
    assert await page.get_by_role("grid").get_attribute("aria-rowcount") == str(ROWS + 1)
    times["Sorting by text"] = await page.evaluate(TIME, "sort")
    times["First search"] = await page.evaluate(TIME, "search")
    await page.close()
    return times


async def main(folder: Path) -> None:
    paths = Paths(folder, folder)
    paths.create()
    files = AgentFiles(paths, lambda: datetime.now(UTC))
    files.seed()
    apps = Apps(Library(paths, files, lambda: datetime.now(UTC), lambda event: None))
    name = await apps.create("Expenses", "expenses")
    fill(apps.library.app(name))
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        runs = [await measure(browser, await apps.address(name)) for _ in range(OPENINGS)]
        print(f"{ROWS:,} expenses, sorted by date, two totals; Chromium {browser.version}")
        await browser.close()
    await apps.close()
    print(f"{'':16}  median   worst")
    for step in runs[0]:
        times = [run[step] for run in runs]
        print(f"{step:16} {statistics.median(times):4.0f} ms {max(times):4.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
