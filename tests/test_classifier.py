import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import transformers
from hypothesis import given
from hypothesis import strategies as st
from samples import QUALITIES, THINGS, bert_config, tiny_settings

from restyle import Classifier, UserError
from restyle.classifier.auto_model import choose_model
from restyle.classifier.label_sets import best_thresholds, likely_list
from restyle.classifier.network import ClassifierNetwork
from restyle.classifier.steps import test_classifier as testing
from restyle.classifier.steps import train_classifier as training
from restyle.classifier.steps.split_table import split_rows, split_table
from restyle.classifier.train import train_classifier
from restyle.classifier.word_cloud import common_words
from restyle.config.classifier import TableFiles
from restyle.config.load import load_config
from restyle.io.files import read_json
from restyle.io.hub import locate
from restyle.io.table_reader import read_labelled
from restyle.nn.encoder import Encoder
from restyle.serve.records import record

MOODS = "results/classifiers/moods"
JAPANESE = ["部屋がとても綺麗でした。", "朝食が冷たかったです。"] * 8


def train_japanese(model, output):
    settings = load_config({"classification": {"rate": 3e-3, "min_steps": 40}}).classifiers["demo"]
    train_classifier(
        JAPANESE, pd.Categorical(["良い", "悪い"] * 8), Path(model), settings, 0, output
    )


def test_a_repeated_text_stays_on_one_side(project):
    rows = [
        f"{text},{label}"
        for label in "ab"
        for i in range(20)
        for text in (f"{label} {i}", f"{label.upper()}  {i}")
    ]
    project.write("t.csv", ["text,label", *rows, "a 1,b", "alone,c"])
    for seed in range(10):
        train, test, notes = split_rows(TableFiles(table=str(project / "t.csv")), 0.2, seed)
        keys = [{" ".join(text.lower().split()) for text in side["text"]} for side in (train, test)]
        assert keys[0].isdisjoint(keys[1]) and len(train) + len(test) == 82
        assert len(keys[1]) == 8 and "c" in set(train["label"]) and "single row" in notes[0]


def test_a_given_test_table(project):
    project.write("t.csv", ["text,label", "one,Leak", "two,Leak", "three,Jam", "four,Jam"])
    project.write("u.csv", ["text,label", "One,leak", "five,Fire"])
    files = TableFiles(table=str(project / "t.csv"), test=str(project / "u.csv"))
    train, test, notes = split_rows(files, 0.2, 0)
    assert list(train["text"]) == ["two", "three", "four"] and list(test["label"]) == [
        "Leak",
        "Fire",
    ]
    assert "1 rows out of training" in notes[0] and "Fire" in notes[1]


def test_labels_that_look_like_lists_name_the_setting(project):
    rows = [f"text {n},{label}" for n, label in enumerate(["joy", "pride", "joy;pride"] * 4)]
    project.write("t.csv", ["text,label", *rows])
    with pytest.raises(UserError, match=r"'joy;pride' looks like a list.*label_separator: \";\""):
        split_rows(TableFiles(table=str(project / "t.csv")), 0.2, 0)
    train = split_rows(TableFiles(table=str(project / "t.csv"), label_separator=""), 0.2, 0).train
    assert train["label"].nunique() == 3
    assert not likely_list(["Food, drink", "Food", "Rooms, beds", "Food, delivery"])


@given(
    st.lists(st.lists(st.sampled_from(["joy", "Joy", "true love"]), min_size=1), min_size=1),
    st.sampled_from([";".join, " ; ".join, lambda own: ";".join(own) + ";", repr, json.dumps]),
)
def test_a_list_of_labels_as_people_write_it(tmp_path_factory, lists, write):
    path = tmp_path_factory.getbasetemp() / "lists.csv"
    pd.DataFrame({"text": "x", "label": list(map(write, lists))}).to_csv(path, index=False)
    separator = "," if write in (repr, json.dumps) else ";"
    rows = read_labelled(TableFiles(table=str(path)).table, "text", "label", True, separator)
    found = rows["label"].str.lower().groupby(level=0).agg(list)
    assert list(found) == [[label.lower() for label in own] for own in lists]


def test_a_rare_class_gets_no_threshold_of_its_own():
    truth = np.arange(200)[:, None] < [100, 50, 2]
    probabilities = np.where(truth, 0.9, [0.71, 0.61, 0.11])
    assert list(best_thresholds(probabilities, truth)) == [0.725, 0.625, 0.725]


