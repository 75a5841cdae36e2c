from pathlib import Path

import pytest

import birole

ZH, EN = "法院驳回了上诉。", "The court rejected the appeal."
GOLD = Path(__file__).parents[2] / "corpus/everyday-questions/dev.jsonl"


def test_a_file_is_read_labelled_and_written(labeller, tmp_path):
    (tmp_path / "a.csv").write_text(f'zh,en\n{ZH},{EN}\n一,"open\n', encoding="gb18030")
    sound, bad = labeller.pipe(birole.read(tmp_path / "a.csv", encoding="gb18030"))
    assert "quote" in bad.error
    birole.write([sound], tmp_path / "a.jsonl.gz")
    assert list(birole.read(tmp_path / "a.jsonl.gz")) == [sound]
    birole.write([sound], tmp_path / "a.props", side="target")
    assert "(A0*" in (tmp_path / "a.props").read_text()


def test_a_failure_while_writing_leaves_the_old_file(tmp_path):
    (tmp_path / "a.jsonl").write_text("old")
    with pytest.raises(ZeroDivisionError):
        birole.write((f"{1 / n}" for n in (1, 0)), tmp_path / "a.jsonl")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_messages_name_keywords_and_no_flags(tmp_path):
    (tmp_path / "a.txt").write_bytes(ZH.encode("gb18030"))
    with pytest.raises(ValueError, match="with `encoding`"):
        birole.read(tmp_path / "a.txt")
    with pytest.raises(OSError, match=r"none\.txt"):
        birole.read(tmp_path / "none.txt")


def test_tokens_without_words_are_refused_as_in_the_command(labeller, tmp_path):
    (tmp_path / "a.props").write_text("- (A0*)\nrun (V*)\n")
    [record] = labeller.pipe(birole.read(tmp_path / "a.props"))
    assert "no words" in record.error


def test_align_and_a_dictionary():
    [record] = birole.align([("猫追老鼠", "Cats chase mice")])
    assert (record.word_links, record.source.frames) == ([(0, 0), (1, 1), (2, 2)], [])
    [record] = birole.align([("猫追老鼠", "Cats chase mice")], dictionary=["追老鼠"])
    assert [token.text for token in record.source.tokens] == ["猫", "追老鼠"]


def test_a_majority_wins_and_is_scored():
    gold = list(birole.read(GOLD))
    empty = list(birole.Labeller(keep_predicates=True, min_score=1.0).pipe(gold))
    assert birole.evaluate(GOLD, birole.combine([GOLD, gold, empty]))["f1"] == 100
    scores = birole.evaluate(gold, gold, against=empty, samples=99, side="target", roles="ARG0,ARG1")
    assert (scores["bootstrap"]["difference"], set(scores["target"]["roles"])) == (100, {"ARG0", "ARG1"})
    with pytest.raises(ValueError, match="number of records"):
        birole.evaluate(gold, gold[1:])


def test_records_fine_tune_a_model(tmp_path):
    report = birole.train(birole.read(GOLD), tmp_path, model="base", epochs=1)
    assert report.held_out > 0 and report.after > 50
    assert birole.Labeller(model=tmp_path).label(EN).source.frames[0].roleset == "reject.01"


def test_documents_are_aligned_and_a_doubtful_file_warns(labeller, tmp_path):
    (tmp_path / "a.zh").write_text("法院驳回了上诉。律师很失望。", encoding="utf-8")
    (tmp_path / "a.en").write_text("The court rejected\nthe appeal. The lawyer\nwas disappointed.", encoding="utf-8")
    first, second = labeller.pipe(labeller.read_documents(tmp_path / "a.zh", tmp_path / "a.en"))
    assert (first.target.frames[0].roleset, second.source.origin.chars) == ("reject.01", (8, 14))
    with pytest.warns(UserWarning, match="hard-wrapped"):
        list(birole.read(tmp_path / "a.en"))
