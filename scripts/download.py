from pathlib import Path

from restyle.stage import stage

from restyle.download import download

given, made, params = snakemake.input, snakemake.output, snakemake.params

with stage(snakemake, recorded=False):
    key, file = params.source
    download(file, key, Path(made[0]))
