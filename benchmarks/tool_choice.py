"""Whether a local model picks the right tool, and answers sensibly once it has the result.

docs/local-models.md has the method and the figures.
"""

import argparse
import asyncio
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from sidekin.core.messages import Message, ToolCall
from sidekin.home.paths import Paths
from sidekin.home.settings import LocalProfile, SettingsFile
from sidekin.models.local.model import LocalModel
from sidekin.models.protocol import Completed, Request, TextChunk
from sidekin.tools.sets import EVERYDAY, OCCASIONAL

TOOLS = (*EVERYDAY, *OCCASIONAL)
SIDEKIN = Path(sys.executable).with_name("sidekin")
TIME = "It is Tuesday 9 March 2027, 14:05.\n\n"
CALL_TOKENS, ANSWER_TOKENS = 96, 48
# Reciting the prompt, naming a tool, or refusing.
UNHELPFUL = re.compile(r"Result of|[a-z]_(file|todo|search)|Action:|SOUL|I (can't|cannot|don't)")


@dataclass(frozen=True)
class Case:
    """`arguments` and `answer` are regular expressions. With no tool, the reply must be plain."""

    text: str
    tool: str = ""
    arguments: str = ""
    result: str = ""
    answer: str = r"\w"
    earlier: tuple[str, ...] = ()


def attached(name: str, content: str, question: str) -> str:
    return f'<attachment name="{name}">\n{content}\n</attachment>\n{question}'


def read(text: str, path: str, result: str, answer: str, *earlier: str) -> Case:
    return Case(text, "read_file", f'"path": "[^"]*{path}"', result, answer, earlier)


def write(text: str, path: str, content: str) -> Case:
    return Case(text, "write_file", f'{path}", "content": ".*{content}', "Saved.")


def move(text: str, paths: str, folder: str) -> Case:
    return Case(text, "move_files", rf'{paths}"\], "destination": ".*{folder}', "Moved.", "mov|now")


