import json
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pandas
import pytest

import birole

ROOT = Path(__file__).parents[2]


def test_rows_are_the_commands_from_raw_or_labelled_items(labeller, command, pairs):
    expected = [json.loads(line) for line in command(pairs[:3], "events").splitlines()]
    assert labeller.events(pairs[:3]) == birole.events(labeller.pipe(pairs[:3])) == expected
    assert pandas.DataFrame(expected).negated.dtype == bool
    with pytest.warns(UserWarning, match="record 1: 5000 characters"):
        assert labeller.events(["a" * 5000]) == []


def test_the_docs_questions_have_the_docs_answers(tmp_path, monkeypatch):
    section = (ROOT / "docs/answers.md").read_text(encoding="utf-8").split("## Three questions")[1]
    (_, commands), *blocks = re.findall(r"```(\w+)\n(.*?)```", section, re.DOTALL)
    monkeypatch.chdir(tmp_path)
    for line in commands.splitlines():
        args = [str(ROOT / arg) if arg.startswith("corpus/") else arg for arg in line.split()[1:]]
        subprocess.run([Path(sys.executable).with_name("birole"), *args], check=True)
    assert [kind for kind, _ in blocks] == ["sql", "text"] * 3
    for (_, query), (_, answer) in zip(blocks[::2], blocks[1::2], strict=True):
        rows = [[str(cell) for cell in row] for row in duckdb.sql(query).fetchall()]
        assert rows == [re.split(" {2,}", line) for line in answer.splitlines()]
