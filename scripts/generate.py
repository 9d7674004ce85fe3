from pathlib import Path

import pandas as pd

from restyle.stage import stage
from restyle.style.generate import generate
from restyle.style.rewriter import Rewriter
from restyle.tables import write_parquet

given, made, params = snakemake.input, snakemake.output, snakemake.params

with stage(snakemake):
    write_parquet(generate(Rewriter.load(given.model), pd.read_parquet(given.test)), Path(made[0]))
