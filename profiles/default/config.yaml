# Snakemake applies this profile to every run of the workflow.

# After a crash, the same command carries on. The workflow holds a lock of its own.
rerun-incomplete: true
nolock: true

# A result that was only touched, or copied, is recognized by its checksum up to this size.
max-checksum-file-size: 500MB

# The jobs are few and unlike, so solving for the best schedule costs more than it saves.
scheduler: greedy

# Fingerprints stand in for the other triggers: see workflow/rules/reruns.smk.
rerun-triggers: [mtime, software-env]
