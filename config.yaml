# restyle's built-in settings. A config.yaml in your working folder is laid over them, then
# --configfile and --config. docs/config.md explains the rules.

preset: fast  # fast (minutes on a laptop) | full (larger models, all the data) | paper
seed: 0

compute:  # Where jobs run. Changing this reruns nothing. docs/clusters.md explains it.
  gpus: 1  # For each training job. 0 uses none, as on a cluster that has none.
  threads: 8  # For each heavy job on a cluster.
  account: null  # These four are SLURM's. null leaves each to the cluster.
  partition: null
  gpu_partition: null
  gpu_type: null

# Overrides for every corpus, with the keys of presets.fast.style. A corpus takes them too.
style: {}
# Overrides for every table's classifier, with the keys of presets.fast.classification.
classification: {}
# Likewise for every entry in `vectors`, in `wordpieces` and in `dictionaries`.
glove: {}
pieces: {}
lookup: {}

presets:
  fast:
    style:
      auto:  # What `auto` stands for below, by the text's script: [English, other languages].
        classifier: [intfloat/e5-small-v2, sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2]
        encoder: [sentence-transformers/all-MiniLM-L6-v2, sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2]
        language_model: [distilbert/distilgpt2, Qwen/Qwen2.5-0.5B]
        chat_model: [HuggingFaceTB/SmolLM2-1.7B-Instruct, Qwen/Qwen3-1.7B]
        seq2seq: [facebook/bart-base, facebook/mbart-large-50]
        judge: [openai-community/gpt2, facebook/xglm-564M]
      classifier:  # Tells the styles apart, shows which words carry them, and ranks rewrites.
        model: auto  # Or a Hugging Face name, or a folder.
        # The budget over all epochs, drawn evenly from the styles; null for none. Where texts
        # average over 50 bytes, each counts as that much more than one example.
        examples: 32000
        epochs: 2
        min_steps: 50  # A small corpus gets more epochs, to take this many steps.
        batch: 64
        rate: 8.0e-5
        warmup: 0.1  # The share of the steps over which the rate rises. It then falls to 0.
        dropout: 0.0
        max_tokens: 128  # Longer text is read in windows, never cut.
        head: cosine  # cosine: on the mean of the tokens | linear: on [CLS]
        label_smoothing: 0.0
        freeze_embeddings: true
        balance: true  # Weigh each style the same, however many sentences it has.
      heads:
        sentences: 100  # Dev sentences of each style that choose the attention head.
      delete:  # Makes the generator's training examples.
        examples: 9000  # The generator's budget, counted likewise.
        epochs: 2  # Passes over the corpus within that budget, each with new gaps.
        min_examples: 3000  # A small corpus gets more passes, to reach this.
        methods: {b_gst: 0.3, g_gst: 0.12, edit: 0.58}  # Each one's share of the examples.
        writes: gaps  # gaps: only the new words | sentence: all of it, as in the paper
        min_confidence: 0.7  # Leave out sentences whose style the classifier doubts.
        pairing_model: auto  # A sentence encoder, which pairs phrases across styles.
      retrieve:
        vectors: null  # Retrieve by TF-IDF. Or name an entry in `vectors`, such as glove6b.
      generator:
        model: auto  # Any causal language model.
        shared: true  # One generator for all methods, or else one each.
        batch: 64
        rate: 3.0e-4
        warmup: 0.05
        dropout: 0.0
        freeze_embeddings: true
      teacher:  # Rewrites training sentences, to make pairs. `teacher: null` turns it off.
        model: auto  # Any chat model. The English one is 3.4 GB.
        sentences: 1440  # Its budget, counted as above. With no teacher, the search takes these on.
        jobs: 1  # Split them among this many jobs, for a cluster.
        url: null  # A server that speaks OpenAI's chat protocol. The sentences are sent there.
        key_env: null  # The environment variable that holds its key.
        in_flight: 8  # Requests to it at a time.
      filter:
        search_sentences: 256  # Sentences that the search rewrites, to make more pairs.
        min_confidence: 0.6  # Keep the teacher's pairs that are this likely to be right.
      editor:  # Learns from the pairs, and writes `output`. `editor: null` leaves that to the search.
        model: auto  # Any sequence-to-sequence model.
        examples: 20000  # The budget over all epochs, counted as above.
        epochs: 2
        min_steps: 80  # A few pairs get more epochs, to take this many steps.
        batch: 32
        rate: 1.0e-4
        warmup: 0.06
        dropout: 0.0
        freeze_embeddings: true
      decode:  # Changing these retrains nothing, but for the last two, which the filter uses.
        editor_beams: 8  # The editor's candidates for a sentence.
        deletions: 3  # The search's ways of deleting, and of inserting, for each method.
        beams: 4  # The search's fills for each way.
        finalists: 4  # The most candidates that get the dear measures.
        min_confidence: 0.5  # `restyle rewrite` leaves a sentence as it is below this.
        rank: blend  # blend: style, content and grammar | classifier: style alone
        strength: 0.5  # 0 favours content, 1 favours style.
        fluency: 1.0  # The weight of grammar.
        meaning: 0.4  # The weight of staying on the subject.
        fluency_model: auto  # Any causal language model.
        meaning_model: auto  # Any sentence encoder.
      generate:
        jobs: 1  # Split the test set among this many jobs, for a cluster.
      judges:  # These only score. They never train or rank.
        fluency_model: auto
        style_model: null  # A ready-made classifier, beside the n-gram judge of every corpus.
        style_labels: {}  # Its label for each style, where the names differ.
    classification:  # The keys without a comment are as in style.classifier.
      model: auto  # auto picks one of the next two by the text's script. Or name any encoder.
      english_model: sentence-transformers/all-MiniLM-L12-v2
      multilingual_model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
      holdout: 0.2  # The share of each class to test on, where no test table is given.
      examples: 200000
      epochs: 5
      min_steps: 150
      batch: 32
      rate: 1.0e-4
      warmup: 0.1
      dropout: 0.0
      max_tokens: 256
      head: cosine
      label_smoothing: 0.1
      freeze_embeddings: true
      balance: false
    glove:
      tokens: words  # words: split off and drop punctuation | spaces: the text is already split
      lowercase: true
      boundary: line  # Where windows end. line | paragraph, for text wrapped at a fixed width
      min_count: 5  # Rarer words are taken out before windows are drawn.
      max_words: null
      window: 10  # Words on each side.
      distance_weighting: true  # A pair counts 1 / distance, or else 1.
      memory_mb: 1000  # What counting may hold. Past it, counts spill to disk.
      dim: 50
      epochs: 15
      x_max: 10  # Pairs count for more up to this many co-occurrences,
      alpha: 0.75  # as this power of their share of it.
      rate: 0.05
      similarity: []  # Files of `word word rating`, or folders of them, to score on.
      analogies: []  # Likewise, of `a b c d`.
    pieces:
      tokenizer: google-bert/bert-base-uncased  # Any WordPiece tokenizer.
      tokens: words  # How the corpus is read, as in glove.
      lowercase: true
      smoothing: 0.1  # Added to each word's count, so that words outside the corpus train too.
      sweeps: 60
      holdout: 0.05  # The share of multi-piece words that composed vectors are tested on.
    lookup:
      method: search  # search: among the definitions | bilstm: regress onto word vectors
      encoder: sentence-transformers/all-mpnet-base-v2  # Compares a description with each sense.
      guesser: FacebookAI/roberta-base  # A masked language model that guesses the word, or null.
      split_by: definition  # What is held out to test on. definition | row
      max_queries: 1000  # Of each held-out split.
      bilstm:  # The keys without a comment are as in style.classifier.
        model: sentence-transformers/all-MiniLM-L6-v2
        vectors: glove6b  # An entry in `vectors`.
        hidden: 256  # In each direction.
        examples: 100000
        epochs: 50
        batch: 64
        rate: 2.0e-4
        warmup: 0.05
        dropout: 0.0
        freeze_embeddings: true

  # The other presets say how they differ from fast.
  full:
    style:
      auto:
        classifier: [google-bert/bert-base-uncased, FacebookAI/xlm-roberta-base]
        language_model: [openai-community/gpt2-medium, Qwen/Qwen2.5-0.5B]
        encoder: [sentence-transformers/all-mpnet-base-v2, sentence-transformers/paraphrase-multilingual-mpnet-base-v2]
      classifier: {examples: null, rate: 4.0e-5, dropout: 0.1}
      delete: {examples: null, epochs: 3}
      generator: {rate: 1.0e-4, dropout: 0.1}
      teacher: {sentences: 40000}
      filter: {search_sentences: 4000}
      editor: {examples: null, dropout: 0.1}
      decode: {deletions: 8, beams: 8, finalists: 8}
    classification:
      english_model: sentence-transformers/all-mpnet-base-v2
      multilingual_model: FacebookAI/xlm-roberta-base
      examples: null
      rate: 4.0e-5
      dropout: 0.1
      max_tokens: 512
    lookup:
      bilstm: {model: google-bert/bert-base-uncased, examples: null, epochs: 10, rate: 5.0e-5}

  paper:  # Sudhakar, Upadhyay and Maheswaran, EMNLP 2019.
    style:
      classifier:
        model: google-bert/bert-base-uncased
        examples: null
        epochs: 1
        min_steps: 0
        batch: 32
        rate: 5.0e-5
        dropout: 0.1
        max_tokens: 70
        head: linear
        freeze_embeddings: false
        balance: false
      delete:
        examples: null
        epochs: 1
        min_examples: 0
        methods: {b_gst: 1, g_gst: 1, edit: 0}
        writes: sentence
        min_confidence: 0
      generator:
        model: openai-community/openai-gpt
        shared: false
        batch: 32
        rate: 6.25e-5
        dropout: 0.1
        freeze_embeddings: false
      teacher: null
      editor: null
      decode: {beams: 5, finalists: 10, min_confidence: 0, rank: classifier}
    classification:  # MathWorks' example. Its Japanese model is tohoku-nlp/bert-base-japanese.
      english_model: google-bert/bert-base-uncased
      multilingual_model: google-bert/bert-base-multilingual-cased
      examples: null
      epochs: 4
      min_steps: 0
      rate: 1.0e-5
      dropout: 0.1
      head: linear
      label_smoothing: 0.0
      freeze_embeddings: false
    lookup:
      method: bilstm
      bilstm:
        model: google-bert/bert-base-uncased
        examples: null
        rate: 2.0e-5
        warmup: 0.0
        dropout: 0.1
        freeze_embeddings: false

