"""The typed config, and the functions that rules name their inputs with."""

import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

from restyle.config.base import ClassifierTraining
from restyle.config.classifier import TableFiles
from restyle.config.dictionary import Sources
from restyle.config.load import load_config
from restyle.config.style import CorpusFiles
from restyle.config.vectors import (
    Benchmarks,
    Counting,
    GloveTraining,
    PieceFitting,
    Tokenising,
    Vocabulary,
)
from restyle.errors import UserError, suggest
from restyle.files import read_json
from restyle.wiring import code_hash, folder_hashes, input_paths, pretrained_files, pretrained_name


@contextmanager
def plain_errors():
    """Snakemake would bury the message in a traceback."""
    try:
        yield
    except UserError as error:
        sys.exit(f"Error: {error}")


with plain_errors():
    CONFIG = load_config(config)

URLS = [(key, file) for key, file in CONFIG.files().items() if file.is_url]
DOWNLOADS = {file.local.name: (key, file) for key, file in reversed(URLS)}
MODELS = {pretrained_name(model): model for model in CONFIG.models()}


workflow.register_resource("scrapers", 1)  # Two at once would double the load on the site.


resource_scopes:
    gpu="local",


wildcard_constraints:
    name="[^/]+",
    generator="[^/.]+",


@plain_errors()
def entry(section, wildcards):
    entries = getattr(CONFIG, section)
    if wildcards.name not in entries:
        problem = f"The config has no {section}.{wildcards.name}."
        raise UserError(f"{problem} {suggest(wildcards.name, entries)}")
    return entries[wildcards.name]


@plain_errors()
def data_files(section, wildcards, *keys):
    """An entry's files: all of them, or those under some keys."""
    return [
        path
        for key, file in entry(section, wildcards).files().items()
        if not keys or key.split(".")[0] in keys
        for path in input_paths(file, f"{section}.{wildcards.name}.{key}")
    ]


def word_vectors(name):
    if name is None:
        return []
    vectors = entry("vectors", SimpleNamespace(name=name))
    return f"results/vectors/{name}/work/{'pretrained' if vectors.pretrained else 'trained'}"


def pretrained(model, kind="pretrained"):
    return f"results/{kind}/{pretrained_name(model)}" if model else []


def corpus(wildcards):
    return entry("corpora", wildcards)


def trained_generators(wildcards):
    names = corpus(wildcards).generators()
    return [f"results/{wildcards.name}/work/generator_{name}" for name in names]


def classifier(wildcards):
    return entry("classifiers", wildcards)


def chosen_model(wildcards):
    summary = checkpoints.split_table.get(name=wildcards.name).output.summary
    chosen = read_json(Path(summary))["model"]
    # After a change of config, the summary is stale until the checkpoint has run again.
    return pretrained(chosen) if chosen in classifier(wildcards).models() else []


def dictionary(wildcards):
    return entry("dictionaries", wildcards)


def dictionary_parts(wildcards):
    own, work = dictionary(wildcards), f"results/dictionaries/{wildcards.name}/work"
    if own.method == "bilstm":
        return {"bilstm": f"{work}/bilstm"}
    models = {"encoder": pretrained(own.encoder), "guesser": pretrained(own.guesser)}
    return {"vectors": f"{work}/index", **models}
