"""What goes from each kind of file, and that all the rest stays byte for byte."""

import json

import pytest

from sidekin.home.files import templates
from sidekin.home.proactive.layout import END_MARKER, START_MARKER
from sidekin.home.proactive.reading import read_proactive
from sidekin.upkeep.forgetting.archives import copy_without
from sidekin.upkeep.forgetting.phrase import Phrase, Quotation


def left(name, text, phrase="salary", encoding="utf-8"):
    phrase = Phrase(phrase) if isinstance(phrase, str) else phrase
    data, _ = copy_without(name, text.encode(encoding), phrase, removes=True)
    assert copy_without(name, data, phrase, removes=True) == (data, [])
    return data.decode(encoding)


def check(name, marked, phrase="salary"):
    """«This» goes, and «this¦that» gives way to that, with any line ends and encoding."""
    parts = [part.split("»") for part in f"»{marked}".split("«")]
    before = "".join(gone.partition("¦")[0] + kept for gone, kept in parts)
    after = "".join(gone.partition("¦")[2] + kept for gone, kept in parts)
    for newline, encoding in (("\n", "utf-8"), ("\r\n", "utf-16"), ("\r\n", "utf-8-sig")):
        text = before.replace("\n", newline)
        assert left(name, text, phrase, encoding) == after.replace("\n", newline)


@pytest.mark.parametrize(
    "marked",
    [
        "- Tea\n«* My salary\n  is 85,000\n  - before tax\n»- Jam",
        "«- My salary is\n85,000 a year\n»\nMore.\n",
        "- Money\n«  - Salary: 85,000\n»  - Rent: 900\n",
        "I sail. «My salary is approx. 85,000\npounds. »I swim.\n",
        "I sail.« My salary is 85,000.»\nI swim.\n",
        "I sail.«\xa0My salary is 85,000.»\n",
        "City: Leeds\n«Salary: 85,000\n»Pet: cat\n",
        "«My salary:\n- 85,000\n»\n- Tea\n",
        "## Tone\n- Calm\n\n«## Salary\n85,000\n### Bonus\n9\n\n»## Quirks\n",
        "# «Salary notes¦[forgotten]»\n\n- Tea\n",
        "- **Job:** «clerk, on a salary of 85,000» <!-- ask -->\n- **Email:** a@b.example\n",
        "«- **Salary:** 85,000\n»- **Job:** clerk\n",
        "| A | B |\n|---|---|\n«| Salary | 85,000 |\n»| Rent | 900 |\n",
        "Before.\n\n«| Year | Salary |\n|---|---|\n| 1 | 85,000 |\n»",
        "- Tea <!--« salary 85,000 ¦ »-->\n",
        "<!-- One\n«salary 85,000 ¦ »-->\n- Tea\n",
        "«- Salary <!-- one\n¦<!--»two -->\n- Tea\n",
        "```\nrent = 900\n«salary = 85000\n»```\n",
        '---\nname: pay\ndescription: «>\n  My salary is\n  85,000¦"[forgotten]"»\n---\nSteps.\n',
    ],
)
def test_the_smallest_unit_that_tells_the_fact_goes_from_an_instruction_file(marked):
    check("USER.md", marked)


def test_a_memory_goes_whole_unless_only_its_past_or_its_source_holds_the_phrase():
    check(
        "MEMORY.md",
        "# Memory\n«- By hand: salary\n»\n"
        "«[2027-01-04 09:30:00] [fact] My salary\n  is 85,000\n  Source: you (observed)\n»"
        "[2027-01-04 09:31:00] [fact] I am retired\n«  Replaces: My salary is 9\n»"
        "  Source: you, in chat (observed)\n"
        "«[2027-01-04 09:32:00] [salary] 85,000\n»"
        "[2027-01-04 09:33:00] [fact] Tea\n  Source: «salary.pdf¦[forgotten]» (inferred)\n"
        "\nLoose words.« My salary rose.»",
    )


