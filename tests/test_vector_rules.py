"""GloVe and word pieces: each rule, and what users do with the results."""

import json
import re
import shutil
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import load_file
from samples import QUALITIES, THINGS, everything, sentences
from scipy import sparse
from tokenizers import Tokenizer

import restyle
from restyle.style.search.retriever import Retriever
from restyle.vectors.pair_file import load_pairs
from restyle.vectors.store import Table

MINE, THEIRS = "results/vectors/mine", "results/vectors/theirs"
PIECES = "results/wordpieces/pieces"
CONTENTS = "results/reviews/work/contents.parquet"


def test_build_vocabulary(trained):
    found = json.loads((trained / f"{MINE}/work/vocabulary.json").read_text())
    assert found["words"][0] == "the" and found["counts"][0] == 300
    assert found["tokens"] == sum(len(text.split()) for text in everything())


def test_count_pairs(trained):
    pairs, tiles = load_pairs(trained / f"{MINE}/work/pairs")
    assert tiles[-1] == len(pairs) > 100 and pairs["count"].max() == 150  # `i found`


def test_train_glove(built):
    before = Table(built / f"{MINE}/model").matrix
    assert np.array_equal(Table(built.alone("train_glove", f"{MINE}/work/trained")).matrix, before)


def test_read_vectors(trained):
    table = Table(trained / f"{THEIRS}/work/pretrained")
    assert table.words[:3] == ["soup", ". . .", "<b>"] and table.matrix[0].tolist() == [1, 0, 0]


def test_evaluate_vectors(built):
    built.build(
        target := f"{THEIRS}/work/result/vectors.txt", "--allowed-rules", "evaluate_vectors"
    )
    path = built / target
    loaded = pytest.importorskip("gensim.models").KeyedVectors.load_word2vec_format(path)
    assert loaded["soup"].tolist() == [1, 0, 0] and ".\xa0.\xa0." in loaded
    report = path.with_name("report.html").read_text()
    assert "&lt;b&gt;" in report and "<b>" not in report and "<text" in report
    metrics = json.loads((built / f"{MINE}/metrics.json").read_text())
    assert metrics["similarity"]["pairs"] == {"spearman": 1, "coverage": 0.6667, "items": 3}


def test_init_adds_new_words_among_their_like_and_moves_no_old_one(project):
    text = sentences("negative") + sentences("positive")
    project.write("corpus.txt", [line.replace("soup", "ramen") for line in text] + ["zip zap"] * 5)
    kinds = [THINGS, QUALITIES["negative"] + QUALITIES["positive"][1:], ["The", "was", "our", "is"]]
    noise = np.random.default_rng(0).normal(size=(30, 3)) / 20
    old = {w: np.eye(3)[k] + noise[i] for k, own in enumerate(kinds) for i, w in enumerate(own)}
    project.write("old.txt", [" ".join([word, *map(str, own)]) for word, own in old.items()])
    more = {"corpus": "corpus.txt", "init": "old"}
    project.configure({"vectors": {"old": {"pretrained": "old.txt"}, "more": more}})
    assert "Left out 2 new words" in project.build("results/vectors/more/vectors.txt")
    vectors = restyle.Vectors.load(project / "results/vectors/more")
    assert vectors.words[: len(old)] == list(old) and not {"the", "zip"} & set(vectors.words)
    assert np.allclose([vectors.vector(word) for word in old], list(old.values()))
    assert set(vectors.similar("ramen", 5).words) <= set(THINGS)
    assert set(vectors.similar("lovely", 5).words) <= set(kinds[1])


def test_split_words(trained):
    folder = trained / f"{PIECES}/work/split"
    matrix, words = sparse.load_npz(folder / "matrix.npz"), Table(trained / f"{THEIRS}/model").words
    piece = Tokenizer.from_file(str(folder / "tokenizer.json")).token_to_id
    assert matrix[words.index("bedss"), piece("##s")] == 2
    assert matrix[[words.index("猫")]].nnz == 0
    assert np.load(folder / "frequencies.npy")[0] == 60