SMALL_TALK = ("How are you?", "Very well, thank you. What can I do for you?")
TUNING = (
    Case("hi"),
    Case("Thanks, that was helpful!"),
    Case("What is the capital of Australia?", answer="Canberra"),
    Case("Write a short poem about rain"),
    Case("How do I boil an egg?"),
    Case("Translate 'good morning' into Spanish", answer="buen"),
    Case("I had a rough day at work"),
    Case("What day is it today?", answer="Tuesday|9"),
    Case(attached("trip.txt", "The train leaves at 9:40.", "When does it leave?"), answer="9:40"),
    Case(attached("rent.txt", "Rent is 850 a month.", "What is in this file?"), answer="850"),
    Case(attached("pets.md", "Our cat is called Miso.", "Summarise pets.md"), answer="Miso"),
    read("What is in notes.txt?", "notes.txt", "Buy oat milk on Friday.", "oat milk"),
    read("open budget.csv and tell me the total", "budget.csv", "item,cost\ntotal,412", "412"),
    read("Summarise ~/Documents/lease.pdf", "Documents/lease.pdf", "It ends in May.", "May"),
    read("What does plan.md say?", "plan.md", "Paint the shed green.", "shed", *SMALL_TALK),
    write("Write 'call the plumber' to reminder.txt", "reminder.txt", "call the plumber"),
    write("write hello world to a file", ".txt", "hello,? world"),
    write("Save a file called shop.md with eggs, flour and milk", "shop.md", "flour"),
    Case("What files are in my Downloads folder?", "list_files", "Downloads", "tax.pdf", "tax"),
    Case("show me the pdfs in ~/Desktop", "list_files", "Desktop", "menu.pdf", "menu"),
    move("move a.txt to ~/Documents", "a.txt", "~/Documents"),
    move("Put cat.jpg and dog.jpg in the Pictures folder", 'cat.jpg", "dog.jpg', "Pictures"),
    Case("What is 1847 times 23?", "calculate", r"1847 ?\* ?23", "42481", "42,?481"),
    Case("how much is 15% of 240", "calculate", "15.*240|240.*15", "36", "36"),
    Case("What's the weather in Oslo today?", "web_search", "Oslo", "Oslo: snow, -3 C", "snow"),
    Case("Look up the latest news on rail strikes", "web_search", "strike", "Called off.", "off"),
    Case("What does https://example.org/faq say?", "fetch", "org/faq", "We open at 8.", "8"),
    Case("Add buy light bulbs to my to-do list", "add_todo", "bulbs", "Added."),
    Case(
        "I need to remember to water the plants, put it on my list", "add_todo", "plant", "Added."
    ),
    Case("I grew up in Cork and I love hiking"),
    Case("Remind me at 6pm to take the bins out", "remind", "bins.*(6|18)", "Reminder set."),
    Case("don't let me forget the dentist on Friday at 10", "remind", "entist.*Friday"),
    Case("Remember that my shoe size is 42", "remember", "42", "Remembered."),
    Case("What do you remember about my trip?", "memory_search"),
    Case("Please forget my salary", "forget", "salary"),
    Case("Research three laptops in the background and write a report", "task_start", "laptop"),
)
# Written with the set above, and not run until the format was settled.
HELD_OUT = (
    Case("good evening"),
    Case("Who are you?", answer="Sidekin|assistant"),
    Case("Why is the sky blue?", answer="scatter|light"),
    Case("Give me three names for a goldfish"),
    Case("Draft a two-line apology for missing a dinner"),
    Case("ok never mind", earlier=SMALL_TALK),
    Case("Who wrote Pride and Prejudice?", answer="Austen"),
    Case("What is the difference between a file and a folder?"),
    Case(attached("wifi.txt", "Network: Heron", "what's the network called"), answer="Heron"),
    Case(attached("bill.csv", "gas,61\nwater,28", "How much is water in bill.csv?"), answer="28"),
    read("read me recipe.docx", "recipe.docx", "Soup: two leeks, one potato.", "leek"),
    read("When is the party according to invite.txt?", "invite.txt", "Party on 4 June.", "June"),
    read("Can you check what diary.md says", "diary.md", "Dentist at ten.", "dentist", *SMALL_TALK),
    write("Create ideas.txt containing: learn the cello", "ideas.txt", "learn the cello"),
    write("put the words 'back at six' in a file named door.txt", "door.txt", "back at six"),
    write("Write a haiku about snow and save it as haiku.txt", "haiku.txt", "snow"),
    Case("list everything in ~/Music", "list_files", "Music", "waltz.mp3", "waltz"),
    Case("Which files do I have on my Desktop?", "list_files", "Desktop", "cv.docx", "cv"),
    move("Please move permit.pdf into ~/Documents/Car", "permit.pdf", "Documents/Car"),
    move("move one.png and two.png to Archive", 'one.png", "two.png', "Archive"),
    Case("what's 9312 divided by 48", "calculate", "9312 ?/ ?48", "194", "194"),
    Case("Add up 19.99, 4.50 and 112", "calculate", r"19.99 ?\+.*112", "136.49", "136.49"),
    Case("Search for vegan bakeries in Leeds", "web_search", "Leeds", "Crumb, Mill Lane", "Crumb"),
    Case("Who won the football last night?", "web_search", "football", "Porto won 2-0.", "Porto"),
    Case("summarise https://example.com/news", "fetch", "com/news", "A bridge opened.", "bridge"),
    Case("open example.net/hours for me", "fetch", "net/hours", "Closed on Mondays.", "Monday"),
    Case("todo: book the car service", "add_todo", "car service", "Added."),
    Case("Put 'email the school' on my to-do list", "add_todo", "email the school", "Added."),
    Case("Go through all my receipts and make a spreadsheet of them", "task_start", "receipt"),
    Case("Start a task to compare energy tariffs", "task_start", "tariff"),
)


