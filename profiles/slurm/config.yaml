# Submits jobs to SLURM; `pictolex run FILE --slurm` uses this profile. See docs/cluster.md.
# Each rule states its own threads, memory and time. Set `device: cuda` in the config for GPUs.
executor: slurm
jobs: 100
local-cores: 2  # for the small jobs, which run where the workflow was started
latency-wait: 60
retries: 2  # each retry asks for more memory and time

# squeue works with or without an accounting database.
slurm-status-command: squeue

# Your site's names go here, in a copy of this folder.
# default-resources:
#   slurm_account: my-account
#   slurm_partition: cpu
# set-resources:
#   encode_photos: {slurm_partition: gpu}
#   train: {slurm_partition: gpu}
#   localize: {slurm_partition: gpu}
#   generate_captions: {slurm_partition: gpu}
