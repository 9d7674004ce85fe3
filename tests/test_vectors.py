"""GloVe and word pieces: the library."""

import gzip
import io
import logging
import tarfile
import zipfile
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, sparse, stats

from restyle import UserError
from restyle.config.base import File
from restyle.config.load import load_config
from restyle.config.vectors import Benchmarks
from restyle.io.files import read_json
from restyle.nn.checkpoints import Checkpoint
from restyle.vectors.compose.fit import fit_composer
from restyle.vectors.compose.ngrams import ngram_hashes
from restyle.vectors.corrections import original
from restyle.vectors.evaluate import evaluate
from restyle.vectors.pair_file import load_pairs
from restyle.vectors.regression import least_deviations
from restyle.vectors.steps.build_vocabulary import build_vocabulary
from restyle.vectors.steps.count_pairs import count_pairs
from restyle.vectors.steps.fit_pieces import held_out_errors, objective
from restyle.vectors.steps.read_vectors import read_vectors
from restyle.vectors.steps.train_glove import fit_glove
from restyle.vectors.store import Table, best_rows, save_table
from restyle.vectors.text_format import read_text_vectors, write_text_vectors
from restyle.vectors.tokenise import tokenise, word_counts

DEFAULTS = load_config({}).vectors["glove6b"]


def options(path="", **changes):
    return DEFAULTS.model_copy(update={"corpus": [File(path=str(path))], "min_count": 1} | changes)


def counted(folder, text, **changes):
    (folder / "a.txt").write_text(text, encoding="utf-8")
    own = options(folder / "a.txt", **changes)
    build_vocabulary(own, folder / "words.json", folder / "tokens.bin")
    words = read_json(folder / "words.json")["words"]
    count_pairs(folder / "words.json", folder / "tokens.bin", own, 2, folder / "pairs")
    return words, load_pairs(folder / "pairs")[0]


@settings(max_examples=20)
@given(
    st.integers(0, 999),
    st.integers(1, 12),
    st.booleans(),
    st.integers(1, 2),
    st.sampled_from([1, 2500]),
)
def test_counts_equal_a_brute_force_count(tmp_path_factory, seed, window, weighted, least, cost):
    rng = np.random.default_rng(seed)
    lines = [[f"w{n}" for n in rng.zipf(1.2, size) % 400] for size in rng.integers(0, 60, 30)]
    seen, expected = Counter(word for line in lines for word in line), Counter()
    for line in lines:
        line = [word for word in line if seen[word] >= least]
        for i, j in np.ndindex(len(line), len(line)):
            if 0 < abs(i - j) <= window:
                expected[line[i], line[j]] += 1 / abs(i - j) if weighted else 1
    changes = {"window": window, "distance_weighting": weighted, "min_count": least, "memory_mb": 1}
    with pytest.MonkeyPatch.context() as patch:
        # The dearer cost makes counts spill.
        patch.setattr("restyle.vectors.steps.count_pairs.BYTES_PER_TOKEN", cost)
        patch.setattr("restyle.io.text_reader.READ_BYTES", 101)
        text = "\n".join(map(" ".join, lines))
        words, pairs = counted(tmp_path_factory.mktemp("count"), text, **changes)
    found = {(words[a], words[b]): x for i, j, x in pairs for a, b in ((i, j), (j, i))}
    assert found == pytest.approx(dict(expected), rel=1e-5)
    assert len({frozenset(pair[:2]) for pair in pairs.tolist()}) == len(pairs)


def test_paragraphs_join_wrapped_lines(tmp_path):
    words, pairs = counted(tmp_path, "a\nb\n \nc\r\nd", boundary="paragraph")
    assert {words[i] + words[j] for i, j, _ in pairs} == {"ab", "cd"}


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Don’t--the whale's _well-known_ o'clock.", "do n't the whale 's well-known o'clock"),
        ("do n't it 's <unk> new_york 1,000.5", "do n't it 's <unk> new_york 1,000.5"),
        ("end.<br /><br />Cafe\u0301 &amp; हिन्दी", "end café हिन्दी"),
    ],
)
def test_prose_is_tokenised(text, tokens):
    assert [word for run in text.split() for word in tokenise(run, options())] == tokens.split()


