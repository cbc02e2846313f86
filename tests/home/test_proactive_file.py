from dataclasses import replace
from datetime import UTC, datetime, time

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from sidekin.core.errors import SidekinError
from sidekin.home.paths import bundled
from sidekin.home.proactive.editing import (
    job_source,
    with_goal,
    with_job,
    with_job_source,
    with_last_updated,
    with_outcome,
    without_job,
)
from sidekin.home.proactive.job import GOAL_SECTIONS, Job, Outcome, Timing, new_job_id
from sidekin.home.proactive.layout import END_MARKER, MOST_TASKS, START_MARKER
from sidekin.home.proactive.reading import read_proactive

TEMPLATE = (bundled("templates") / "PROACTIVE.md").read_text(encoding="utf-8")
NOW = datetime(2027, 1, 4, 8, 30, tzinfo=UTC)
DONE = Outcome("2027-01-04T09:30:00+01:00", "Watered: all 3", True)
NEW = Job("new", "Something new", "Do it", Timing("daily", time(8)))
PLANTS = """### [WEEKLY] Water the plants <!-- balcony -->
```yaml
# Ünïcode 🌱 comes before the keys
id: plants
frequency: weekly
time: 18:00        # after work
day: 'sunday'
colour: {green: [1, 2]}
conditions:
- {type: user_available}  # not while away
run_count: 2
instruction: |  # keep it short
  Check the forecast.

  Say which pots need water.

# the end
```
"""


def task(keys="", id="other", heading="[DAILY] Other", instruction="instruction: Do it\n"):
    return f"### {heading}\n```yaml\nid: {id}\n{keys}\n{instruction}```\n"


def file_with(*tasks):
    return TEMPLATE.replace(END_MARKER, "".join(f"{each}\n" for each in tasks) + END_MARKER)


def ids(text):
    return [job.id for job in read_proactive(text).jobs]


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1


@pytest.mark.parametrize("text", [TEMPLATE, ""])
def test_a_new_file_has_no_jobs_goals_or_problems(text):
    found = read_proactive(text)
    assert (found.jobs, found.problems) == ((), ())
    assert found.goals == dict.fromkeys(GOAL_SECTIONS, "")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_job_is_read_whatever_the_line_ends(newline):
    found = read_proactive("\ufeff" + file_with(PLANTS).replace("\n", newline))
    timing = Timing("weekly", time(18), 6, conditions=("user_available",))
    instruction = "Check the forecast.\n\nSay which pots need water.\n"
    assert found.jobs == (Job("plants", "Water the plants", instruction, timing, run_count=2),)
    assert found.problems == ()


@pytest.mark.parametrize(
    ("keys", "field", "expected"),
    [
        ("time: 07:00", "time", time(7)),
        ("time: 8am", "time", time(8)),
        ("Time: 8:30 PM", "time", time(20, 30)),
        ("time: 12 a.m.", "time", time(0)),
        ("time:\t“18.45”", "time", time(18, 45)),
        ("time: null", "time", None),
        ("frequency: Weekly\nday: Mon", "day", 0),
        ("frequency: monthly\nday: 3rd", "day", 3),
        ("day: monday", "day", None),
        ("", "frequency", "daily"),
        ("enabled: no", "enabled", False),
        ("enabled: Yes", "enabled", True),
        ("permission tier: '2'", "permission_tier", 2),
        ("cron: */5 * * * *", "cron", "*/5 * * * *"),
        ("conditions: Weekdays only", "conditions", ("weekdays_only",)),
        ("conditions:\n\t- type: weekdays_only", "conditions", ("weekdays_only",)),
        ("attached_skills: [a, b]", "attached_skills", ("a", "b")),
    ],
)
def test_values_are_read_as_people_type_them(keys, field, expected):
    (job,) = read_proactive(file_with(task(keys))).jobs
    assert (vars(job) | vars(job.timing))[field] == expected


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)
)


