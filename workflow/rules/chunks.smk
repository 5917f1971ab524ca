# The chunk model, and the paper's three translators: `model4`, `chunk3` and `chunk3+`.

MODEL4 = ALIGNER.replace("{model}", "model4")


rule train_chunks:
    input:
        bitext=BITEXT,
        aligner=MODEL4,
    output:
        model=f"{PAIR}/chunks/model.safetensors",
        text=f"{PAIR}/chunks/train.txt",
    log:
        f"{LOGS}/train_chunks/{{pair}}.log",
    benchmark:
        f"{TIMES}/train_chunks/{{pair}}.tsv"
    conda:
        ENV
    threads: 8
    resources:
        mem_mb=grow(1500, 40),
        runtime=grow(15, 0.5),
    params:
        settings=CONFIG.chunks.model,
    script:
        "../scripts/train_chunks.py"


rule tune_translator:
    input:
        bitext=BITEXT,
        model=lambda w: MODEL4 if w.system == "model4" else rules.train_chunks.output.model,
        dev=lambda w: DEV_SENTENCES if PAIRS[w.pair].settings.dev else [],
    output:
        TRANSLATOR,
    log:
        f"{LOGS}/tune_translator/{{pair}}.{{system}}.log",
    benchmark:
        f"{TIMES}/tune_translator/{{pair}}.{{system}}.tsv"
    wildcard_constraints:
        system=one_of(["model4", "chunk3", "chunk3+"]),
    conda:
        ENV
    threads: 8
    resources:
        mem_mb=grow(2000, 40),
        runtime=grow(30, 0.5),
    params:
        settings=CONFIG.chunks.model_copy(update={"model": None}),
        sides=tokenized_sides,
    script:
        "../scripts/tune_translator.py"