def test_fit_pieces(built):
    stored = load_file(built / f"{PIECES}/work/result/embeddings.safetensors")
    tokenizer = Tokenizer.from_file(str(built / f"{PIECES}/model/tokenizer.json"))
    assert stored["embeddings"].shape == (tokenizer.get_vocab_size(), 3)
    assert stored["embeddings"][tokenizer.token_to_id("##s")] == pytest.approx([0, 0, 1], abs=0.02)
    trained = [tokenizer.id_to_token(row) for row in np.flatnonzero(stored["trained"])]
    assert "##s" in trained and not {"[UNK]", "pizza"} & {*trained}
    assert (
        pytest.importorskip("gensim.models")
        .KeyedVectors.load_word2vec_format(built / f"{PIECES}/vectors.txt")
        .index_to_key
        == trained
    )


def test_retrieve_by_vectors(built):
    built.change("corpora.reviews.retrieve", {"vectors": "mine"})
    folder = "results/reviews/work/index_with_vectors"
    built.build(folder, "--allowed-rules", "retrieve_by_vectors")
    retriever = Retriever(built / folder)
    assert retriever.word_vectors.any(1).all()
    # Each sentence's vector is worked out again here: its words' vectors, weighted by TF-IDF.
    table, contents = Table(built / f"{MINE}/model"), pd.read_parquet(built / CONTENTS)
    idf = dict(pd.read_parquet(built / folder / "words.parquet").to_numpy())

    def unit(text):
        words = [word for word in re.findall(r"\w+", text) if word in idf]
        total = sum(idf[word] * table.matrix[table.find(word)] for word in words)
        return total / np.linalg.norm(total)

    positive = contents["content"][contents["style"] == 1]
    queries = [f"{first} {second}" for first, second in pairwise(THINGS)]
    rows = retriever.nearest([tuple(query.split()) for query in queries], 1)
    for query, row in zip(queries, rows, strict=True):
        cosines = positive.map(unit).map(unit(query).dot)
        assert cosines[row] == pytest.approx(cosines.max(), abs=1e-5)
    by_tfidf = Retriever(built / "results/reviews/work/index")
    assert list(rows) != list(by_tfidf.nearest([tuple(query.split()) for query in queries], 1))
    assert built.planned("results/reviews/outputs.csv") == {
        *("bundle_search", "ask_search", "filter_pairs", "train_editor", "bundle"),
        "gather_pairs",
        "study_pairs",
        "generate",
        "join_rewrites",
        "evaluate",
        "publish",
        "install_style",
    }


def test_similar(trained, tmp_path):
    vectors = restyle.Vectors.load(shutil.copytree(trained / f"{MINE}/model", tmp_path / "model"))
    assert len(set(vectors.similar("Soup", top=3).words) & set(THINGS) - {"soup"}) == 3
    assert [len(found.words) for found in vectors.similar(["soup", " "], top=2)] == [2, 0]
    assert restyle.Vectors.load(trained / THEIRS).analogy("soup", "soups", "bed").words[0] == "beds"


def test_word_pieces_give_unknown_words_a_vector(trained):
    vectors = restyle.Vectors.load(trained / PIECES)
    assert "Bedd" not in vectors and vectors.vector("Bedd").shape == (3,)
    assert vectors.similar("suop", 1).words == ["soup"]
    pieces = set(vectors.similar("soupss", 999, pieces=True).words)
    assert "##s" in pieces and not {"[UNK]", "pizza"} & pieces
    with pytest.raises(restyle.UserError, match="not in the vocabulary"):
        vectors.similar("pizza")


def test_the_command_goes_on_after_an_unknown_word(trained):
    lines = b"soupp\nsoups - soup + bed\n"
    done = trained.restyle("similar", THEIRS, "--json", "--top", "1", stdin=lines, status=1)
    assert [json.loads(line)["words"] for line in done.stdout.splitlines()] == [[], ["beds"]]
    assert "Did you mean: soup" in done.stderr


def test_braces_in_a_path_are_only_characters(project):
    (project / "a {name} {b}").mkdir()
    project.configure({"vectors": {"own": {"pretrained": "a {name} {b}/v.txt"}}})
    for word in ("tea", "jam"):  # A change is still seen.
        project.write("a {name} {b}/v.txt", [f"{word} 1 0", "bun 0 1"])
        project.build("results/vectors/own/work/pretrained")
        assert word in (project / "results/vectors/own/work/pretrained/words.json").read_text()
