title: spacy-ds-wsd
description: Training, evaluation and benchmarks. docs/benchmarks.md describes each workflow.

vars:
  # `auto` is en_core_web_sm where it is installed, and a blank pipeline otherwise.
  base: auto
  # Folders of the two test collections that must be fetched by hand.
  senseval3: ../shared/senseval3-lexical-sample
  wsd_eval: ../shared/wsd-eval

directories: [corpus, training, metrics]

workflows:
  all: [convert, train, evaluate, table-one]
  demo: [demo-train, demo-evaluate, demo-table]

# No command lists outputs, so none is ever skipped as up to date.
commands:
  - name: convert
    help: Fetch interest, line, hard and serve, and write them as JSONL.
    script:
      - python -m benchmarks.convert corpus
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
      - python -m benchmarks.table_one
  - name: table-one-variants
    help: The same with the base pipeline's tags, and with none.
    script:
      - python -m benchmarks.table_one --retag --base ${vars.base}
      - python -m benchmarks.table_one --no-tags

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
      - python -m benchmarks.table_one --data assets/sample.jsonl --base ${vars.base}
