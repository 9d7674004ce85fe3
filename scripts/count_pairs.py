from pathlib import Path

from restyle.stage import stage

from restyle.config.vectors import Counting
from restyle.cores import real_cores
from restyle.files import read_json
from restyle.vectors.cooccur import count

given, made, params = snakemake.input, snakemake.output, snakemake.params

with stage(snakemake):
    words, threads = read_json(Path(given.vocabulary))["words"], real_cores(snakemake.threads)
    count(Path(given.tokens), len(words), Counting(**params.settings), threads, Path(made[0]))
