from pathlib import Path

from restyle.stage import stage

from restyle.pretrained import fetch_pretrained

given, made, params = snakemake.input, snakemake.output, snakemake.params

with stage(snakemake, recorded=False):
    fetch_pretrained(params.model, Path(made[0]), snakemake.wildcards.kind == "tokenizers")
