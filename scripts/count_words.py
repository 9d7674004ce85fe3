from pathlib import Path

from restyle.stage import stage

import pandas as pd

from restyle.style.lexicon import Lexicon
from restyle.table_writer import write_parquet

given, made, params = snakemake.input, snakemake.output, snakemake.params

with stage(snakemake):
    styles = pd.read_parquet(given[0]).groupby("style")
    write_parquet(Lexicon.count([rows["text"] for _, rows in styles]).table, Path(made[0]))
