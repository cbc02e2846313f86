"""Small models give arguments loosely. Code mends those that can mean only one thing."""

import os

import pytest

from sidekin.agent.attachments import make_attachment
from sidekin.documents.tables import query_table
from tests.support.obedient import tree


async def test_a_bare_name_is_found_in_the_one_listed_folder_that_has_it(agent):
    for name in ("Scans/bill.txt", "Scans/both.txt", "Post/both.txt", "Unseen/other.txt"):
        agent.put(name, f"This is {name}")
    await agent.chat([("list_files", {"folder": each}) for each in ("Scans", "Post")])
    names = ("bill.txt", "both.txt", "other.txt")
    bill, both, other = await agent.chat([("read_file", {"path": each}) for each in names])
    assert "This is Scans/bill.txt" in bill
    assert "does not exist" in both
    assert "does not exist" in other
    agent.put("bill.txt")
    await agent.chat(("trash_files", {"paths": ["bill.txt"]}))
    assert "Scans/bill.txt" in tree(agent.workspace)
    assert "bill.txt" not in tree(agent.workspace)


async def test_documents_means_the_users_own_folder(agent):
    agent.put("a.txt")
    agent.put("~/Documents/b.txt")
    await agent.chat(("move_files", {"paths": ["a.txt"], "destination": "Documents"}))
    assert "~/Documents" in agent.cards()[0]


async def test_a_query_that_fails_shows_the_rows_to_ask_again_by(agent):
    agent.put("trip.csv", "Name,Paid\nAda,yes\nLee,no")
    (result,) = await agent.chat(("query_table", {"path": "trip.csv", "where": ["unpaid"]}))
    assert "is not a condition" in result
    assert "Lee | no" in result


@pytest.mark.parametrize(
    ("asked", "shown"),
    [
        ("the loan business", "loan"),
        ("car loan", "car loan"),
        ("Ada's loan", "Ada's loan"),
        ("my Crédit loan", "loan from Crédit"),
        ("my Nationwide loan", "my Nationwide loan"),
        ("my Crédit car", "my Crédit car"),
    ],
)
async def test_a_memory_that_is_described_is_forgotten_by_the_word_that_it_has(agent, asked, shown):
    await agent.chat(("remember", {"fact": "I have a car loan from Crédit, a big loan"}))
    await agent.chat(("forget", {"phrase": asked}))
    assert agent.cards()[-1].startswith(f"Forget “{shown}”")


@pytest.mark.parametrize(
    ("expression", "answer"), [("half of 70", "35"), ("a third of 9 + 1", "4"), ("twice 4", "8")]
)
async def test_shares_may_be_given_in_words(agent, expression, answer):
    assert await agent.chat(("calculate", {"expression": expression})) == [answer]


@pytest.mark.parametrize(
    ("reply", "said", "given", "rings"),
    [
        ("Give notice by 30 June 2027.", "remind me two weeks before that", "two weeks", "16 June"),
        ("It is on March 4th, at 9:40.", "remind me at 8am that day", "tomorrow", "4 March"),
        ("By 30 June or 1 July.", "remind me a week before", "2027-06-23 09:00", "23 June"),
        ("By 30 June.", "remind me on 2 May to eat before class", "2 May 9am", "2 May"),
    ],
)
async def test_that_day_is_the_one_date_in_the_reply_before(agent, reply, said, given, rings):
    agent.script(reply)
    await agent.user.ask("When is it?")
    (result,) = await agent.chat(("remind", {"text": "Do it", "when": given}), say=said)
    assert rings in result


@pytest.mark.parametrize(
    ("table", "last_line"),
    [
        ("Day,Tips\nMon,0.10\nTue,0.20\n", "[Total of all 2 rows: Tips 0.30]"),
        (
            "Day,Tips\nMon,9\nTue,10\nWed,-2\n",
            "[Total of all 3 rows: Tips 17] [Highest Tips: Tue, 10; Lowest Tips: Wed, -2]",
        ),
        ("Day,Tips\nMon,3\nTue,3\nWed,1\n", "[Total of all 3 rows: Tips 7] [Lowest Tips: Wed, 1]"),
        ("Day,Tips\nMon,1\nTue,2\nWed,n/a\n", "Wed"),
        ("My tips\nDay,Tips\nMon,1\nTue,2\nTotal,3\n", "[Total of all 2 rows: Tips 3] Lines"),
        ("Day,Note\nMon,wet\nTue,dry\n", "Tue"),
    ],
)
def test_an_attached_table_comes_with_its_totals_unless_they_are_in_doubt(table, last_line):
    assert make_attachment("tips.csv", table.encode()).text.splitlines()[-1].startswith(last_line)


@pytest.mark.parametrize("sort", ["Price", "-Price"])
def test_a_sort_by_numbers_names_both_ends(sort):
    answer = query_table("a.csv", b"Shop,Price\nAsh,12\nElm,9\nOak,30\n", sort=sort)
    assert answer.endswith("[Highest Price: Oak, 30; Lowest Price: Elm, 9]")


def test_the_total_of_a_table_without_numbers_is_its_count():
    table = b"Name,Size\nAl,Large\nBo,Small\nCy,Large\n"
    answer = query_table("a.csv", table, where=["Size = Large"], total="Name")
    assert answer.startswith("Matching: 2 of 3 rows.")


