"""Enter to first token, beside llama-server, with the same file and the same prompt.

docs/performance.md has the method and the figures.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import chat_window
import llama_server
import memory_scale
import offline
from PySide6.QtWidgets import QApplication

from sidekin import get_prompt
from sidekin.home.logs import CONVERSATION_HISTORY
from sidekin.home.memories import MEMORY_FILE
from sidekin.home.paths import Paths
from sidekin.home.settings import LocalProfile, SettingsFile
from sidekin.ui.theme import Theme

# Twenty-five words each. A closing mark lets Sidekin read further ahead, so only two have one.
MESSAGES = (
    "my sister is coming over on Saturday with her two small children and I need a few ideas for "
    "lunch that everyone will actually eat",
    "Could you explain why bread rises in the oven, and what I should change if my loaves keep "
    "coming out flat and rather dense inside?",
    "write a polite note to my landlord saying that the kitchen tap has been dripping for three "
    "weeks and asking when someone can fix it",
    "I have a job interview next week at a small furniture company. List the questions they are "
    "likely to ask and how to answer them.",
    "what is a sensible way to start running again after two years off when my knees are stiff "
    "and I only have half an hour",
)
# Beside the generated memories, two that the messages above should bring to mind.
FACTS = ("My sister's children will not eat anything spicy", "I had surgery on my left knee")
REPLY_TOKENS = 48
SIDEKIN = Path(sys.executable).with_name("sidekin")

Results = dict[str, list[tuple[float, float]]]


def speed(times: list[float]) -> float:
    return (len(times) - 2) / (times[-1] - times[1])


def server_times(server: llama_server.Server, prompt: str, tokens: int) -> list[float]:
    sent = time.perf_counter()
    return [each - sent for each in server.token_times(prompt, tokens)]


def warm_times(server: llama_server.Server, prompt: str, message: str, tokens: int) -> list[float]:
    """The server's cache is given all that comes before the message, even the time of day."""
    server.token_times(prompt[: prompt.rindex(message)], 1)
    time.sleep(1)
    times = server_times(server, prompt, tokens)
    most = 45 + len(prompt[prompt.rindex(message) + len(message) :]) // 2 * has_recalled(prompt)
    assert server.tokens_read < most, f"The server's cache was not warm: {server.tokens_read}"
    return times


def has_recalled(prompt: str) -> bool:
    return get_prompt("RECALL_PROMPT").partition("{")[0].strip() in prompt


def row(name: str, prompt: str) -> str:
    """Turns that recall something have more to read, and are reported apart."""
    return f"{name}{', with recall' * has_recalled(prompt)} (s)"


def fill_memory(paths: Paths) -> None:
    """With the 100,000 entries of memory_scale.py, which has to have run."""
    source = Paths(memory_scale.HOMES / "memory-100000", paths.models)
    for name in (MEMORY_FILE, CONVERSATION_HISTORY):
        shutil.copy(source.agent_files / name, paths.agent_files)
    shutil.copytree(source.cache, paths.cache, dirs_exist_ok=True)
    for words in (*(("add", fact) for fact in FACTS), ("search", "knee")):
        subprocess.run((SIDEKIN, "memory", *words), check=True, stdout=subprocess.DEVNULL)


def measure_warm(paths: Paths, program: Path, model: Path, results: Results) -> None:
    with chat_window.opened(paths) as window, llama_server.running(program, model) as server:
        window.wait_for_the_prompt()
        for message in MESSAGES:
            window.new_chat()
            window.type(message)
            if not (ours := window.enter(REPLY_TOKENS)):
                continue
            theirs = warm_times(server, prompt := window.prompt_sent(), message, len(ours))
            results[row("Typed, warm", prompt)].append((ours[0], theirs[0]))
            print(f"{row('Typed', prompt)}: {ours[0]:.3f}/{theirs[0]:.3f}", file=sys.stderr)
            if len(ours) > 10:
                results["Generating (tokens/s)"].append((speed(ours), speed(theirs)))
    # Both start afresh, or the server would answer from its memory of the same prompts.
    with chat_window.opened(paths) as window, llama_server.running(program, model) as server:
        window.wait_for_the_prompt()
        for message in MESSAGES:
            window.new_chat()
            window.paste(message)
            if not (ours := window.enter(1)):
                continue
            theirs = warm_times(server, prompt := window.prompt_sent(), message, 1)
            results[row("Pasted, warm", prompt)].append((ours[0], theirs[0]))


