"""The server's pairs a second with 16 clients beside the command's, and how long one short pair takes.

Usage: bench/server.py PAIRS.txt [FLAG...]

The file has `source ||| target` lines. The flags go to both `birole label` and `birole serve`.
"""

import json
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

BIROLE = str(Path(__file__).parents[1] / "target/release/birole")
CLIENTS = 16
SHORT = ["法院驳回了上诉。", "The court rejected the appeal."]


def command_seconds(lines: list[str], flags: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run([BIROLE, "label", "-", *flags], input="".join(lines).encode(), stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def client(port: int, pairs: list[list[str]]) -> list[float]:
    """Sends each pair when the last is answered, and gives the seconds that each took."""
    connection, seconds = HTTPConnection("127.0.0.1", port), []
    for source, target in pairs:
        started = time.perf_counter()
        connection.request("POST", "/label", json.dumps({"source": source, "target": target}).encode())
        response = connection.getresponse()
        if response.status != 200 or not response.read():
            sys.exit(f"the server answered {response.status}")
        seconds.append(time.perf_counter() - started)
    return seconds


def main(path: Path, flags: list[str]) -> None:
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
    pairs = [line.rstrip("\n").split(" ||| ") for line in lines]
    # The command's start is taken off, as the server's is.
    start = min(command_seconds(lines[:1], flags) for _ in range(2))
    command = len(lines) / (command_seconds(lines, flags) - start)
    with subprocess.Popen([BIROLE, "serve", "--port", "0", *flags], stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(server.stderr.readline().rsplit(":", 1)[1].strip("/\n")) if server.stderr else 0
            short = sorted(client(port, [SHORT] * 100))
            started = time.perf_counter()
            with ThreadPoolExecutor(CLIENTS) as pool:
                list(pool.map(client, [port] * CLIENTS, [pairs[nth::CLIENTS] for nth in range(CLIENTS)]))
            served = len(pairs) / (time.perf_counter() - started)
        finally:
            server.terminate()
    print(f"Pairs a second: the command {command:.1f}, {CLIENTS} clients {served:.1f}, {100 * served / command:.0f}%")
    print(f"One short pair: median {1000 * statistics.median(short):.1f} ms, slowest of 100 {1000 * short[-1]:.1f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
