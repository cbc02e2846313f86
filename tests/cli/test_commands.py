"""The real program, from the command line."""

import io
import json
import os
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr, redirect_stdout

import psutil
import pytest

from sidekin.cli.main import run_command
from sidekin.home.logs import read_entries
from tests.support.desktop import SIDEKIN
from tests.support.provider_server import MODEL
from tests.support.waiting import until


@pytest.fixture(autouse=True)
def environment(paths, monkeypatch):
    monkeypatch.setenv("SIDEKIN_HOME", str(paths.home))
    monkeypatch.setenv("SIDEKIN_MODELS", str(paths.models))
    monkeypatch.delenv("QT_QPA_PLATFORM")


def run(*words, stdin="", status=0):
    done = subprocess.run((SIDEKIN, *map(str, words)), input=stdin, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def run_here(*words, status=0):
    """In this process, which spares a start of the program."""
    with (
        redirect_stdout(io.StringIO()) as out,
        redirect_stderr(io.StringIO()) as err,
        ThreadPoolExecutor() as elsewhere,  # This thread's event loop is pytest's to manage.
    ):
        ended = elsewhere.submit(run_command, [*map(str, words)]).result()
    assert ended == status, err.getvalue()
    return subprocess.CompletedProcess(words, ended, out.getvalue(), err.getvalue())


def set_up(server, *more, model=MODEL, run=run_here, **options):
    address = ("--provider", "openai-compatible", "--base-url", server.base_url, "--model", model)
    return run("setup", "--name", "Ada", "--timezone", "UTC", *address, *more, **options)


def test_ask_continues_attaches_and_prints_events(server, tmp_path):
    set_up(server)
    server.reply("thinking</think>Plain \x1b[2Janswer")
    assert run("ask", "hi").stdout == "Plain [2Janswer\n"
    (tmp_path / "list.txt").write_text("milk")
    server.reply(calls=[("look", {"at": 1})])
    server.reply("Two words", usage=(9, 2, 0))
    output = run(
        "ask", "--continue", "--json", "--attach", tmp_path / "list.txt", "-", stdin="more"
    )
    lines = [json.loads(line) for line in output.stdout.splitlines()]
    assert "".join(line["text"] for line in lines if line["type"] == "text_delta") == "Two words"
    assert [(e["tool"], e["arguments"]) for e in lines if e["type"] == "tool_started"] == [
        ("look", {"at": 1})
    ]
    assert lines[-1]["type"] == "run_finished"
    assert lines[-1]["usage"]["output_tokens"] >= 2
    assert server.requests[1].body["messages"][3]["content"].endswith("milk\n</attachment>\nmore")
    assert "milk" in run("prompt", "--last").stdout


def test_a_failed_turn_goes_to_standard_error(server):
    set_up(server)
    server.fail(404, "no such model")
    done = run("ask", "hi", status=1)
    assert (done.stdout, MODEL in done.stderr) == ("", True)


def test_with_no_terminal_a_chat_is_not_moved_online(server):
    set_up(server)
    server.reply("ok")
    run("ask", "private")
    set_up(server, model="big-cloud")
    done = run("ask", "--continue", "--profile", "big-cloud", "more", stdin="yes\n", status=1)
    assert "nothing was sent" in done.stderr
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("ask hi", "No model"),
        ("setup --name A", "--local or --provider"),
        ("setup --name A --local nothing", "smollm2-135m"),
        ("setup --name A --timezone Europe/Lisbn --local smollm2-135m", "Europe/Lisbon"),
        ("setup --name A --provider openai --model m", "needs a key"),
        ("ask --attach /nowhere hi", "not a file"),
        ("", "no display"),
    ],
)
def test_mistakes_are_named_and_write_nothing(paths, words, cause):
    assert cause in run(*words.split(), status=1).stderr
    assert not paths.settings.exists()


def test_with_no_keyring_a_key_is_not_saved_anywhere(server, paths):
    done = set_up(server, "--key-stdin", run=run, stdin="sk-marker", status=1)
    assert "keyring" in done.stderr
    assert not paths.settings.exists()


def test_doctor_reports_each_part_and_file_problems(server, files):
    server.otherwise = "OK"
    set_up(server)
    files.path("USER.md").write_text("Timezone: Mars/Base")
    checks = {c["name"]: c for c in json.loads(run("doctor", "--json", status=1).stdout)["checks"]}
    assert set(checks) == {"model", "cpu", "keyring", "tray", "sandbox", "files"}
    assert [checks[name]["status"] for name in ("model", "keyring", "tray")] == [
        "ok",
        "warning",
        "warning",
    ]
    assert "Mars/Base" in checks["files"]["detail"]
    run_here("reset")
    run("doctor")


def test_a_local_model_needs_no_network_and_no_qt(paths, small_model):
    """Run with a hook that fails on any connection or look-up, and on importing Qt."""
    guarded = (
        "import sys\n"
        "def hook(event, details):\n"
        "    assert event not in ('socket.connect', 'socket.getaddrinfo'), details\n"
        "    assert not (event == 'import' and details[0].startswith('PySide6'))\n"
        "sys.addaudithook(hook)\n"
        "from sidekin.__main__ import main\n"
        "sys.exit(main())"
    )
    environment = os.environ | {"SIDEKIN_MODELS": str(small_model.parent)}
    for words in ("setup --name Ada --local smollm2-135m", "prompt hi"):
        command = (sys.executable, "-c", guarded, *words.split())
        output = subprocess.check_output(command, env=environment, text=True)
    assert "hi<|im_end|>\n<|im_start|>assistant" in output
    assert list(paths.cache.glob("*prefix*.state"))


def test_the_worker_dies_with_its_parent(small_model):
    run("setup", "--name", "Ada", "--local", small_model)
    command = (SIDEKIN, "ask", "--json", "word " * 3000)
    with subprocess.Popen(command, stdout=subprocess.PIPE) as ask:
        next(line for line in ask.stdout if b"Reading" in line)
        (worker,) = psutil.Process(ask.pid).children()
        ask.kill()

    def has_gone():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(has_gone, "the worker to end", seconds=5)


async def test_chats_and_logs_survive_kills_at_any_moment(server, start, files):
    server.otherwise = "A reply " * 20
    set_up(server)
    dice, announced = random.Random(3), []
    for number in range(8):
        command = (SIDEKIN, "ask", "--continue", "--json", f"turn {number}")
        with subprocess.Popen(command, stdout=subprocess.PIPE) as ask:
            moment = dice.choice([b"message_added", b"text_delta", b"run_finished"])
            next(line for line in ask.stdout if moment in line)
            time.sleep(dice.random() / 200)
            ask.kill()
        announced.append(f"turn {number}")
    user = await start()
    (conversation,) = await user.assistant.conversations.search()
    user.id = conversation.id
    messages = await user.messages()
    assert [each.text for each in messages if each.role == "user"] == announced
    complete = [each.text.strip() for each in messages if each.state == "complete"]
    for log in ("CONVERSATION_HISTORY.md", "EVENT.md"):
        assert [entry.text for entry in read_entries(files.read(log).text)] == complete


async def test_a_kill_in_mid_reply_keeps_its_start(server, start):
    set_up(server)
    server.reply("So far so good", hold=True)
    with subprocess.Popen((SIDEKIN, "ask", "--json", "hi"), stdout=subprocess.PIPE) as ask:
        next(line for line in ask.stdout if b"good" in line)
        ask.kill()
    user = await start()
    user.id = (await user.assistant.conversations.search())[0].id
    reply = (await user.messages())[-1]
    assert (reply.state, reply.text[:2]) == ("interrupted", "So")
