from pathlib import Path

from restyle.pretrained import fetch_pretrained
from restyle.stage import stage

given, made, params = snakemake.input, snakemake.output, snakemake.params

with stage(snakemake, recorded=False):
    fetch_pretrained(params.model, Path(made[0]), snakemake.wildcards.kind == "tokenizers")
