"""A classifier for a table."""


checkpoint split_table:
    """A checkpoint, because `model: auto` must see the text before a model is downloaded."""
    input:
        lambda w: data_files("classifiers", w),
        recipe=recipe("split_table"),
    output:
        train="results/classifiers/{name}/data/train.parquet",
        test="results/classifiers/{name}/data/test.parquet",
        summary="results/classifiers/{name}/data/summary.json",
    log:
        "results/classifiers/{name}/logs/split_table.log",
    resources:
        **needs(memory_gb=4, minutes=15),
    params:
        files=lambda w: classifier(w).part(TableFiles),
        holdout=lambda w: classifier(w).holdout,
        model=lambda w: classifier(w).model,
        choices=lambda w: [classifier(w).english_model, classifier(w).multilingual_model],
        seed=lambda w: classifier(w).seed,
        data=lambda w: data_hashes("classifiers", w),
        code=code_hash("split_table"),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/split_table.py"


rule train_classifier:
    input:
        train=rules.split_table.output.train,
        model=chosen_model,
        recipe=recipe("train_classifier"),
    output:
        directory("results/classifiers/{name}/work/classifier"),
    log:
        "results/classifiers/{name}/logs/train_classifier.log",
    threads: many_threads
    resources:
        **needs(memory_gb=8, minutes=120, gpu="training"),
    params:
        settings=lambda w: classifier(w).part(ClassifierTraining),
        separator=lambda w: classifier(w).label_separator,
        seed=lambda w: classifier(w).seed,
        checkpoint="results/classifiers/{name}/checkpoints/classifier.safetensors",
        code=code_hash("train_classifier"),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/train_classifier.py"


rule test_classifier:
    input:
        classifier=rules.train_classifier.output[0],
        train=rules.split_table.output.train,
        test=rules.split_table.output.test,
        summary=rules.split_table.output.summary,
        recipe=recipe("test_classifier"),
    output:
        model=directory("results/classifiers/{name}/work/result/model"),
        metrics="results/classifiers/{name}/work/result/metrics.json",
        predictions="results/classifiers/{name}/work/result/predictions.csv",
        report="results/classifiers/{name}/work/result/report.html",
    log:
        "results/classifiers/{name}/logs/test_classifier.log",
    threads: many_threads
    resources:
        **needs(memory_gb=8, minutes=60, gpu="one"),
    params:
        table=lambda w: {"text": classifier(w).text, "header": classifier(w).header},
        seed=lambda w: classifier(w).seed,
        code=code_hash("test_classifier", "classifier.html"),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/test_classifier.py"
