from pathlib import Path

from restyle.checkpoints import checkpointed
from restyle.config.style import GeneratorTraining
from restyle.stage import fingerprint, stage
from restyle.style.examples import read_examples
from restyle.style.train import train_generator

given, made, params = snakemake.input, snakemake.output, snakemake.params

with stage(snakemake):
    examples = read_examples(given.examples, params.methods)
    settings = GeneratorTraining(**params.settings)
    with checkpointed(Path(params.checkpoint), fingerprint(snakemake)) as checkpoint:
        train_generator(
            examples, Path(given.model), settings, params.seed, Path(made[0]), checkpoint
        )
