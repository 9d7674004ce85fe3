"""The typed config, and the functions that rules name their inputs with."""

import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

from restyle.config.base import ClassifierTraining
from restyle.config.classifier import TableFiles
from restyle.config.dictionary import Sources
from restyle.config.load import RESERVED, load_config
from restyle.config.vectors import (
    Benchmarks,
    Counting,
    GloveTraining,
    PieceFitting,
    Tokenising,
    Vocabulary,
)
from restyle.workflow.file_hashes import content_hash
from restyle.errors import UserError, suggest
from restyle.io.files import read_json
from restyle.paths import WORKFLOW, local_path, pretrained_name
from restyle.workflow.rule_helpers import code_hash, gpu_count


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
ENVIRONMENT = str(WORKFLOW / "envs/restyle.yaml")
COUNTING_GB = max(own.memory_mb for own in CONFIG.vectors.values()) / 1000
needs = CONFIG.compute.needs

workflow.register_resource("scrapers", 1)  # Two at once would double the load on the site.


wildcard_constraints:
    name=f"(?!(?:{'|'.join(sorted(RESERVED))})/)[^/]+",
    share=r"\d+",
    shares=r"\d+",
    generator="[^/.]+",


def many_threads(_):
    """On one machine, every core or a GPU's share of them, so that no two jobs fight over one."""
    if workflow.non_local_exec or workflow.remote_exec or not workflow.resource_settings.cores:
        return CONFIG.compute.threads
    return max(1, workflow.cores // max(1, gpu_count()))


@plain_errors()
def entry(section, wildcards):
    entries = getattr(CONFIG, section)
    if wildcards.name not in entries:
        problem = f"The config has no {section}.{wildcards.name}."
        raise UserError(f"{problem} {suggest(wildcards.name, entries)}")
    return entries[wildcards.name]


@plain_errors()
def entry_files(section, wildcards, keys):
    """An entry's files: all of them, or those under some keys."""
    files = entry(section, wildcards).files()
    files = {key: file for key, file in files.items() if not keys or key.split(".")[0] in keys}
    for key, file in files.items():
        if not (file.is_url or file.local.exists()):
            problem = f"{section}.{wildcards.name}.{key}: there is no file {file.path}."
            raise UserError(f"{problem} Paths start at the working folder.")
    return files.values()


def data_files(section, wildcards, *keys):
    """The dates of users' files are ignored, since `data_hashes` says whether they have changed.

    Snakemake takes braces in an input for a wildcard, so only `data_hashes` tracks such a path.
    """
    files = [f for f in entry_files(section, wildcards, keys) if "{" not in str(f.local)]
    return [str(file.local) if file.is_url else ancient(str(file.local)) for file in files]


def data_hashes(section, wildcards, *keys):
    return [content_hash(f.local) for f in entry_files(section, wildcards, keys) if not f.is_url]


def model_hash(model):
    return content_hash(local_path(model)) if local_path(model).is_dir() else None


def word_vectors(name):
    if name is None:
        return []
    vectors = entry("vectors", SimpleNamespace(name=name))
    kind = "pretrained" if vectors.pretrained else "extended" if vectors.init else "trained"
    return f"results/vectors/{name}/work/{kind}"


def pretrained(model, kind="pretrained"):
    return f"results/{kind}/{pretrained_name(model)}" if model else []


def classifier(wildcards):
    return entry("classifiers", wildcards)


def chosen_model(wildcards):
    if isinstance(wildcards, RecipeWildcards):
        return []  # The choices are in the recipe of `split_table`.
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
    return {"vectors": f"{work}/index", "guesser": f"{work}/guesser" if own.guesser else []}
