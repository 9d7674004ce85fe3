from pathlib import Path

import pandas as pd

from restyle.dictionary.embed import embed_texts
from restyle.stage import stage

given, made, params = snakemake.input, snakemake.output, snakemake.params

with stage(snakemake):
    embed_texts(pd.read_parquet(given.senses), Path(given.model), Path(made[0]))