@pytest.mark.parametrize(
    ("source", "line", "reason"),
    [
        (task("time: 25:00"), "time: 25", "time of day"),
        (task("time: 8"), "time: 8", "time of day"),
        (task("frequency: weekly\nday: 1"), "day: 1", "weekday"),
        (task("conditions: [full_moon]"), "conditions: [full", "“full_moon” is not a condition"),
        (task("cron: 0 9 31 2 *"), "cron: 0", "not a cron"),
        (task("cron: 0 0 9 * * *"), "cron: 0", "five fields"),
        (task("permission_tier: 4"), "permission_tier: 4", "0 to 3"),
        (task("enable: false"), "enable: false", "no enabled"),
        (task("time: 8am\ntime: 9am"), "time: 9am", "twice"),
        (task("note: [never closed"), "note: [", "YAML"),
        (task("note: this: that"), "note: this", "YAML"),
        (task("note: \x07"), "### [DAILY] Other", "control character"),
        (task(ALIAS_BOMB), "a1:", "starts with"),
        (task("deep: " + "[" * 20 + "]" * 20), "deep:", "too deep"),
        (task("deep: " + "[" * 50_000), "deep:", "cannot run"),
        (task("#" * 300_000), "### [DAILY] Other", "characters long"),
        (task(instruction=""), "### [DAILY] Other", "no instruction"),
        (task(instruction="instruction: Read #news\n"), "instruction: Read", "cuts"),
        (task(heading="Other"), "### Other", "no frequency"),
        (task(id="plants"), "### [DAILY] Other", "earlier task"),
        (task().removesuffix("```\n"), "### [DAILY] Other", "never closed"),
        ("### Other\nid: other\ninstruction: Do it\n", "### Other", "code block"),
    ],
    ids=lambda value: repr(value[-40:]),
)
def test_a_broken_task_is_marked_and_stays_while_the_others_run(source, line, reason):
    text = file_with(PLANTS, source, task(id="last", heading="[DAILY] Last"))
    found = read_proactive(text)
    (broken,) = found.broken
    assert ids(text) == ["plants", "last"]
    assert (broken.title, broken.source.strip()) == ("Other", source.strip())
    assert (found.problems, broken.problem.line) == ((broken.problem,), line_of(text, line))
    assert reason in broken.problem.text
    saved = without_job(with_outcome(with_job(text, NEW), "plants", DONE), "last")
    assert source in saved
    assert ids(saved) == ["plants", "new"]


EXAMPLE = f"{START_MARKER}\n{task(instruction='instruction: a --> b' + chr(10))}{END_MARKER}\n"


@pytest.mark.parametrize(
    "example",
    [f"<!--\n{EXAMPLE}-->\n", f"````\n{EXAMPLE}````\n", f"```markdown\n{EXAMPLE}```\n"],
)
def test_examples_in_comments_and_code_blocks_are_not_tasks(example):
    text = example + file_with(example, PLANTS) + example
    assert (ids(text), read_proactive(text).problems) == (["plants"], ())


def test_markup_typed_into_an_instruction_is_only_text():
    inner = EXAMPLE.replace("\n", "\n  ")
    text = file_with(task(id="mine", instruction=f"instruction: |\n  {inner}end\n"), PLANTS)
    assert ids(text) == ["mine", "plants"]
    assert read_proactive(text).job("mine").instruction == f"{EXAMPLE}end\n"


def test_a_comment_left_open_stops_only_the_task_below_it():
    found = read_proactive(file_with("<!-- not this week", task(), PLANTS))
    assert ([job.id for job in found.jobs], [each.id for each in found.broken]) == (
        ["plants"],
        ["other"],
    )


def test_deleting_a_task_does_not_pass_an_open_comment_to_the_next():
    with pytest.raises(SidekinError, match="close the comment"):
        without_job(file_with("<!-- not this week", task(), PLANTS), "other")


def test_missing_markers_are_reported_and_put_back():
    no_end = file_with(PLANTS).replace(END_MARKER, "")
    assert ids(no_end) == ["plants"]
    assert END_MARKER in read_proactive(no_end).problems[0].text
    mended = with_job(no_end, NEW)
    assert (ids(mended), read_proactive(mended).problems) == (["plants", "new"], ())

    neither = no_end.replace(START_MARKER, "")
    assert ids(neither) == []
    assert "outside the markers" in read_proactive(neither).broken[0].problem.text
    assert ids(with_job(neither, NEW)) == ids(with_job("", NEW)) == ["new"]