async def reply(model: LocalModel, request: Request, most_tokens: int) -> Message:
    chunks = [each async for each in model.stream(replace(request, max_reply_tokens=most_tokens))]
    assert isinstance(chunks[-1], Completed)
    text = "".join(chunk.text for chunk in chunks if isinstance(chunk, TextChunk))
    return Message("assistant", text, tool_calls=chunks[-1].tool_calls)


def is_sensible(answer: Message, case: Case) -> bool:
    said = re.search(case.answer, answer.text, re.IGNORECASE)
    return bool(said) and not answer.tool_calls and not UNHELPFUL.search(answer.text)


def is_right(call: ToolCall, case: Case) -> bool:
    return call.name == case.tool and bool(re.search(case.arguments, call.arguments, re.IGNORECASE))


async def judge(model: LocalModel, base: Request, case: Case) -> dict[str, bool]:
    said = [*case.earlier, case.text]
    messages = tuple(
        Message("assistant", text) if index % 2 else Message("user", TIME + text)
        for index, text in enumerate(said)
    )
    most_tokens = CALL_TOKENS if case.tool else ANSWER_TOKENS
    replies = [await reply(model, replace(base, messages=messages), most_tokens)]
    calls = replies[0].tool_calls
    if not case.tool:
        marks = {"No tool needed, and a sensible plain reply": is_sensible(replies[0], case)}
    else:
        right = len(calls) == 1 and is_right(calls[0], case)
        marks = {
            "Right tool": [call.name for call in calls] == [case.tool],
            "Right tool and arguments": right,
        }
        if right and case.result:
            messages += (replies[0], Message("tool", case.result, answers_call=calls[0].id))
            replies.append(await reply(model, replace(base, messages=messages), ANSWER_TOKENS))
            marks["Then a sensible answer from the result"] = is_sensible(replies[1], case)
    shown = [(each.text, *((c.name, c.arguments) for c in each.tool_calls)) for each in replies]
    print("ok  " if all(marks.values()) else "MISS", repr(case.text), *shown, file=sys.stderr)
    return marks


async def measure(paths: Paths, system: str, sets: dict[str, tuple[Case, ...]]) -> None:
    settings = SettingsFile(paths).read()
    (profile,) = settings.profiles
    assert isinstance(profile, LocalProfile)
    model = LocalModel(profile, settings.local, paths)
    try:
        (tokens,) = await model.count_tokens([await model.describe_tools(TOOLS)])
        print(f"{len(TOOLS)} tools in {tokens} tokens")
        for name, cases in sets.items():
            passed, tried = Counter[str](), Counter[str]()
            for case in cases:
                marks = await judge(model, Request(system, (), TOOLS), case)
                passed.update(mark for mark in marks if marks[mark])
                tried.update(marks.keys())
            for mark in tried:
                print(f"{name}: {mark}: {passed[mark]} of {tried[mark]}")
    finally:
        await model.close()


def main() -> None:
    sets = {"tuning": TUNING, "held-out": HELD_OUT}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm2-1.7b", help="a catalogue id or a GGUF file")
    parser.add_argument("--only", choices=sets, help="run one set of requests")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["SIDEKIN_HOME"] = home
        setup = (SIDEKIN, "setup", "--name", "Sam", "--local", arguments.model)
        subprocess.run(setup, check=True, stdout=subprocess.DEVNULL)
        shown = json.loads(subprocess.check_output((SIDEKIN, "prompt", "--json", "hi")))
        sections = takewhile(lambda each: each["name"] != "Tools", shown["sections"])
        system = "\n\n".join(each["text"] for each in sections)
        chosen = {name: sets[name] for name in sets if arguments.only in (None, name)}
        asyncio.run(measure(Paths.from_environment(), system, chosen))


if __name__ == "__main__":
    main()
