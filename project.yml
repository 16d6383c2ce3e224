title: spacy-ds-wsd
description: Training, evaluation and benchmarks. docs/benchmarks.md describes each workflow.

vars:
  # `auto` is en_core_web_sm where it is installed, and a blank pipeline otherwise.
  base: auto
  # Folders of the two test collections that must be fetched by hand.
  senseval3: ../shared/senseval3-lexical-sample
  wsd_eval: ../shared/wsd-eval
  # The acronym sets, raw Wikipedia and Wikinews, and the Interlingual Index's map to WordNet 3.0.
  glossaries: ../shared/glossaries
  text: ../shared/text
  ili_map: ../shared/ili-map-pwn30.tab.gz
  # SemEval-2015 in Spanish and Italian.
  multilingual: ../shared/multilingual
  # Where Debian 12's postgresql-doc-15, python3.11-doc, git-doc and gnucash-docs put their pages.
  manuals: /usr/share/doc
  # Checkouts, as OWNER/NAME, of the repositories that recipes/present_day/real_text.py lists.
  real_text: corpus/real-text
  # A frontier model's recorded answers to senseval2 and semeval2013, as key files.
  asked: ../shared/asked

directories: [corpus, training, metrics]

workflows:
  all: [convert, train, evaluate, table-one]
  demo: [demo-train, demo-evaluate, demo-table]
  wordnet: [build-wordnet]
  accuracy: [table-one-variants, four-words, senseval3, novelty, ablation]
  bert: [export-bert, bert-layers, bert-test]
  all-words: [score-wordnet, present-day, real-text, ignorance, relations]
  semi-supervised: [few-senseval3, few-words, few-picture, few-harm, few-scale]
  glossary: [glossary-mixes, glossary-scale, russian]
  unlisted: [unlisted-lists, unlisted-field]
  languages: [languages-download, languages-score, languages-speed]
  workbench: [suggest, steering, labelling]
  discovery: [discover-abbreviations, discover-senses, discover-jargon, discover-scale]
  asking: [ask-replay, ask-labeller, ask-local]
  benchmark: [speed, training-cost, cascade]