def test_in_a_log_the_whole_message_gives_way_to_a_mark():
    check(
        "CONVERSATION_HISTORY.md",
        "[2027/01/04 09:30:00] [user]: «Guess my\n  salary.\n  It is 85,000.¦[forgotten]»\n"
        "[2027/01/04 09:30:01] [agent]: Noted\n"
        "[2027/01/04 09:30:02] [«Salary¦forgotten»]: Hello\n",
    )
    check(
        "TASK_HISTORY.md",
        "### Task: «Pay¦[forgotten]»\n- **Task ID:** `a1`\n- **Status:** completed\n"
        "- **Summary:** «85,000¦[forgotten]»\n- **Instruction:** «Find my salary¦[forgotten]»\n\n"
        "### Task: Tea\n- **Summary:** Made\n",
    )


@pytest.mark.parametrize("phrase", ["salary", "2027", "fact", "chat"])
def test_in_a_large_file_each_entry_with_the_phrase_goes_and_no_other(phrase):
    entry = "[2027-01-04 09:30:00] [fact] Café {}\n  Source: you, in chat (observed)\n"
    entries = (
        entry.format(-n - 5000) if n % 997 else f"«{entry.format(phrase)}»" for n in range(2992)
    )
    check("MEMORY.md", "".join(entries), phrase)


def test_a_byte_that_is_not_unicode_hides_nothing_and_is_kept():
    data = b"- Caf\xe9\n- Salary\n"
    assert copy_without("SOUL.md", data, Phrase("salary"), removes=True)[0] == b"- Caf\xe9\n"


def job(title, *lines):
    keys = "".join(f"{line}\n" for line in (f"id: {title.lower()}", "frequency: daily", *lines))
    return f"### [DAILY] {title}\n```yaml\n{keys}```\n\n"


def test_a_job_goes_only_if_nothing_of_it_would_be_left():
    history = "outcome_history:\n  - timestamp: '2027'\n    result: {}\n    success: true"
    jobs = [
        f"«{job('Salary', 'instruction: Check it.')}»",
        job("News", "instruction: Read.«  # salary»", history.format('«My salary¦"[forgotten]"»')),
        f"«{job('Pay', 'instruction: Check my salary.')}»",
        f"«{job('Broken', 'instruction: [salary')}»",
        job("Tea", "time: 18:00 # as typed", "instruction: Brew."),
    ]
    goals = "### Current Focus\n«- A higher salary\n»- Rest\n"
    check("PROACTIVE.md", f"{START_MARKER}\n{''.join(jobs)}{END_MARKER}\n{goals}")


def test_a_job_that_loses_a_sentence_is_switched_off():
    source = job("Mail", "instruction: |\n  Sort my mail.\n  Never mention my salary.")
    (changed,) = read_proactive(
        left("PROACTIVE.md", f"{START_MARKER}\n{source}{END_MARKER}\n")
    ).jobs
    assert (changed.instruction.strip(), changed.enabled) == ("Sort my mail.", False)


@pytest.mark.parametrize("gone", [[0], [1], [2], [0, 1], [1, 2], [0, 2], [0, 1, 2]])
def test_a_to_do_goes_and_the_list_stays_as_it_was_laid_out(gone):
    todos = [{"id": f"t{n}", "title": "Sälary" if n in gone else "Tea", "x": {}} for n in range(3)]
    after = left("tasks.json", json.dumps({"tasks": todos, "version": 1}, indent=4), "sälary")
    wanted = {"tasks": [each for each in todos if each["title"] == "Tea"], "version": 1}
    assert json.loads(after) == wanted
    assert len(gone) == 3 or after == json.dumps(wanted, indent=4)


def test_a_to_do_loses_only_a_detail_that_holds_the_phrase():
    check("tasks.json", '[{"title": "Bank", "next_action": "«Ask about salary»"}]')


@pytest.mark.parametrize("word", ["user", "memory", "id", "tasks", "name", "sidekin", "version"])
def test_no_template_is_changed_by_forgetting_its_own_words(word):
    for template in templates():
        assert left(template.name, template.read_text(), word) == template.read_text()


def test_a_passage_takes_its_own_line_or_job_and_no_other():
    check("USER.md", "- **Location:** «Leeds»\n- Born in Leeds\n", Quotation("Location: Leeds"))
    jobs = f"«{job('Tea', 'instruction: Brew it.')}»{job('Coffee', 'instruction: Brew it.')}"
    check("PROACTIVE.md", f"{START_MARKER}\n{jobs}{END_MARKER}\n", Quotation("Tea: Brew it."))