@pytest.mark.parametrize("name", ["aclImdb", "a.tar.gz", "a.zip"])
def test_folders_and_archives_give_the_same_words(tmp_path, name):
    files = {
        "train/1.txt": "One two",
        "test/2.txt": "\ufefftwo",
        "README": "x",
        "train/urls_a.txt": "y",
    }
    with (
        tarfile.open(tmp_path / "a.tar.gz", "w:gz") as t,
        zipfile.ZipFile(tmp_path / "a.zip", "w") as z,
    ):
        for member, text in files.items():
            (path := tmp_path / "aclImdb" / member).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
            t.add(path, f"aclImdb/{member}")
            z.write(path, f"aclImdb/{member}")
    assert +Counter(word_counts(options(tmp_path / name))) == {"one": 1, "two": 2}
    some = [File(path=str(tmp_path / name), member="test/*.txt")]
    assert +Counter(word_counts(options(corpus=some))) == {"two": 1}


def test_one_huge_line_is_read_whole(tmp_path):
    (tmp_path / "text8.gz").write_bytes(gzip.compress(b" anarchism originated" * 200_000))
    assert word_counts(options(tmp_path / "text8.gz"))["originated"] == 200_000


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"a b\n\xe9t\xe9", "line 2: this is not utf-8"),
        (b"a\n\0", "line 2: a NUL"),
        (b"a a", "two words"),
    ],
)
def test_a_bad_corpus_is_named(tmp_path, data, message):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(UserError, match=message):
        build_vocabulary(options(tmp_path / "a.txt"), tmp_path / "words", tmp_path / "tokens")


def test_training_is_repeatable_resumable_and_never_writes_nan(tmp_path, caplog):
    rng = np.random.default_rng(0)
    topics = [[f"{t}{n}" for t in mix for n in range(150)] for mix in ("aaaaab", "bbbbba")]
    words, _ = counted(
        tmp_path, "\n".join(" ".join(rng.choice(topics[i % 2], 40)) for i in range(4000))
    )

    def train(threads=2, checkpoint=None, **changes):
        return fit_glove(tmp_path / "pairs", len(words), options(**changes), threads, checkpoint)

    matrix, record = train()
    assert record["losses"][-1] < 0.9 * record["losses"][0]
    save_table(tmp_path / "model", words, matrix)
    found = Table(tmp_path / "model").nearest(matrix, [[row] for row in range(300)], 1)
    assert all(words[rows[0]][0] == word[0] for word, (rows, _) in zip(words, found, strict=True))
    assert np.array_equal(train(threads=1)[0], matrix) and not np.allclose(train(seed=1)[0], matrix)

    class Broken(Checkpoint):
        def save(self, arrays, losses):
            super().save(arrays, losses)
            if len(losses) == 13:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(checkpoint=Broken(tmp_path / "state", "same", seconds=0))
    with caplog.at_level(logging.INFO):
        assert np.array_equal(train(checkpoint=Checkpoint(tmp_path / "state", "same"))[0], matrix)
    assert "resuming from step 13" in caplog.text  # A fresh start would end at the same vectors.
    with pytest.raises(UserError, match="diverged"):
        train(rate=1e30)


QUIRKS = ["null", "nan", '"', ". . .", "at\xa0name", "\x85", "2", "#", "<unk>", "\xa0"]


@pytest.mark.parametrize("header", ["", "11 3\n"])
@pytest.mark.parametrize("end", ["\n", " \r\n"])
def test_the_quirks_of_real_files(tmp_path, header, end):
    rows = "".join(f"{word} {n} -0.5 1e-3{end}" for n, word in enumerate([*QUIRKS, "nan"]))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("only.txt", header + rows)
    words, matrix = read_text_vectors(File(path=str(tmp_path / "a.zip")))
    assert words == QUIRKS and matrix[:, 0].tolist() == list(range(10))