# No command lists outputs, so none is ever skipped as up to date.
commands:
  - name: convert
    help: Fetch interest, line, hard and serve, and write them as JSONL.
    script:
      - python -m benchmarks.terms.convert corpus
  - name: train
    help: Train a pipeline for the four words.
    script:
      - python -m spacy_ds_wsd train corpus/train.jsonl --base ${vars.base} --output training/four-words
  - name: evaluate
    help: Score that pipeline on the held-out tenth.
    script:
      - python -m spacy_ds_wsd evaluate corpus/test.jsonl --model training/four-words
  - name: table-one
    help: Print the paper's Table 1 beside ours.
    script:
      - python -m benchmarks.terms.table_one
  - name: table-one-variants
    help: The same with the base pipeline's tags, and with none.
    script:
      - python -m benchmarks.terms.table_one --retag --base ${vars.base}
      - python -m benchmarks.terms.table_one --no-tags

  - name: demo-train
    help: Train on the model-labelled sample, with no network.
    script:
      - python -m spacy_ds_wsd train assets/sample.jsonl --base ${vars.base} --output training/demo
  - name: demo-evaluate
    help: Score that pipeline on the sample's test part.
    script:
      - python -m spacy_ds_wsd evaluate assets/sample-test.jsonl --model training/demo
  - name: demo-table
    help: Print each view, averaging and Dempster's rule on the sample.
    script:
      - python -m benchmarks.terms.table_one --data assets/sample.jsonl --base ${vars.base}

  - name: build-wordnet
    help: Train the teacher and both bundled models. It needs the export and encoder extras.
    script:
      - python -m recipes.english.build ${vars.text}
  - name: score-wordnet
    help: Score the bundled models on the all-words test sets.
    script:
      - python -m benchmarks.all_words.score ${vars.wsd_eval} --model fast
      - python -m benchmarks.all_words.score ${vars.wsd_eval} --model accurate
  - name: present-day
    help: Count their plain errors on Wikipedia and Wikinews.
    script:
      - python -m benchmarks.all_words.present_day ${vars.text} fast accurate
  - name: real-text
    help: Count their plain errors on technical, business and informal text.
    script:
      - python -m benchmarks.all_words.present_day ${vars.text} fast accurate --real-text ${vars.real_text}
  - name: build-lexicon
    help: Fit the present-day senses that were added or changed.
    script:
      - python -m recipes.present_day.build
  - name: tune-lexicon
    help: Refit the weights by which those compete with WordNet's, and build all of them again.
    script:
      - python -m recipes.present_day.tuning ${vars.real_text} ${vars.text}
      - python -m recipes.present_day.build
  - name: fit-hypotheses
    help: Refit the classifiers of expressions and of names that open a sentence.
    script:
      - python -m recipes.english.hypotheses ${vars.text}
  - name: ignorance
    help: Hide the right sense, and see whether their ignorance rises.
    script:
      - python -m benchmarks.all_words.ignorance ${vars.wsd_eval} fast accurate
  - name: relations
    help: Check the calibration of is_a and same_sense on held-out SemCor.
    script:
      - python -m benchmarks.all_words.relations fast accurate

  - name: four-words
    help: Cross-validate default and encoder on the four words.
    script:
      - python -m benchmarks.terms.lexical_sample
      - python -m benchmarks.terms.lexical_sample --config encoder
  - name: senseval3
    help: Score them on Senseval-3's lexical sample.
    script:
      - python -m benchmarks.terms.lexical_sample --senseval ${vars.senseval3}
      - python -m benchmarks.terms.lexical_sample --senseval ${vars.senseval3} --config encoder
  - name: novelty
    help: Leave one sense out, and look for it.
    script:
      - python -m benchmarks.terms.novelty
      - python -m benchmarks.terms.novelty --config encoder
  - name: ablation
    help: Leave out each source in turn. It fails if one is nowhere worth its place.
    script:
      - python -m benchmarks.ablation ${vars.glossaries} ${vars.senseval3} ${vars.text}
      - python -m benchmarks.ablation ${vars.glossaries} ${vars.senseval3} ${vars.text} --config encoder
  - name: export-bert
    help: Export BERT. Needs the export extra.
    script:
      - python -m spacy_ds_wsd export-encoder google-bert/bert-base-uncased --layers 1 --output training/bert-1
      - python -m spacy_ds_wsd export-encoder google-bert/bert-base-uncased --layers 4 --output training/bert-4
  - name: bert-layers
    help: Compare its layers in the training folds of ten words.
    script:
      - python -m benchmarks.terms.lexical_sample --senseval ${vars.senseval3} --config encoder --encoder training/bert-1 --words 10
      - python -m benchmarks.terms.lexical_sample --senseval ${vars.senseval3} --config encoder --encoder training/bert-4 --words 10
  - name: bert-test
    help: Score its last four layers on Senseval-3.
    script:
      - python -m benchmarks.terms.lexical_sample --senseval ${vars.senseval3} --config encoder --encoder training/bert-4

  - name: few-senseval3
    help: Propagation against an SVM, as labels grow.
    script:
      - python -m benchmarks.few_labels.senseval3 ${vars.senseval3} --base ${vars.base}
  - name: few-words
    help: Propagation against bootstrapping.
    script:
      - python -m benchmarks.few_labels.words --base ${vars.base}
  - name: few-picture
    help: Draw one word's examples.
    script:
      - python -m benchmarks.few_labels.picture ${vars.senseval3} --base ${vars.base}
  - name: few-harm
    help: Check that raw text does no harm.
    script:
      - python -m benchmarks.few_labels.harm --base ${vars.base} --config default
      - python -m benchmarks.few_labels.harm --base ${vars.base} --config encoder
      - python -m benchmarks.few_labels.harm --base ${vars.base} --config paper
  - name: few-scale
    help: Train on 50,000 occurrences of one word.
    script:
      - python -m benchmarks.few_labels.scale

  - name: glossary-mixes
    help: Score every mix of glossary, labels and raw text. It fails if more evidence hurts.
    script:
      - python -m benchmarks.glossary.score ${vars.glossaries} ${vars.senseval3}
      - python -m benchmarks.glossary.score ${vars.glossaries} ${vars.senseval3} --config encoder
  - name: unlisted-lists
    help: Score "none of these" on glossaries that are incomplete, complete and padded.
    script:
      - python -m benchmarks.unlisted.lists ${vars.glossaries} ${vars.senseval3}
      - python -m benchmarks.unlisted.lists ${vars.glossaries} ${vars.senseval3} --config encoder
  - name: unlisted-field
    help: Score the glossaries of manuals, on their own text and on news.
    script:
      - python -m benchmarks.unlisted.field ${vars.manuals} ${vars.text} postgresql python
      - python -m benchmarks.unlisted.field ${vars.manuals} ${vars.text} postgresql python --config encoder
      - python -m benchmarks.unlisted.field ${vars.manuals} ${vars.text} gnucash
      - python -m benchmarks.unlisted.field ${vars.manuals} ${vars.text} gnucash --config encoder
  - name: glossary-scale
    help: Train on 5,000 terms, and on a term of 1,000 senses.
    script:
      - python -m benchmarks.glossary.scale
  - name: russian
    help: Find inflected Russian terms from three labels a sense.
    script:
      - python -m spacy_ds_wsd train assets/russian.csv --base blank:ru --output training/russian
      - python -m spacy_ds_wsd evaluate assets/russian-test.csv --model training/russian
  - name: learn-trust
    help: Refit the named configs' trust in each source, and their signs of an unlisted sense.
    script:
      - python -m recipes.trust.build ${vars.glossaries} ${vars.text} ${vars.manuals}
  - name: build-vectors
    help: Rebuild the static English vectors. Stored models need the released ones.
    script:
      - python -m recipes.vectors.build ${vars.text}
  - name: build-taxonomy
    help: Rebuild the table of WordNet's synsets.
    script:
      - python -m recipes.english.taxonomy ${vars.ili_map}

  - name: suggest
    help: Compare suggested labels with random ones.
    script:
      - python -m benchmarks.workbench.suggest
  - name: labelling
    help: Time the labelling page. Needs Chromium and its driver.
    script:
      - python -m benchmarks.workbench.labelling
      - python -m benchmarks.workbench.labelling --terms 5000
  - name: steering
    help: Label whole glossaries as advised, and check the estimate of accuracy.
    script:
      - python -m benchmarks.workbench.steering ${vars.glossaries}

  - name: discover-abbreviations
    help: Score the abbreviations that discover finds defined.
    script:
      - python -m benchmarks.discovery.abbreviations ${vars.text} ${vars.manuals}
  - name: discover-senses
    help: Train on discovered senses alone, and score new text.
    script:
      - python -m benchmarks.discovery.senses ${vars.glossaries}
  - name: discover-jargon
    help: Judge the first hundred rows for PostgreSQL's manual.
    script:
      - python -m benchmarks.discovery.jargon ${vars.manuals}
  - name: discover-scale
    help: Time discover and tag on ten million words.
    script:
      - python -m benchmarks.discovery.scale ${vars.text}

  - name: ask-replay
    help: Fuse recorded answers, and plot accuracy against the share asked.
    script:
      - python -m benchmarks.asking.replay ${vars.wsd_eval} ${vars.asked} --fit
      - python -m benchmarks.asking.replay ${vars.wsd_eval} ${vars.asked} --plot docs/images/asking.png
  - name: ask-labeller
    help: Train on the labels of a simulated language model.
    script:
      - python -m benchmarks.asking.labeller ${vars.glossaries}/science
  - name: ask-local
    help: Ask a small model on a real local server. Needs llama-server and the gguf package.
    script:
      - python -m benchmarks.asking.local ${vars.glossaries}/wikipedia

  - name: languages-download
    help: Set up Spanish and Italian.
    script:
      - python -m spacy_ds_wsd download es
      - python -m spacy_ds_wsd download it
  - name: languages-score
    help: Score them on SemEval-2015.
    script:
      - python -m benchmarks.languages.score es it --folder ${vars.multilingual}
  - name: languages-speed
    help: Time tagging Spanish beside the bare encoder.
    script:
      - python -m benchmarks.languages.speed es --folder ${vars.multilingual}
  - name: languages-set-up
    help: Time the set-up of two languages, from nothing.
    script:
      - python -m benchmarks.languages.set_up es it
  - name: languages-table
    help: Write the table in docs/languages.md.
    script:
      - python -m recipes.languages.table
  - name: languages-held-out
    help: Write the English evidence that calibrates the other languages' models.
    script:
      - python -m recipes.languages.held_out

  - name: speed
    help: Measure ours beside its peers, and draw the plot.
    script:
      - python -m benchmarks.speed.compare --folder ${vars.wsd_eval} --text ${vars.text} --plots docs/images
  - name: training-cost
    help: Time training on the four words.
    script:
      - python -m benchmarks.speed.training_cost
  - name: cascade
    help: Measure the cascade and the quantised encoder.
    script:
      - python -m benchmarks.speed.cascade
  - name: cascade-all-words
    help: The cascade on the accurate model.
    script:
      - python -m benchmarks.speed.cascade --model accurate --folder ${vars.wsd_eval}
  - name: scale
    help: Tag up to ten million words, on one and two processes and on Ray.
    script:
      - python -m benchmarks.speed.scale
  - name: release
    help: Install the last commit from a wheel, from git and with the lowest versions, and use it.
    script:
      - python -m benchmarks.release
