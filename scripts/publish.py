from pathlib import Path

from restyle.stage import stage

import pandas as pd

from restyle.files import read_json
from restyle.style.report import style_report
from restyle.table_writer import write_csv

given, made, params = snakemake.input, snakemake.output, snakemake.params

with stage(snakemake):
    rewrites, metrics = pd.read_parquet(given.rewrites), read_json(Path(given.metrics))
    style_report(snakemake.wildcards.name, metrics, rewrites, Path(given.model), Path(made.report))
    write_csv(rewrites.drop(columns=["edits", "references"]), Path(made.table))
