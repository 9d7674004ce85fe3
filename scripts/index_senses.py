from pathlib import Path

import pandas as pd

from restyle.dictionary.embed import embed_texts
from restyle.network_stage import network_stage

given, made, params = snakemake.input, snakemake.output, snakemake.params

with network_stage(snakemake):
    embed_texts(pd.read_parquet(given.senses), Path(given.model), Path(made[0]))
