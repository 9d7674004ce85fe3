"""Word vectors, trained or pretrained, and word pieces in their space."""


rule build_vocabulary:
    input:
        lambda w: data_files("vectors", w, "corpus"),
        recipe=recipe("build_vocabulary"),
    output:
        vocabulary="results/vectors/{name}/work/vocabulary.json",
        tokens="results/vectors/{name}/work/tokens.bin",
    log:
        "results/vectors/{name}/logs/build_vocabulary.log",
    resources:
        **needs(memory_gb=4, minutes=120),
    params:
        settings=lambda w: entry("vectors", w).part(Vocabulary),
        data=lambda w: data_hashes("vectors", w, "corpus"),
        code=code_hash("build_vocabulary"),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/build_vocabulary.py"


rule count_pairs:
    input:
        vocabulary=rules.build_vocabulary.output.vocabulary,
        tokens=rules.build_vocabulary.output.tokens,
        recipe=recipe("count_pairs"),
    output:
        directory("results/vectors/{name}/work/pairs"),
    log:
        "results/vectors/{name}/logs/count_pairs.log",
    threads: many_threads
    resources:
        **needs(memory_gb=1 + 2 * COUNTING_GB, minutes=120),
    params:
        settings=lambda w: entry("vectors", w).part(Counting),
        code=code_hash("count_pairs"),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/count_pairs.py"


rule train_glove:
    input:
        vocabulary=rules.build_vocabulary.output.vocabulary,
        pairs=rules.count_pairs.output[0],
        recipe=recipe("train_glove"),
    output:
        directory("results/vectors/{name}/work/trained"),
    log:
        "results/vectors/{name}/logs/train_glove.log",
    threads: many_threads
    resources:
        **needs(memory_gb=8, minutes=240),
    params:
        settings=lambda w: entry("vectors", w).part(GloveTraining),
        checkpoint="results/vectors/{name}/checkpoints/glove.safetensors",
        code=code_hash("train_glove"),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/train_glove.py"


rule extend_vectors:
    input:
        init=lambda w: word_vectors(entry("vectors", w).init),
        vocabulary=rules.build_vocabulary.output.vocabulary,
        pairs=rules.count_pairs.output[0],
        recipe=recipe("extend_vectors"),
    output:
        directory("results/vectors/{name}/work/extended"),
    log:
        "results/vectors/{name}/logs/extend_vectors.log",
    resources:
        **needs(memory_gb=16, minutes=120),
    params:
        code=code_hash("extend_vectors"),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/extend_vectors.py"


rule read_vectors:
    input:
        lambda w: data_files("vectors", w, "pretrained"),
        recipe=recipe("read_vectors"),
    output:
        directory("results/vectors/{name}/work/pretrained"),
    log:
        "results/vectors/{name}/logs/read_vectors.log",
    resources:
        **needs(memory_gb=8, minutes=60),
    params:
        file=lambda w: entry("vectors", w).pretrained.model_dump(),
        data=lambda w: data_hashes("vectors", w, "pretrained"),
        code=code_hash("read_vectors"),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/read_vectors.py"


rule evaluate_vectors:
    input:
        vectors=lambda w: word_vectors(w.name),
        files=lambda w: data_files("vectors", w, "similarity", "analogies"),
        recipe=recipe("evaluate_vectors", check="vectors"),
    output:
        model=directory("results/vectors/{name}/work/result/model"),
        metrics="results/vectors/{name}/work/result/metrics.json",
        report="results/vectors/{name}/work/result/report.html",
        text=temp("results/vectors/{name}/work/result/vectors.txt"),
    log:
        "results/vectors/{name}/logs/evaluate_vectors.log",
    threads: many_threads
    resources:
        **needs(memory_gb=8, minutes=60),
    params:
        files=lambda w: entry("vectors", w).part(Benchmarks),
        data=lambda w: data_hashes("vectors", w, "similarity", "analogies"),
        code=code_hash("evaluate_vectors", "vectors.html"),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/evaluate_vectors.py"


rule split_words:
    input:
        vectors=lambda w: word_vectors(entry("wordpieces", w).vectors),
        tokenizer=lambda w: pretrained(entry("wordpieces", w).tokenizer, "tokenizers"),
        corpus=lambda w: data_files("wordpieces", w),
        recipe=recipe("split_words"),
    output:
        directory("results/wordpieces/{name}/work/split"),
    log:
        "results/wordpieces/{name}/logs/split_words.log",
    resources:
        **needs(memory_gb=4, minutes=60),
    params:
        settings=lambda w: entry("wordpieces", w).part(Tokenising),
        tokenizer=lambda w: entry("wordpieces", w).tokenizer,
        data=lambda w: data_hashes("wordpieces", w),
        code=code_hash("split_words"),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/split_words.py"


rule fit_pieces:
    input:
        vectors=lambda w: word_vectors(entry("wordpieces", w).vectors),
        split=rules.split_words.output[0],
        recipe=recipe("fit_pieces"),
    output:
        model=directory("results/wordpieces/{name}/work/result/model"),
        embeddings="results/wordpieces/{name}/work/result/embeddings.safetensors",
        metrics="results/wordpieces/{name}/work/result/metrics.json",
        text=temp("results/wordpieces/{name}/work/result/vectors.txt"),
    log:
        "results/wordpieces/{name}/logs/fit_pieces.log",
    threads: many_threads
    resources:
        **needs(memory_gb=8, minutes=60),
    params:
        settings=lambda w: entry("wordpieces", w).part(PieceFitting),
        code=code_hash("fit_pieces"),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/fit_pieces.py"
