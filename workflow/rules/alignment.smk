# Parallel text is read, and its words are linked.


rule check_parallel:
    output:
        f"{RUN}/checks/parallel/{{pair}}.json",
    log:
        f"{LOGS}/check_parallel/{{pair}}.log",
    benchmark:
        f"{TIMES}/check_parallel/{{pair}}.tsv"
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1000, 20, parallel_mb),
        runtime=grow(10, 0.1, parallel_mb),
    params:
        settings=parallel_settings,
        sides=tokenized_sides,
        max_length=CONFIG.alignment.max_length,
    script:
        "../scripts/check_parallel.py"


rule read_parallel:
    output:
        bitext=BITEXT,
        text=f"{PAIR}/parallel/train.txt",
    log:
        f"{LOGS}/read_parallel/{{pair}}.log",
    benchmark:
        f"{TIMES}/read_parallel/{{pair}}.tsv"
    wildcard_constraints:
        pair=one_of(pairs_with("parallel")),
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1000, 20, parallel_mb),
        runtime=grow(10, 0.1, parallel_mb),
    params:
        files=lambda w: PAIRS[w.pair].settings.parallel,
        sides=tokenized_sides,
    script:
        "../scripts/read_parallel.py"


rule read_dev:
    output:
        DEV_SENTENCES,
    log:
        f"{LOGS}/read_dev/{{pair}}.log",
    benchmark:
        f"{TIMES}/read_dev/{{pair}}.tsv"
    wildcard_constraints:
        pair=one_of(pairs_with("dev")),
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1000),
    params:
        files=lambda w: PAIRS[w.pair].settings.dev,
        sides=tokenized_sides,
    script:
        "../scripts/read_dev.py"


rule read_test:
    output:
        TEST_SENTENCES,
    log:
        f"{LOGS}/read_test/{{pair}}.log",
    benchmark:
        f"{TIMES}/read_test/{{pair}}.tsv"
    wildcard_constraints:
        pair=one_of(pairs_with("test")),
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1000),
    params:
        files=test_sources,
        sides=tokenized_sides,
    script:
        "../scripts/read_test.py"


rule align:
    input:
        BITEXT,
    output:
        aligner=ALIGNER,
        links=LINKS,
    log:
        f"{LOGS}/align/{{pair}}.{{model}}.log",
    benchmark:
        f"{TIMES}/align/{{pair}}.{{model}}.tsv"
    conda:
        ENV
    threads: 8
    resources:
        mem_mb=grow(1000, 100),
        runtime=grow(10, 0.5),
    params:
        settings=lambda w: CONFIG.alignment.best if w.model == "best" else CONFIG.alignment.ibm,
        max_length=CONFIG.alignment.max_length,
        sides=tokenized_sides,
    script:
        "../scripts/align.py"


rule rank_by_links:
    input:
        bitext=BITEXT,
        links=LINKS.replace("{model}", "best"),
    output:
        scores=SCORES,
        table=METHOD,
    log:
        f"{LOGS}/rank_by_links/{{pair}}.{{method}}.log",
    benchmark:
        f"{TIMES}/rank_by_links/{{pair}}.{{method}}.tsv"
    wildcard_constraints:
        method="aligned",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grow(1000, 30),
        runtime=grow(10, 0.1),
    params:
        min_counts=lambda w: [CONFIG.languages[code].min_count for code in sides(w)],
    script:
        "../scripts/rank_by_links.py"
