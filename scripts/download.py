from pathlib import Path

from restyle.config.base import File
from restyle.download import download
from restyle.stage import stage

given, made, params = snakemake.input, snakemake.output, snakemake.params

with stage(snakemake):
    download(File(**params.file), params.key, Path(made[0]))