@pytest.mark.parametrize("row", ["b 1", "b 1 2 3", "b 1 x", "b 1 nan", "b"])
@pytest.mark.parametrize("line", [1, 3])
def test_a_broken_row_is_reported_by_line(tmp_path, row, line):
    rows = ["a 1 2", "c 1 2", "d 1 2", "e 1 2"]
    (tmp_path / "a.txt").write_text("\n".join([*rows[: line - 1], row, *rows[line - 1 :]]))
    with pytest.raises(UserError, match=f"line {line}: expected a word and 2"):
        read_text_vectors(File(path=str(tmp_path / "a.txt")))


WORDS = st.text(
    st.characters(exclude_categories=["Cs"], exclude_characters=" \t\r\n\0\ufeff"), min_size=1
)


@given(st.lists(WORDS, min_size=1, unique=True), st.integers(1, 4))
def test_written_vectors_read_back(tmp_path_factory, words, dim):
    path = tmp_path_factory.mktemp("text") / "vectors.txt"
    matrix = np.random.default_rng(0).normal(size=(len(words), dim))
    write_text_vectors(words, matrix, path)
    found = read_text_vectors(File(path=str(path)))
    assert found[0] == words and np.allclose(found[1], matrix)


@given(st.integers(1, 3000), st.integers(1, 12))
def test_best_rows_agree_with_a_sort(size, top):
    scores = np.random.default_rng(size).integers(0, 500, size).astype(float)
    assert best_rows(scores, top).tolist() == np.argsort(-scores, kind="stable")[:top].tolist()


@pytest.mark.parametrize(
    "row", ["king,queen,7", "king;queen;7,0", "king queen 7,0", "king\tqueen\t７"]
)
def test_scores_and_coverage(tmp_path, row):
    matrix = np.array([[1, 0, 0], [1, 1, 0], [0, 0, 1], [0, 1, 1], [-1, 0, 0.5]])
    save_table(tmp_path / "model", ["man", "king", "woman", "queen", "soup"], matrix)
    (tmp_path / "ws.csv").write_text(f"A,B,Mean\nMan,king,9\n{row}\nman,soup,7\nman,zebra,1\n")
    (tmp_path / "an.txt").write_text(": x\nman king woman queen\nman king woman soup\na b c d\n")
    files = Benchmarks(similarity=str(tmp_path / "ws.csv"), analogies=str(tmp_path / "an.txt"))
    found = evaluate(Table(tmp_path / "model"), files)
    spearman = round(stats.spearmanr([9, 7, 7], [0.7, 0.5, -0.9])[0], 4)
    assert found["similarity"] == {"ws": {"spearman": spearman, "coverage": 0.75, "items": 4}}
    assert found["analogies"] == {"an": {"accuracy": 0.5, "coverage": 0.6667, "items": 3}}


def test_pieces_reach_the_optimum_of_the_linear_program():
    rng = np.random.default_rng(0)
    places = (np.repeat(np.arange(120), 2), rng.integers(0, 25, 240))
    matrix = sparse.csr_array((np.ones(240, np.float32), places))
    weights, vectors = rng.integers(1, 30, 120), rng.normal(size=(120, 1)).astype(np.float32)
    system = sparse.hstack([matrix, sparse.eye(120), -sparse.eye(120)])
    bounds = [(None, None)] * 25 + [(0, None)] * 240
    best = optimize.linprog(
        [0] * 25 + [*weights] * 2, A_eq=system, b_eq=vectors[:, 0], bounds=bounds
    )
    found = objective(matrix, weights, vectors, least_deviations(matrix, weights, vectors, 60, 2))
    assert found == pytest.approx(best.fun / weights.sum(), rel=0.005)


@given(st.lists(st.text("ab \0é猫😀", max_size=9), max_size=5))
def test_a_words_ngrams_do_not_depend_on_the_other_words(words):
    hashes, owners = ngram_hashes(words)
    for number, word in enumerate(words):
        marked = f" {word} "
        ngrams = [marked[i : i + n] for n in range(2, 7) for i in range(len(marked) - n + 1)]
        alone = ngram_hashes([word])[0].tolist()
        assert hashes[owners == number].tolist() == alone
        assert (len(alone), len(set(alone))) == (len(ngrams), len(set(ngrams)))


