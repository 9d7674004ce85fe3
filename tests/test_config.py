import pytest

from restyle import UserError
from restyle.config.load import load_config
from restyle.config.style import MODEL_KEYS


def test_the_built_in_entries():
    config = load_config({})
    assert list(config.corpora) == ["demo", "yelp", "amazon", "imagecaption", "political", "gender"]
    assert config.corpora["imagecaption"].styles["romantic"].train.encoding == "gbk"
    assert config.corpora["yelp"].styles["negative"].references[2].encoding == "gbk"


@pytest.mark.parametrize("preset", ["fast", "full", "paper"])
def test_no_judge_trains_or_ranks(preset):
    corpus = load_config({"preset": preset}).corpora["yelp"]
    keys = set(MODEL_KEYS) - {"judges.fluency_model"}
    for multilingual in (False, True):
        judges = {corpus.model("judges.fluency_model", multilingual), corpus.judges.style_model}
        assert judges.isdisjoint(corpus.model(key, multilingual) for key in keys)


def test_layers_run_from_preset_to_entry(tmp_path):
    (tmp_path / "config.yaml").write_text("seed: 7\nstyle: {generator: {rate: 3e-5, batch: 8}}")
    entry = {"preset": "paper", "generator": {"batch": "4"}}
    corpora = load_config({"corpora": {"yelp": entry}}, tmp_path).corpora
    yelp, demo = corpora["yelp"].generator, corpora["demo"].generator
    assert (yelp.model, yelp.rate, yelp.batch) == ("openai-community/openai-gpt", 3e-5, 4)
    assert (demo.model, demo.batch, corpora["demo"].seed) == ("auto", 8, 7)


def test_a_local_copy_replaces_one_file_whole():
    over = {"styles": {"negative": {"dev": {"path": "mine.txt"}}}}
    styles = load_config({"corpora": {"yelp": over}}).corpora["yelp"].styles
    assert styles["negative"].dev.sha256 is None
    assert styles["negative"].test.is_url and "positive" in styles


def test_own_data_never_mixes_with_built_in_data():
    own = {"styles": {"negative": {"train": "a"}, "calm": {"train": "b"}}}
    config = load_config(
        {"corpora": {"yelp": own, "demo": {"table": "t"}}, "classifiers": {"demo": {"table": "t"}}}
    )
    yelp = config.corpora["yelp"]
    assert list(yelp.styles) == ["negative", "calm"] and yelp.styles["negative"].test is None
    assert yelp.judges.style_model is None and config.corpora["demo"].styles is None
    assert config.classifiers["demo"].text == "text"


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (
            {"style": {"decode": {"beam": 2}}},
            "style.decode: unknown key 'beam'. Did you mean 'beams'",
        ),
        ({"vectors": {"a": {"corpus": "a.txt", "init": "a"}}}, "`init` runs in a circle"),
        ({"vectors": {"a": {"corpus": "a.txt", "init": "mobi"}}}, "Did you mean 'moby'"),
        ({"vectors": {"a": {"pretrained": "a.txt", "init": "moby"}}}, "`init` needs a `corpus`"),
        ({"preset": "fats"}, "Did you mean 'fast'"),
        ({"corpora": {"../x": {"table": "t"}}}, "a name is also a folder"),
        ({"corpora": {"Classifiers": {"table": "t"}}}, "is taken"),
        ({"corpora": {"x": {"styles": {"a": {"train": "a"}}}}}, "two styles or more"),
        ({"corpora": {"x": {"table": {"path": "t", "encoding": "nope"}}}}, "unknown encoding"),
        ({"classifiers": {"x": {"table": "t", "holdout": 20}}}, "classifiers.x.holdout"),
        ({"corpora": ["x"]}, "corpora"),
    ],
)
def test_refusals(config, message):
    with pytest.raises(UserError, match=message):
        load_config(config)