# Each classifier builds results/classifiers/NAME/metrics.json. For example:
#
#   faults: {table: reports.csv, text: Description, label: Category}
#   moods: {table: comments.csv, label: emotions, label_separator: ";"}  # Several labels a row.
#   jp: {table: reports_jp.csv, header: false, text: 1, label: 2}
classifiers:
  demo: {table: "bundled:demo/messages.csv", text: Message, label: Topic}  # Model-written.

# Each builds results/vectors/NAME/vectors.txt, from files, folders and archives or ready-made:
#
#   mine: {corpus: corpus.txt, dim: 100}
#   theirs: {pretrained: glove.txt}
vectors:
  moby:  # Moby Dick, from NLTK's selection of Project Gutenberg.
    corpus:
      path: https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/gutenberg.zip
      member: gutenberg/melville-moby_dick.txt
    boundary: paragraph
    epochs: 50
  glove6b:  # These four are from Pennington, Socher and Manning, 2014.
    pretrained:
      path: https://nlp.stanford.edu/data/glove.6B.zip
      member: glove.6B.100d.txt  # Or 50d, 200d, 300d.
      sha256: 617afb2fe6cbd085c235baf7a465b96f4112bd7f7ccb2b2cbd649fed9cbcf2fb
  glove42b:
    pretrained: https://huggingface.co/stanfordnlp/glove/resolve/main/glove.42B.300d.zip
  glove840b:
    pretrained: https://huggingface.co/stanfordnlp/glove/resolve/main/glove.840B.300d.zip
  glovetwitter:
    pretrained:
      path: https://huggingface.co/stanfordnlp/glove/resolve/main/glove.twitter.27B.zip
      member: glove.twitter.27B.100d.txt