def test_a_file_past_a_limit_says_so_and_is_not_changed():
    crowded = file_with(*(task(id=f"job_{n}") for n in range(MOST_TASKS + 1)))
    assert len(ids(crowded)) == MOST_TASKS
    for text in (crowded, "<!-- \n" * 100_000, "x" * 9_000_000):
        assert any("over" in problem.text for problem in read_proactive(text).problems)
        with pytest.raises(SidekinError, match="not changed"):
            with_job(text, NEW)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("changes", "old", "new"),
    [
        ({}, "", ""),
        ({"run_count": 9, "outcome_history": (DONE,)}, "", ""),
        ({"time": time(7, 5)}, "time: 18:00  ", 'time: "07:05"  '),
        ({"time": None}, "time: 18:00  ", "time:  "),
        ({"day": 2}, "'sunday'", "wednesday"),
        ({"day": None}, "day: 'sunday'\n", ""),
        ({"title": "Plants"}, "Water the plants", "Plants"),
        ({"enabled": False}, "# the end\n", "# the end\nenabled: false\n"),
        (
            {"instruction": "Check the forecast.\n\nThen rest.\n"},
            "Say which pots need water",
            "Then rest",
        ),
        ({"conditions": ("user_available", "weekdays_only")}, "away\n", "away\n- weekdays_only\n"),
    ],
)
def test_saving_a_job_changes_only_what_differs(changes, old, new, newline):
    text = file_with(PLANTS, task())
    job = read_proactive(text).job("plants")
    in_timing = {key: value for key, value in changes.items() if key in vars(job.timing)}
    in_job = {key: value for key, value in changes.items() if key not in in_timing}
    job = replace(job, timing=replace(job.timing, **in_timing), **in_job)
    expected = file_with(PLANTS.replace(old, new), task())
    assert with_job(text.replace("\n", newline), job) == expected.replace("\n", newline)


def test_a_new_frequency_reaches_the_heading_and_a_stale_day_goes():
    text = with_job(
        file_with(task("day: monday")), Job("other", "Other", "Do it", Timing("monthly"))
    )
    assert "### [MONTHLY] Other" in text
    assert read_proactive(text).job("other").timing == Timing("monthly")


def test_saving_mends_a_bad_value_but_never_overwrites_broken_yaml():
    job = Job("other", "Other", "Do it", Timing("daily", time(8)))
    assert read_proactive(with_job(file_with(task("time: soon")), job)).jobs == (job,)
    with pytest.raises(SidekinError, match="Mend “Other”"):
        with_job(file_with(task("note: [")), job)


@pytest.mark.parametrize(
    "changes",
    [
        {"id": " "},
        {"title": ""},
        {"instruction": " \n"},
        {"instruction": "x" * 20_001},
        {"instruction": "\ud800"},
        {"priority": 0},
        {"action": "shout"},
        {"timing": Timing("weekly", day=7)},
        {"timing": Timing("monthly", day=0)},
        {"timing": Timing(cron="soon")},
        {"timing": Timing(conditions=("full_moon",))},
    ],
)
def test_a_job_that_could_not_run_is_not_saved(changes):
    with pytest.raises(SidekinError):
        with_job(TEMPLATE, replace(NEW, **changes))


AWKWARD = [START_MARKER, END_MARKER, task(), "```", "<!--", "-->", "### ", "\n", "\n", "\r", "\t"]
AWKWARD += ["  ", ": ", " #", "'", '"', "\\", "- ", "no", "\x00", "\x85", "\u2028", "\xa0", "🌱"]
TEXTS = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=8).map("".join)
TIMINGS = st.sampled_from(
    [
        Timing(),
        Timing("hourly", time(0, 15), conditions=("market_hours_only", "user_available")),
        Timing("weekly", time(18), 0, conditions=("user_available", "weekdays_only")),
        Timing("monthly", time(7), 31),
        Timing(cron="*/5 9-17 * * 1#2"),
    ]
)
JOBS = st.builds(
    Job,
    id=st.sampled_from(["plants", "new"]),
    title=st.sampled_from(["Plain", "[DAILY] <!-- a --> ```", "# 日本語"]),
    instruction=TEXTS.filter(str.strip),
    timing=TIMINGS,
    enabled=st.booleans(),
    action=st.sampled_from(["task", "injection"]),
    attached_skills=st.sampled_from([(), ("a",), ("b", "a")]),
    watch=st.sampled_from(["", "https://example.org/a?b=c#d"]),
)


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(JOBS, TEXTS), min_size=1, max_size=3), st.sampled_from(["\n", "\r\n"]))
def test_any_job_and_any_result_come_back_as_they_were_saved(saves, newline):
    other = task().replace("\n", newline)
    text = file_with(PLANTS, task()).replace("\n", newline)
    for job, result in saves:
        text = with_outcome(with_job(text, job), job.id, replace(DONE, result=result))
        found = read_proactive(text)
        saved = found.job(job.id)
        assert replace(saved, run_count=0, outcome_history=()) == job
        assert saved.outcome_history[-1].result == result
        assert (found.problems, ids(text)[:2], text.count(other)) == ((), ["plants", "other"], 1)
        assert set(ids(text)) <= {"plants", "other", "new"}
        plain_yaml = yaml.safe_load(job_source(text, job.id).split("```")[-2].removeprefix("yaml"))
        assert plain_yaml["instruction"] == job.instruction


