from pathlib import Path

from restyle.workflow.stage import stage

from restyle.vectors.steps.extend_vectors import extend_vectors

given = snakemake.input

with stage(snakemake):
    extend_vectors(*map(Path, (given.init, given.vocabulary, given.pairs, snakemake.output[0])))
