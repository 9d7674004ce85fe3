from pathlib import Path

from restyle.stage import stage

from restyle.config.style import CorpusFiles
from restyle.style.tidy import tidy
from restyle.table_writer import write_parquet

given, made, params = snakemake.input, snakemake.output, snakemake.params

with stage(snakemake):
    for split, table in tidy(CorpusFiles(**params.settings), params.seed).items():
        write_parquet(table, Path(made[split]))