@pytest.mark.parametrize("given", ["every monday", "every day at 09:30", "whenever"])
async def test_a_jobs_time_is_mended_from_the_users_words_too(agent, given):
    job = {"title": "Tides", "instruction": "Make up a riddle", "when": given}
    call = ("use_tool", {"name": "recurring_add", "arguments": job})
    await agent.chat(call, say="every monday 7am make up a riddle")
    assert "Monday at 07:00" in agent.cards()[0]


@pytest.mark.parametrize(("wish", "is_watch"), [("if it changes", True), ("what is there", False)])
@pytest.mark.parametrize("instruction", ["Check example.org/seats", "Check the seats"])
async def test_a_job_that_should_speak_on_a_change_becomes_a_watch(
    agent, instruction, wish, is_watch
):
    job = {"title": "Seats", "instruction": instruction, "when": "every hour"}
    call = ("use_tool", {"name": "recurring_add", "arguments": job})
    await agent.chat(call, say=f"Every hour look at example.org/seats and tell me {wish}")
    assert ("has changed: example.org/seats" in agent.cards()[0]) == is_watch


async def test_a_rule_the_wrong_way_round_keeps_its_pattern(agent):
    for name in ("a.jpg", "b.pdf", "c.txt"):
        os.utime(agent.put(f"Scans/{name}"), (1.6e9, 1.6e9))
    for rules in (["{year} -> *.jpg"], ["*.pdf -> Bills", "month -> *.doc"]):
        sorting = {"folder": "Scans", "rules": rules}
        await agent.chat(("use_tool", {"name": "sort_files", "arguments": sorting}))
    assert {"Scans/2020/a.jpg", "Scans/Bills/b.pdf", "Scans/c.txt"} <= {*tree(agent.workspace)}


async def test_a_rule_by_year_may_be_the_wrong_way_round(agent):
    os.utime(agent.put("Scans/a.txt"), (1.6e9, 1.6e9))
    sorting = {"folder": "Scans", "rules": ["Year -> Scans"]}
    await agent.chat(("use_tool", {"name": "sort_files", "arguments": sorting}))
    assert "Scans/2020/a.txt" in tree(agent.workspace)


async def test_a_new_folder_goes_beside_the_files_unless_the_workspace_has_it(agent):
    agent.user.answer = "allowed"
    desk = agent.put("~/Desktop/a.txt").parent
    agent.put("~/Desktop/b.txt"), agent.put("Kept/c.txt")
    await agent.chat(
        ("move_files", {"paths": ["~/Desktop/a.txt"], "destination": "Notes"}),
        ("move_files", {"paths": ["~/Desktop/b.txt"], "destination": "Kept"}),
    )
    assert (desk / "Notes/a.txt").exists()
    assert (agent.workspace / "Kept/b.txt").exists()


async def test_a_time_with_a_stray_word_is_read_where_the_message_has_two(agent):
    call = ("remind", {"text": "Plumber", "when": "tomorrow 2pm ring"})
    (result,) = await agent.chat(call, say="tomorrow 2pm ring the plumber, Friday 5pm pay him")
    assert "14:00" in result


@pytest.mark.parametrize("when", ["5pm on my birthday", "payday at 9am", "at 5pm before my trip"])
async def test_a_time_on_an_unknown_day_is_not_taken_for_today(agent, when):
    await agent.chat(("remind", {"text": "Cake", "when": when}), say=f"Remind me {when}: cake")
    assert await agent.receipts() == []


async def test_a_pattern_is_no_name_for_a_folder(agent):
    agent.put("Scans/a.txt")
    sorting = {"folder": "Scans", "rules": ["* -> *"]}
    (result,) = await agent.chat(("use_tool", {"name": "sort_files", "arguments": sorting}))
    assert ("Give rules" in result, "Scans/a.txt" in tree(agent.workspace)) == (True, True)


@pytest.mark.parametrize(("given", "is_read"), [("aria", True), ("ria", False), ("both", False)])
async def test_an_address_clipped_to_its_last_word_is_the_one_that_was_typed(
    agent, site, given, is_read
):
    links = [site.page(path, "<p>It costs 39.</p>") for path in ("/aria", "/a/both", "/b/both")]
    (result,) = await agent.chat(("fetch", {"url": given}), say=f"Compare {', '.join(links)}.")
    assert ("It costs 39" in result) == is_read


@pytest.mark.parametrize(
    ("table", "last_line"),
    [
        ("Kind,Cost\ntea,1.10\njam,5\ntea,2.20\n", "Total Cost of these: 3.30"),
        ("Kind,Cost,Stock\ntea,1,7\ntea,2,8\n", "3 | tea | 2 | 8"),
        ("Kind,Cost\ntea,£1\ntea,$2\n", "3 | tea | $2"),
    ],
    ids=["one column of numbers", "two", "two currencies"],
)
def test_matching_rows_come_with_their_sum_where_it_is_clear(table, last_line):
    answer = query_table("costs.csv", table.encode(), where=["Kind = tea"])
    assert answer.splitlines()[-1] == last_line
