"""Downloads. They are local rules, since compute nodes often have no internet."""


rule download:
    output:
        "results/downloads/{name}",
    log:
        "results/logs/downloads/{name}.log",
    localrule: True
    params:
        key=lambda w: DOWNLOADS[w.name][0],
        file=lambda w: DOWNLOADS[w.name][1].model_dump(),
    script:
        "../../scripts/download.py"


rule download_model:
    input:
        lambda w: pretrained_files(MODELS[w.name]),
    output:
        directory("results/pretrained/{name}"),
    log:
        "results/logs/pretrained/{name}.log",
    localrule: True
    params:
        model=lambda w: MODELS[w.name],
    script:
        "../../scripts/download_model.py"
