# The lingblame pipeline. Edit params.yaml. Stages that you add here outlive `lingblame init . --upgrade`.
#
# `plan` checks params.yaml and writes a file for each stage, with the stage's settings and with hashes of
# its code and its local inputs. A stage depends on that file, so DVC reruns it when any of them changes.

vars:
  - pipeline_format: 2
    parsers: {}
    taggers: {}

stages:
  plan:
    cmd: lingblame stage plan
    always_changed: true
    deps:
      - params.yaml
    outs:
      - data/plan:
          cache: false

  pull:
    foreach: ${corpora}
    do:
      cmd: lingblame stage pull ${key}
      deps:
        - data/plan/pull/${key}.json
      outs:
        - data/corpora/${key}/treebank
        - data/corpora/${key}/systems

  tagger:
    foreach: ${taggers}
    do:
      cmd: lingblame stage tagger ${key}
      deps:
        - data/plan/tagger/${key}.json
      outs:
        - data/taggers/${key}

  index:
    cmd: lingblame stage index
    deps:
      - data/plan/index.json
      - data/taggers
    outs:
      - data/vocabularies

  convert:
    foreach: ${corpora}
    do:
      cmd: lingblame stage convert ${key}
      deps:
        - data/plan/convert/${key}.json
        - data/corpora/${key}/treebank
      outs:
        - data/corpora/${key}/encodings
        - data/tables/convert/${key}

  parse:
    matrix:
      group: ${corpora}
      parser: ${parsers}
    cmd: lingblame stage parse ${item.group} ${item.parser}
    deps:
      - data/plan/parse/${item.group}/${item.parser}.json
      - data/corpora/${item.group}/encodings
    outs:
      - data/corpora/${item.group}/parser-${item.parser}

  tabulate:
    foreach: ${corpora}
    do:
      cmd: lingblame stage tabulate ${key}
      deps:
        - data/plan/tabulate/${key}.json
        - data/corpora/${key}
        - data/vocabularies/${key}
      outs:
        - data/tables/tabulate/${key}

  classify:
    foreach: ${corpora}
    do:
      cmd: lingblame stage classify ${key}
      deps:
        - data/plan/classify/${key}.json
        - data/tables/tabulate/${key}
      outs:
        - data/tables/classify/${key}

  diagnose:
    foreach: ${corpora}
    do:
      cmd: lingblame stage diagnose ${key}
      deps:
        - data/plan/diagnose/${key}.json
        - data/tables/tabulate/${key}
      outs:
        - data/tables/diagnose/${key}

  database:
    cmd: lingblame stage database
    deps:
      - data/plan/database.json
      - data/tables
    outs:
      # DVC deletes other outputs before it runs a stage. The last good database outlives a failure.
      - data/results.duckdb:
          persist: true

  report:
    cmd: lingblame stage report
    deps:
      - data/plan/report.json
      - data/results.duckdb
    outs:
      - reports/index.html
      - reports/site
      - reports/plots
    metrics:
      - reports/metrics.json:
          cache: false

plots:
  - Importance by category (Eq. 2) above its floor for noise:
      template: bar_horizontal_sorted
      x:
        reports/plots/importance.json: above_floor
      y:
        reports/plots/importance.json: category
      x_label: fall of training F1 without the category, less that under the null
  - F1 against error rate:
      template: scatter
      x:
        reports/plots/f1.json: error_rate
      y:
        reports/plots/f1.json: f1
      x_label: error rate of the system
      y_label: F1 of predicting its errors
  - Delta F1 by language:
      template: bar_horizontal_sorted
      x:
        reports/plots/delta_f1.json: delta_f1
      y:
        reports/plots/delta_f1.json: language
      x_label: F1 with all features less F1 with LEN and FREQ