# Each builds results/wordpieces/NAME/vectors.txt. The corpus says how much each word matters.
wordpieces:
  bert:
    vectors: glove6b
    corpus:  # IMDB reviews, from Maas et al. 2011.
      path: https://ai.stanford.edu/~amaas/data/sentiment/aclImdb_v1.tar.gz
      sha256: c40f74a18d3b61f90feba1e17730e0d38e8b97c05fde7008942e91923d1658fe

# Each builds results/dictionaries/NAME/metrics.json. docs/dictionary.md has all the keys.
#
#   jargon: {glossaries: [terms.csv], descriptions: [questions.csv]}
dictionaries:
  english: {wordnet: true}  # Princeton's WordNet 3.0, as NLTK serves it. Or name a copy.

# Each corpus builds results/NAME/outputs.csv. Add your own in any of these forms:
#
#   support:
#     styles:
#       curt: {train: curt.txt, test: curt_test.txt, references: [curt_rewritten.txt]}
#       polite: {train: polite.txt}
#   tickets: {table: tickets.csv, text: Message, label: Tone}
#   plain: {pairs: edits.xlsx, columns: {legal: Before, plain: After}, targets: [plain]}
#   friendly:
#     styles:
#       curt: {train: curt.txt}
#       warm: {describe: "Warm and courteous, as to a valued customer."}
corpora:
  demo:  # Model-written review sentences, bundled with restyle.
    held_out: 25
    pairs: "bundled:demo/pairs.csv"  # Enough to stand in for a teacher, which is a large download.
    teacher: {model: null, sentences: 0}
    editor: {examples: 6000}
    neutral: "bundled:sentiment/neutral.txt"  # Sentences of plain fact, which have no style.
    judges: &sentiment
      style_model: distilbert/distilbert-base-uncased-finetuned-sst-2-english
    styles:
      negative: {train: "bundled:demo/negative.txt"}
      positive: {train: "bundled:demo/positive.txt"}

  yelp:  # Li et al. 2018, with three more references from Luo et al. 2019.
    judges: *sentiment
    pairs: "bundled:demo/pairs.csv"  # Model-written. The teacher's pairs are added to them.
    neutral: "bundled:sentiment/neutral.txt"
    styles:
      negative:
        describe: "A complaint: every opinion in it is bad."
        train:
          path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/yelp/sentiment.train.0
        dev:
          path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/yelp/sentiment.dev.0
          sha256: 085ac5d10594f7a433c00c13a8cb10940a43b4a0d777d2d99b265a639fdfcfec
        test:
          path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/yelp/sentiment.test.0
          sha256: 29f23d6fe163a85ffe0aad31d54435bb8a65c3837767bebcd718f2c47d201cc4
        references:
          - path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/yelp/reference.0
            sha256: a0a162722a4dcbc2d38fd9770f37d39f383777e0c545a6df5cd7ac58247d7a77
          - path: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/references/yelp/reference1.0
            sha256: 027eebd99881c962fcfc307cef700d7a4dad660bbbe56798b1b5b50848695318
          - path: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/references/yelp/reference2.0
            encoding: gbk  # One line has a GBK character.
          - path: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/references/yelp/reference3.0
            sha256: 48fcde5e4c31b0d5557ce23a916788f3ab63158c6dc2127d1699af69e1e882fb
      positive:
        describe: "Praise: every opinion in it is good."
        train:
          path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/yelp/sentiment.train.1
        dev:
          path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/yelp/sentiment.dev.1
          sha256: b9c49b3b9b761cdd3daa3ca554aaaf97d3f3a46b264894f483704a8d6c143f07
        test:
          path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/yelp/sentiment.test.1
          sha256: e42be2064b93be77b223e67d1ae3d297bbc6a38195017f3f195c1e3b58f72077
        references:
          - path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/yelp/reference.1
            sha256: 5cc4011b1e7fdd72a3c56786a02ab2e50caf08ffd3bbd70bde854322e809f734
          - path: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/references/yelp/reference1.1
            sha256: fcfddaca014fd1ca15f168519abca1ec8446ac32b09fb4e03c13cabecf9e7b5c
          - path: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/references/yelp/reference2.1
            sha256: eae00138a54354e190459ede15d327b7de469a5e98fb459eddda66c06fcf35f4
          - path: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/references/yelp/reference3.1
            sha256: df2bd05e05e133b324b3cdff32a9af5d49130ec1a3177eaa05a2afa7fac57a62

  amazon:  # Li et al. 2018.
    judges: *sentiment
    pairs: "bundled:sentiment/pairs.csv"  # Ten model-written examples for the teacher.
    teacher: {sentences: 2880}
    neutral: "bundled:sentiment/neutral.txt"
    styles:
      negative:
        describe: "A complaint: every opinion in it is bad."
        train:
          path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/amazon/sentiment.train.0
        dev:
          path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/amazon/sentiment.dev.0
          sha256: e0c1a1e932b9b15dd0ea0359aa7ab5a030c3ec670c5655235bbb8332e9b28b70
        test:
          path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/amazon/sentiment.test.0
          sha256: 3158a8f7bd203b4afb734fe53f38240655fe0af1be4e737509a9c2255dd45989
        references:
          - path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/amazon/reference.0
            sha256: adff4326eebfcbebbb2076991f417214b57896011366c5d2132112a7b90035fc
      positive:
        describe: "Praise: every opinion in it is good."
        train:
          path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/amazon/sentiment.train.1
        dev:
          path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/amazon/sentiment.dev.1
          sha256: 749cf819514cba63d5fedf1efc535a7c79d5292c0285803c7c2f323fe08cbc20
        test:
          path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/amazon/sentiment.test.1
          sha256: 16939420fd312b8b0d9ba818a0fadbeb6d37b9b620fe80806020ac48ec817466
        references:
          - path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/amazon/reference.1
            sha256: 07ce244c105853e871eecfb64b58470dd76af282599042a1d6e3ab537629412c

  imagecaption:  # Li et al. 2018. Both test files hold the same factual captions.
    pairs: "bundled:captions/pairs.csv"  # Six model-written examples for the teacher.
    teacher: {sentences: 2880}
    styles:
      humorous:
        describe: "The same scene, with a short joke at the end."
        train:
          path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/imagecaption/sentiment.train.0
          sha256: 5e9818f2cd088eee1041624e8bee4ba06e4c6e7b7f170ea73d6e23246eb0288c
        dev:
          path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/imagecaption/sentiment.dev.0
          sha256: 26516739a7b97ebd57b9e786f676cc8329dc646a79c30806f27e4adf5a7d6f66
        test:
          path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/imagecaption/sentiment.test.0
          sha256: bcb7d8ccd81027a2d69b19998428875c9fd946233437e8c9c822174354cdc0e5
        references:
          - path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/imagecaption/reference.0
            sha256: cbd5d681611d0b283e8944a234b156c5f17895fca885daea2c3fd4f676918b72
      romantic:
        describe: "The same scene, with a few words of love or tenderness at the end."
        train:
          path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/imagecaption/sentiment.train.1
          sha256: 1b3c4b57686d5f23a176085492c8d75ec5daf340b8ea30f61e8462df74ebb28c
          encoding: gbk  # One line has a GBK character.
        dev:
          path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/imagecaption/sentiment.dev.1
          sha256: 02ec2b1e89562004f9a0a4f33dd6b6e9b6aecda57f5e8d9c8b9d6153d4bb22fe
        test:
          path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/imagecaption/sentiment.test.1
          sha256: bcb7d8ccd81027a2d69b19998428875c9fd946233437e8c9c822174354cdc0e5
        references:
          - path: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/imagecaption/reference.1
            sha256: 04052872d45f574cd8150dcb77130d00f111bf8bc576dd9441562a32ee81fd7f

  political:  # Prabhumoye et al. 2018.
    max_test: 500
    styles:
      democratic:
        train:
          path: http://tts.speech.cs.cmu.edu/style_models/political_data.tar
          member: political_data/democratic_only.train.en
          prefix: democratic
          unescape: true
        dev:
          path: http://tts.speech.cs.cmu.edu/style_models/political_data.tar
          member: political_data/democratic_only.dev.en
          prefix: democratic
          unescape: true
        test:
          path: http://tts.speech.cs.cmu.edu/style_models/political_data.tar
          member: political_data/democratic_only.test.en
          prefix: democratic
          unescape: true
      republican:
        train:
          path: http://tts.speech.cs.cmu.edu/style_models/political_data.tar
          member: political_data/republican_only.train.en
          prefix: republican
          unescape: true
        dev:
          path: http://tts.speech.cs.cmu.edu/style_models/political_data.tar
          member: political_data/republican_only.dev.en
          prefix: republican
          unescape: true
        test:
          path: http://tts.speech.cs.cmu.edu/style_models/political_data.tar
          member: political_data/republican_only.test.en
          prefix: republican
          unescape: true

  gender:  # Prabhumoye et al. 2018.
    max_test: 500
    styles:
      male:
        train:
          path: http://tts.speech.cs.cmu.edu/style_models/gender_data.tar
          member: gender_data/male_only.train.en
          prefix: male
          unescape: true
        dev:
          path: http://tts.speech.cs.cmu.edu/style_models/gender_data.tar
          member: gender_data/male_only.dev.en
          prefix: male
          unescape: true
        test:
          path: http://tts.speech.cs.cmu.edu/style_models/gender_data.tar
          member: gender_data/male_only.test.en
          prefix: male
          unescape: true
      female:
        train:
          path: http://tts.speech.cs.cmu.edu/style_models/gender_data.tar
          member: gender_data/female_only.train.en
          prefix: female
          unescape: true
        dev:
          path: http://tts.speech.cs.cmu.edu/style_models/gender_data.tar
          member: gender_data/female_only.dev.en
          prefix: female
          unescape: true
        test:
          path: http://tts.speech.cs.cmu.edu/style_models/gender_data.tar
          member: gender_data/female_only.test.en
          prefix: female
          unescape: true
