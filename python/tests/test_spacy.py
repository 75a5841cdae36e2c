import subprocess
import sys

import pytest
import spacy
from spacy import displacy
from spacy.tokens import DocBin


def pipeline(lang, **options):
    nlp = spacy.blank(lang)
    nlp.add_pipe("birole", config={"options": options})
    return nlp


@pytest.fixture(scope="module")
def english():
    return pipeline("en")


def frames(doc):
    return [(frame.predicate.text, [(it.role, it.text) for it in frame.arguments]) for frame in doc._.frames]


COURT = [("rejected", [("ARG0", "The court"), ("ARG1", "the appeal")])]


def test_a_document_keeps_its_tokens_and_gets_frames_in_each_sentence(english):
    text = "The court  rejected the appeal.\n\nNobody  protested."
    doc = english(text)
    assert [token.text for token in doc] == [token.text for token in english.make_doc(text)]
    assert frames(doc) == [*COURT, ("protested", [("ARG0", "Nobody")])]
    assert doc._.frames[0].roleset == "reject.01"
    assert "ARG1" in displacy.render(doc, style="span", options={"spans_key": "birole"})


def test_chinese_that_is_cut_into_characters_gets_whole_words():
    doc = pipeline("zh")("法院驳回了上诉。")
    assert len(doc) == 8
    assert frames(doc) == [("驳回", [("ARG0", "法院"), ("ARG1", "上诉")])]


def test_a_pipe_keeps_the_order_and_empty_documents(english):
    texts = ["The court rejected the appeal.", "", " "] * 30
    assert list(map(frames, english.pipe(texts))) == [COURT, [], []] * 30


def test_frames_survive_a_docbin(english):
    stored = DocBin(docs=[english("The court rejected the appeal.")]).to_bytes()
    [doc] = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    assert frames(doc) == COURT
    assert [span.label_ for span in doc.spans["birole"]] == ["V", "ARG0", "ARG1"]


def test_a_saved_pipeline_loads_with_its_options_and_no_import(tmp_path):
    pipeline("en", min_score=1.0).to_disk(tmp_path)
    code = "import spacy, sys; print([(str(it.predicate), it.arguments) for it in spacy.load(sys.argv[1])('He left.')._.frames])"
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True) == "[('left', [])]\n"
