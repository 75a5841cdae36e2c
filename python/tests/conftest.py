import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import birole


@pytest.fixture(scope="session")
def labeller():
    return birole.Labeller()


@pytest.fixture(scope="session")
def pairs():
    return [(f"法院驳回了{n}起上诉。", f"The court rejected {n} appeals.") for n in range(2, 42)]


@pytest.fixture(scope="session")
def command():
    """Runs the command that the package installed, on pairs."""

    def run(pairs, *args):
        lines = "".join(json.dumps({"source": source, "target": target}) + "\n" for source, target in pairs)
        call = [Path(sys.executable).with_name("birole"), *args, "-", "--from", "jsonl"]
        return subprocess.run(call, input=lines, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout

    return run


@pytest.fixture(scope="session")
def program():
    """Finds a program that pip cannot install. Without it a test is skipped, but in CI fails."""

    def find(*names):
        path = next(filter(None, map(shutil.which, names)), None)
        return path or (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")

    return find


@pytest.fixture(scope="module")
def browser(program):
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def serve():
    """Starts `birole serve` on a free port of loopback, and gives its process with a `url`."""
    servers = []

    def serve(*args):
        call = [Path(sys.executable).with_name("birole"), "serve", "--port", "0", "--model", "small", *args]
        servers.append(server := subprocess.Popen(call, stderr=subprocess.PIPE, encoding="utf-8"))
        server.url = next(line for line in server.stderr if line.startswith("Listening on ")).split()[-1]
        return server

    yield serve
    for server in servers:
        server.kill()
        server.communicate()
