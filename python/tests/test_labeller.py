import itertools
import json
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading

import pandas
import pytest

import birole

ZH, EN = "法院驳回了上诉。", "The court rejected the appeal."


def roles(side):
    return [(it.role, it.text) for frame in side.frames for it in frame.arguments]


def test_a_pair_has_linked_frames(labeller):
    record = labeller.label(ZH, EN)
    assert roles(record.source) == [("ARG0", "法院"), ("ARG1", "上诉")]
    assert roles(record.target) == [("ARG0", "The court"), ("ARG1", "the appeal")]
    assert [(link.source, link.target) for link in record.pairs[0].links] == [(0, 0), (1, 1)]
    assert birole.Record.from_dict(record.to_dict()) == record


def test_one_language_alone_has_pythons_offsets(labeller):
    text = "😀 𠮷田 bought a café."
    record = labeller.label(text)
    assert (record.target, record.pairs) == (None, [])
    assert text[slice(*record.source.frames[0].arguments[-1].chars)] == "a café"


@pytest.mark.parametrize("job", ["label", "check"])
def test_a_pipe_gives_the_commands_records(labeller, pairs, command, job):
    expected = [json.loads(line) for line in command(pairs, job).splitlines()]
    assert [record.to_dict() for record in labeller.pipe(pairs, job)] == expected


def test_a_pipe_is_lazy_and_a_bad_item_keeps_its_place(labeller):
    items = itertools.chain([float("nan"), (ZH, EN, EN), "\ud800", {"id": "x", "source": 3}], itertools.repeat(EN))
    records = list(itertools.islice(labeller.pipe(items), 5))
    assert [(it.id, it.error is None) for it in records] == [
        ("1", False),
        ("2", False),
        ("3", False),
        ("x", False),
        ("5", True),
    ]


def test_keywords_are_the_commands_flags_and_survive_pickling():
    labeller = pickle.loads(pickle.dumps(birole.Labeller(tokenized=True, langs=["en"], min_score=1.0, threads=1)))
    record = labeller.label("The court rejected the appeal.")
    assert [token.text for token in record.source.tokens][-1] == "appeal."
    assert record.source.frames and not roles(record.source)
    assert pickle.loads(pickle.dumps(record)) == record


def test_mistakes_raise_ordinary_exceptions(labeller, tmp_path):
    for error, words, call in [
        (ValueError, "inference", lambda: birole.Labeller(inference="both")),
        (ValueError, "another view", lambda: birole.Labeller(views="projection")),
        (OSError, "model.json", lambda: birole.Labeller(model=tmp_path)),
        (OSError, "config.json", lambda: birole.Labeller(encoder=tmp_path).label(EN)),
        (ValueError, "limit", lambda: labeller.label("a" * 5000)),
        (ValueError, "translation", lambda: labeller.check(ZH)),
        (TypeError, "int", lambda: labeller.label(3)),
        (TypeError, "list", lambda: labeller.pipe(EN)),
    ]:
        with pytest.raises(error, match=words):
            call()


def test_check_and_project(labeller):
    [finding] = labeller.check(ZH, "The court did not reject the appeal.").check.findings
    assert (finding.kind, finding.target.text) == ("negation_gained", "not")
    for labelled in [labeller.label(EN), labeller.label(EN).source]:
        assert roles(labeller.project(labelled, ZH).target) == [("ARG0", "法院"), ("ARG1", "上诉")]


def test_the_small_model_checks_with_a_glossary_and_pickles(tmp_path):
    (tmp_path / "terms.csv").write_text("zh,en\n上诉,petition\n", encoding="utf-8")
    for glossary in [tmp_path / "terms.csv", [("上诉", "petition")]]:
        small = pickle.loads(pickle.dumps(birole.Labeller(model="small", glossary=glossary)))
        [finding] = small.check(ZH, EN).check.findings
        assert (finding.kind, finding.role, finding.predicate) == ("term_changed", "ARG1", "驳回")
        assert finding.message == "the glossary translates 上诉 as petition"


def test_rows_suit_pandas(labeller):
    frame = pandas.DataFrame(birole.to_rows(labeller.pipe([(ZH, EN)])))
    assert frame[["source_argument", "target_argument"]].values.tolist() == [
        ["法院", "The court"],
        ["上诉", "the appeal"],
    ]
    assert frame["link_score"].dtype == float


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_fork_can_use_its_parents_model(labeller):
    expected, context = labeller.label(EN), multiprocessing.get_context("fork")
    results = context.Queue()
    context.Process(target=lambda: results.put(labeller.label(EN)), daemon=True).start()
    assert results.get(timeout=120) == expected


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes")
def test_other_threads_run_and_ctrl_c_is_heard_while_a_call_waits(tmp_path):
    # The encoder's first file is a pipe, so the call cannot end until something is written.
    os.mkfifo(tmp_path / "config.json")
    interrupted = threading.Event()

    def interrupt():
        with open(tmp_path / "config.json", "w"):
            os.kill(os.getpid(), signal.SIGINT)
            interrupted.wait()

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        birole.Labeller(encoder=tmp_path).label(EN)
    interrupted.set()
    signal.signal(signal.SIGINT, before)


def test_the_package_runs_as_a_module_with_the_commands_exit_status():
    assert subprocess.run([sys.executable, "-m", "birole", "label"], capture_output=True, check=False).returncode == 2