def test_several_labels_a_row(project, models, exact_engine):
    words = [(word, style) for style, own in QUALITIES.items() for word in own]
    rows = [f"The {t} was {a} {b}.,{x};{y}" for t in THINGS[:6] for a, x in words for b, y in words]
    project.write("t.csv", ["text,label", *rows])
    entry = {"table": str(project / "t.csv"), "label_separator": ";", "epochs": 3}
    settings = load_config(tiny_settings(models) | {"classifiers": {"t": entry}}).classifiers["t"]
    names = ("classifier", "train", "test", "summary", "model", "metrics", "predictions", "report")
    paths = {name: project / name for name in names}
    split_table(settings, 0.2, "bert", ["", ""], 0, paths["train"], paths["test"], paths["summary"])
    pretrained = Path(models["bert"])
    training.train_classifier(
        paths["train"], pretrained, settings, ";", 0, paths["classifier"], None
    )
    testing.test_classifier("t", {"text": "text"}, 0, **paths)

    train, test = map(pd.read_parquet, (paths["train"], paths["test"]))
    assert 100 < train["dev"].sum() < 120 and not set(train["text"]) & set(test["text"])
    metrics, report = read_json(paths["metrics"]), paths["report"].read_text()
    assert metrics["classes"] == list(metrics["thresholds"]) == list(QUALITIES)
    assert metrics["macro_f1"] > 0.95 and metrics["baseline"]["macro_f1"] > 0.9
    assert "just the right labels" in report and "Confusion" not in report

    classifier, texts = (
        Classifier.load(paths["model"]),
        ["The bed was odd rude.", "The bed was kind kind."],
    )
    both, one = classifier.classify(texts)
    assert set(str(both).split(";")) == set(both.labels) == {"negative", "puzzled"}
    assert record(one) == {"text": texts[1], "label": "positive", "labels": ["positive"]} | {
        "probabilities": one.probabilities
    }
    on_torch = ClassifierNetwork.load(paths["model"]).probabilities(texts)[0]
    assert on_torch == pytest.approx(list(both.probabilities.values()), abs=0.05)
    assert classifier.classify_table(project / "t.csv")["predicted_label"].str.contains(";").any()


@pytest.mark.parametrize(
    ("texts", "wanted"),
    [
        (["plain"] * 99 + ["a café, 5 Ω 😀"], "en"),
        (["plain"] * 95 + JAPANESE[:5], "multi"),
        (["La bomba está rota", "No funciona"], "multi"),
    ],
)
def test_auto_picks_by_script(texts, wanted):
    assert choose_model(texts, "auto", "en", "multi") == wanted
    assert choose_model(texts, "mine", "en", "multi") == "mine"


def test_an_english_model_refuses_japanese(models, tmp_path):
    with pytest.raises(UserError, match="cannot read the script"):
        train_japanese(models["bert"], tmp_path / "model")


def test_the_mecab_tokenizer_with_no_dictionary_named(tmp_path):
    words = ["部屋", "が", "とても", "綺麗", "でし", "た", "。", "朝食", "冷たかっ", "です"]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    transformers.BertModel(bert_config(len(pieces))).save_pretrained(tmp_path)
    (tmp_path / "vocab.txt").write_text("\n".join(pieces), encoding="utf-8")
    config = {"tokenizer_class": "BertJapaneseTokenizer", "word_tokenizer_type": "mecab"}
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(config))
    train_japanese(tmp_path, tmp_path / "model")

    classifier = Classifier.load(tmp_path / "model")
    assert classifier.network.encoder.tokenizer.tokenize(JAPANESE[0]) == words[:7]
    assert [found.label for found in classifier.classify(JAPANESE[:2])] == ["良い", "悪い"]


def test_the_cloud_splits_japanese_into_words():
    assert dict(common_words(JAPANESE)) == {"部屋": 8, "綺麗": 8, "朝食": 8, "冷たい": 8}


def test_long_text_is_read_whole_and_markers_are_only_text(models):
    encoder = Encoder(Path(models["bert"]), max_tokens=10)
    windows, owners = encoder.windows(["soup " * 20 + "awful", "", "[SEP]"])
    assert list(owners) == [0, 0, 0, 1, 2] and max(map(len, windows)) <= 10
    assert [t for window in windows[:3] for t in window[1:-1]] == encoder.tokens(
        ["soup " * 20 + "awful"]
    )[0]
    assert encoder.tokenizer.sep_token_id not in windows[4][:-1]


def test_a_real_model_learns_the_demo_table(tmp_path):
    """It gets about 0.87, and the same network from random weights about 0.5."""
    changes = {"model": "sentence-transformers/all-MiniLM-L6-v2", "min_steps": 20, "holdout": 0.5}
    settings = load_config({"classification": changes}).classifiers["demo"]
    train, test, _ = split_rows(settings, settings.holdout, settings.seed)
    texts, labels = list(train["text"]), pd.Categorical(train["label"])
    pretrained, _ = locate(settings.model)
    train_classifier(texts, labels, pretrained, settings, settings.seed, tmp_path / "model")
    found = Classifier.load(tmp_path / "model").classify(list(test["text"]))
    assert (test["label"] == [each.label for each in found]).mean() >= 0.75


def test_python(trained, caplog):
    classifier = Classifier.load(trained / MOODS / "model")
    found = classifier.classify("The soup was awful.")
    assert found.label == "negative" and sum(found.probabilities.values()) == pytest.approx(
        1, abs=1e-4
    )
    assert [each.label for each in classifier.classify([" ", "The bed was odd."])] == [
        None,
        "puzzled",
    ]
    assert classifier.classify([]) == []
    classifier.classify(JAPANESE[0])
    assert "hardly read" in caplog.text


def test_the_command(trained, project):
    done = trained.restyle("classify", MOODS, stdin=b"The soup was awful.\n\nThe bed was odd.")
    assert done.stdout == "negative\n\npuzzled\n"

    project.write("new.csv", ["id;TEXT;label", "007;=The soup was awful.;x", "008;;y"])
    done = trained.restyle("classify", MOODS, "--file", project / "new.csv")
    table = pd.read_csv(io.StringIO(done.stdout), dtype=str, keep_default_na=False)
    assert list(table.columns[3:]) == ["predicted_label", "predicted_probability"]
    assert table.values[:, :4].tolist() == [
        ["007", "'=The soup was awful.", "x", "negative"],
        ["008", "", "y", ""],
    ]
    assert (
        "needs a classifier" in trained.restyle("classify", "results/reviews", "x", status=1).stderr
    )
