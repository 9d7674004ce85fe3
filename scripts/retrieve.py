from pathlib import Path

import pandas as pd

from restyle.stage import stage
from restyle.style.retrieve import build_index

given, made, params = snakemake.input, snakemake.output, snakemake.params

with stage(snakemake):
    build_index(pd.read_parquet(given[0]), Path(made[0]))