def test_the_composer_learns_stems_and_suffixes_and_never_sees_held_out_words(tmp_path):
    rng = np.random.default_rng(0)
    spellings = map("".join, rng.choice(list("bcdfghklmnprtaou"), (200, 6)))
    stems = {stem: rng.normal(size=8) for stem in spellings}
    ends = {end: rng.normal(size=8) / 2 for end in ("", "s", "ed", "ing")}
    words = [stem + end for stem in stems for end in ends]
    matrix = np.array([stem + end for stem in stems.values() for end in ends.values()])
    held, everywhere, composed = np.arange(1, 800, 21), np.ones(800, bool), []
    truth = matrix[held]
    for name in ("true", "spoilt"):
        save_table(tmp_path / name, words, matrix)
        composer = fit_composer(Table(tmp_path / name), everywhere, everywhere, held, 0, 1)
        composed.append(composer.compose([words[row].upper() for row in held]))
        matrix[held] *= -1
    assert held_out_errors(composed[0], truth)["cosine"] > 0.9
    assert composed[0] == pytest.approx(composed[1], abs=1e-5)


def test_an_unknown_form_is_traced_to_its_common_word(tmp_path):
    words = ["our", "talked", "hop", "hope", "walk", "carry", "receive", "your"]
    save_table(tmp_path / "model", words, np.eye(len(words)))
    table = Table(tmp_path / "model")
    forms = {"walked": "walk", "hoping": "hope", "hopping": "hop", "carries": "carry"}
    forms |= {"recieve": "receive", "receeved": "receive", "oyur": "your"}
    assert {form: words[original(form, table)] for form in forms} == forms
    assert original("zebra", table) is None and original("s", table) is None


@pytest.mark.parametrize("name", ["a.gz", "a.zip", "a.tar.gz"])
def test_an_archive_that_expands_too_far_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr("restyle.io.archives.FREE_EXPANSION", 1000)
    data = b"word " * 10**6
    (tmp_path / "a.gz").write_bytes(gzip.compress(data))
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("a.txt", data)
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as tarred:
        (member := tarfile.TarInfo("a.txt")).size = len(data)
        tarred.addfile(member, io.BytesIO(data))
    with pytest.raises(UserError, match="over 100 times its size"):
        word_counts(options(tmp_path / name))


@pytest.mark.parametrize(
    ("name", "binary"),
    [("v.bin", True), ("v.bin.gz", True), ("v.w2v", True), ("v.txt.bz2", False), ("v.bin", False)],
)
def test_what_gensim_writes_is_read(tmp_path, name, binary):
    theirs = pytest.importorskip("gensim.models").KeyedVectors(50)
    words = ["café", *(f"w{n}" for n in range(1500))]  # More than one block of the reader's.
    theirs.add_vectors(words, np.random.default_rng(0).normal(size=(len(words), 50)))
    theirs.save_word2vec_format(str(tmp_path / name), binary=binary)
    read_vectors(File(path=str(tmp_path / name)), tmp_path / "out")
    table = Table(tmp_path / "out")
    assert list(table.words) == words and np.array_equal(table.matrix, theirs.vectors)


def test_word2vec_s_own_binary_layout_and_broken_files(tmp_path):
    def read(content, name="v.bin"):
        (tmp_path / name).write_bytes(content)
        read_vectors(File(path=str(tmp_path / name)), tmp_path / "out")
        return Table(tmp_path / "out")

    whole = b"2 2\n" + b"".join(w + np.float32([1, 2]).tobytes() + b"\n" for w in (b"a ", b"b "))
    assert list(read(whole).words) == ["a", "b"]
    for arguments, message in [
        ([whole[:-4]], "does not hold the 2 vectors"),
        ([whole[:-5] + np.float32("nan").tobytes()], "'b' is not finite"),
        ([b"\xba\x16\x4f\x2f\x0c"], "fastText"),
        ([b"a 1 2", "v.txt.bz2"], "damaged"),
    ]:
        with pytest.raises(UserError, match=message):
            read(*arguments)
