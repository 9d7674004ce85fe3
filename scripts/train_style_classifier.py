from pathlib import Path

import pandas as pd

from restyle.checkpoints import checkpointed
from restyle.classifier.train import train_classifier
from restyle.config.base import ClassifierTraining
from restyle.sampling import even_sample
from restyle.stage import fingerprint, stage
from restyle.style.words import join, split

given, made, params = snakemake.input, snakemake.output, snakemake.params

with stage(snakemake):
    train, settings = pd.read_parquet(given.train), ClassifierTraining(**params.settings)
    styles = train["style"].cat
    train = train.iloc[even_sample(styles.codes.to_numpy(), settings.examples, params.seed)]
    with checkpointed(Path(params.checkpoint), fingerprint(snakemake)) as checkpoint:
        train_classifier(
            [join(split(text)) for text in train["text"]],
            list(train["style"]),
            list(styles.categories),
            Path(given.model),
            settings,
            params.seed,
            Path(made[0]),
            checkpoint,
        )
