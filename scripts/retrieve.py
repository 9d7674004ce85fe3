from pathlib import Path

from restyle.stage import stage

import pandas as pd

from restyle.style.retrieve import build_index

given, made, params = snakemake.input, snakemake.output, snakemake.params

with stage(snakemake):
    build_index(pd.read_parquet(given[0]), Path(made[0]))