def test_a_run_changes_only_the_counters_and_the_date():
    text = file_with(PLANTS, task())
    history = (
        f'outcome_history:\n  - timestamp: "{DONE.timestamp}"\n'
        '    result: "Watered: all 3"\n    success: true\n'
    )
    assert with_last_updated(with_outcome(text, "plants", DONE), NOW) == (
        text.replace("run_count: 2", "run_count: 3")
        .replace("# the end\n", f"# the end\n{history}")
        .replace("last_updated: null", "last_updated: 2027-01-04T08:30:00Z")
    )


@pytest.mark.parametrize(
    "history",
    ["outcome_history:\n- result: old\n  cost: 3\n", "outcome_history: [{result: old, cost: 3}]\n"],
)
def test_the_last_five_outcomes_are_kept_as_they_were_written(history):
    text = file_with(task(history))
    for number in range(7):
        text = with_outcome(text, "other", Outcome("now", f"run {number}", number % 2 == 0))
        assert ("cost: 3" in text) == (number < 4)
    job = read_proactive(text).job("other")
    assert job.run_count == 7
    assert job.outcome_history == tuple(Outcome("now", f"run {n}", n % 2 == 0) for n in range(2, 7))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("---\nlast_updated: null  # kept\n---\n", "---\nlast_updated: {}  # kept\n---\n"),
        ("---\r\nversion: 1\r\n---\r\n", "---\r\nversion: 1\r\nlast_updated: {}\r\n---\r\n"),
        ("# Tasks\nlast_updated: x\n", "---\nlast_updated: {}\n---\n\n# Tasks\nlast_updated: x\n"),
    ],
)
def test_the_date_goes_in_the_front_matter(before, after):
    assert with_last_updated(before, NOW) == after.format("2027-01-04T08:30:00Z")


@pytest.mark.parametrize("source", [PLANTS, task("note: [", id="plants")])
def test_a_deleted_task_can_be_put_back_exactly(source):
    text = file_with(task(), source)
    deleted = without_job(text, "plants")
    assert deleted == file_with(task())
    assert with_job_source(deleted, job_source(text, "plants")) == text
    assert with_job_source(text, source) == text


@pytest.mark.parametrize(
    "source", [task(id="plants"), task() + task(id="b"), task() + END_MARKER, ""]
)
def test_a_source_cannot_replace_a_job_or_bring_anything_else(source):
    with pytest.raises(SidekinError):
        with_job_source(file_with(PLANTS), source)


def test_changing_a_job_that_is_gone_says_so():
    with pytest.raises(SidekinError, match="no job with the id plants"):
        with_outcome(TEMPLATE, "plants", DONE)


def test_a_goal_is_replaced_between_its_comment_and_its_rule():
    text = file_with(PLANTS) + "<!-- by the day planner -->\nOld\n\n---\n"
    changed = with_goal(text, "Upcoming Priorities", "- Rest\n- Read")
    assert changed == text.replace("Old", "- Rest\n- Read")
    assert read_proactive(changed).goals["Upcoming Priorities"] == "- Rest\n- Read"


@pytest.mark.parametrize(
    "text",
    ["", f"{START_MARKER}\n{PLANTS}{END_MARKER}", f"### Current Focus\n{START_MARKER}\n{PLANTS}"],
)
def test_a_goal_is_written_whatever_the_layout_and_forges_no_task(text):
    changed = with_goal(text, "Current Focus", f"Rest\n{EXAMPLE}")
    assert ids(changed) == ids(text)
    assert read_proactive(changed).goals["Current Focus"].startswith("Rest\n")


def test_new_ids_come_from_the_title_and_are_not_taken():
    assert new_job_id("Mum's pills!", {"mums_pills", "mums_pills_2"}) == "mums_pills_3"
    assert new_job_id("🌱", ()) == "job"
