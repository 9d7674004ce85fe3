from pathlib import Path

from restyle.workflow.network_stage import training_stage

from restyle.classifier.steps.train_classifier import train_classifier
from restyle.config.base import ClassifierTraining

given, made, params = snakemake.input, snakemake.output, snakemake.params

with training_stage(snakemake) as checkpoint:
    inputs, settings = map(Path, (given.train, given.model)), ClassifierTraining(**params.settings)
    train_classifier(*inputs, settings, params.separator, params.seed, Path(made[0]), checkpoint)
