"""Word vectors, trained or pretrained, and word pieces in their space."""


rule build_vocabulary:
    input:
        lambda w: data_files("vectors", w, "corpus"),
    output:
        vocabulary="results/vectors/{name}/work/vocabulary.json",
        tokens="results/vectors/{name}/work/tokens.bin",
    log:
        "results/vectors/{name}/logs/build_vocabulary.log",
    params:
        settings=lambda w: entry("vectors", w).part(Vocabulary),
        folders=lambda w: folder_hashes(entry("vectors", w).corpus),
        code=code_hash("build_vocabulary"),
    script:
        "../../scripts/build_vocabulary.py"


rule count_pairs:
    input:
        vocabulary=rules.build_vocabulary.output.vocabulary,
        tokens=rules.build_vocabulary.output.tokens,
    output:
        directory("results/vectors/{name}/work/pairs"),
    log:
        "results/vectors/{name}/logs/count_pairs.log",
    threads: workflow.cores
    params:
        settings=lambda w: entry("vectors", w).part(Counting),
        code=code_hash("count_pairs"),
    script:
        "../../scripts/count_pairs.py"


rule train_glove:
    input:
        vocabulary=rules.build_vocabulary.output.vocabulary,
        pairs=rules.count_pairs.output[0],
    output:
        directory("results/vectors/{name}/work/trained"),
    log:
        "results/vectors/{name}/logs/train_glove.log",
    threads: workflow.cores
    params:
        settings=lambda w: entry("vectors", w).part(GloveTraining),
        checkpoint="results/vectors/{name}/checkpoints/glove.safetensors",
        code=code_hash("train_glove"),
    script:
        "../../scripts/train_glove.py"


rule read_vectors:
    input:
        lambda w: data_files("vectors", w, "pretrained"),
    output:
        directory("results/vectors/{name}/work/pretrained"),
    log:
        "results/vectors/{name}/logs/read_vectors.log",
    params:
        file=lambda w: entry("vectors", w).pretrained.model_dump(),
        code=code_hash("read_vectors"),
    script:
        "../../scripts/read_vectors.py"


rule evaluate_vectors:
    input:
        vectors=lambda w: word_vectors(w.name),
        files=lambda w: data_files("vectors", w, "similarity", "analogies"),
    output:
        model=directory("results/vectors/{name}/model"),
        metrics="results/vectors/{name}/metrics.json",
        report="results/vectors/{name}/report.html",
        text="results/vectors/{name}/vectors.txt",
    log:
        "results/vectors/{name}/logs/evaluate_vectors.log",
    threads: workflow.cores
    params:
        files=lambda w: entry("vectors", w).part(Benchmarks),
        folders=lambda w: folder_hashes(entry("vectors", w).similarity + entry("vectors", w).analogies),
        code=code_hash("evaluate_vectors", "vectors.html"),
    script:
        "../../scripts/evaluate_vectors.py"


rule split_words:
    input:
        vectors=lambda w: word_vectors(entry("wordpieces", w).vectors),
        tokenizer=lambda w: pretrained(entry("wordpieces", w).tokenizer, "tokenizers"),
        corpus=lambda w: data_files("wordpieces", w),
    output:
        directory("results/wordpieces/{name}/work/split"),
    log:
        "results/wordpieces/{name}/logs/split_words.log",
    params:
        settings=lambda w: entry("wordpieces", w).part(Tokenising),
        tokenizer=lambda w: entry("wordpieces", w).tokenizer,
        folders=lambda w: folder_hashes(entry("wordpieces", w).corpus),
        code=code_hash("split_words"),
    script:
        "../../scripts/split_words.py"


rule fit_pieces:
    input:
        vectors=lambda w: word_vectors(entry("wordpieces", w).vectors),
        split=rules.split_words.output[0],
    output:
        model=directory("results/wordpieces/{name}/model"),
        embeddings="results/wordpieces/{name}/embeddings.safetensors",
        metrics="results/wordpieces/{name}/metrics.json",
        text="results/wordpieces/{name}/vectors.txt",
    log:
        "results/wordpieces/{name}/logs/fit_pieces.log",
    threads: workflow.cores
    params:
        settings=lambda w: entry("wordpieces", w).part(PieceFitting),
        code=code_hash("fit_pieces"),
    script:
        "../../scripts/fit_pieces.py"