def measure_restart(paths: Paths, program: Path, model: Path, results: Results) -> None:
    """Both load the model while the message is typed, so that is not counted for either."""
    for message in MESSAGES:
        with chat_window.opened(paths) as window:
            window.type(message)
            ours, prompt = window.enter(1), window.prompt_sent()
        if not ours:
            continue
        with llama_server.running(program, model) as server:
            theirs = server_times(server, prompt, 1)
        results[row("Typed, from a restart", prompt)].append((ours[0], theirs[0]))


def measure_launch(program: Path, model: Path, results: Results) -> None:
    """No typing to hide behind: from starting the process to the first token."""
    for message in MESSAGES:
        start = time.perf_counter()
        with subprocess.Popen((SIDEKIN, "ask", "--json", message), stdout=subprocess.PIPE) as ask:
            began = (b'"text_delta"', b'"tool_calls": [{')
            first = next(line for line in ask.stdout or () if any(each in line for each in began))
            ours = time.perf_counter() - start
            ask.send_signal(2)
            ask.communicate()
        if began[0] not in first:
            continue
        sent = json.loads(subprocess.check_output((SIDEKIN, "prompt", "--last", "--json")))
        start = time.perf_counter()
        with llama_server.running(program, model) as server:
            theirs = server.token_times(sent["exact_request"], 1)[0] - start
        results["`sidekin ask`, from launch (s)"].append((ours, theirs))


def report(results: Results) -> None:
    print("| | Sidekin | llama-server | Ratio of medians | Worst message |\n|---|--:|--:|--:|--:|")
    for name, pairs in results.items():
        ours, theirs = (median(each) for each in zip(*pairs, strict=True))
        power = 1 if "tokens/s" in name else -1
        ratio = (ours / theirs) ** power
        worst = min((a / b) ** power for a, b in pairs)
        print(f"| {name} | {ours:.3f} | {theirs:.3f} | {ratio:.2f}x | {worst:.2f}x |")
    for name, pairs in results.items():
        print(
            name,
            f"({len(pairs)} of {len(MESSAGES)})",
            " ".join(f"{a:.3f}/{b:.3f}" for a, b in pairs),
            file=sys.stderr,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm2-1.7b", help="a catalogue id or a GGUF file")
    parser.add_argument("--server", type=Path, help="a llama-server that is already built")
    parser.add_argument("--warm-only", action="store_true", help="skip the restarts")
    parser.add_argument("--full-memory", action="store_true", help="after memory_scale.py")
    arguments = parser.parse_args()
    assert all(len(message.split()) == 25 for message in MESSAGES)
    program = arguments.server or llama_server.build()
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"SIDEKIN_HOME": home, **chat_window.OFF_SCREEN}
        setup = (SIDEKIN, "setup", "--name", "Sam", "--local", arguments.model)
        subprocess.run(setup, check=True, stdout=subprocess.DEVNULL)
        paths = Paths.from_environment()
        offline.ask_before_the_web(paths)
        if arguments.full_memory:
            fill_memory(paths)
        (profile,) = SettingsFile(paths).read().profiles
        assert isinstance(profile, LocalProfile)
        Theme(QApplication([]))
        results: Results = defaultdict(list)
        measure_warm(paths, program, Path(profile.path), results)
        if not arguments.warm_only:
            measure_restart(paths, program, Path(profile.path), results)
            measure_launch(program, Path(profile.path), results)
    report(results)


if __name__ == "__main__":
    main()
