# Use it with `--workflow-profile slurm`. A site's account, partitions and GPU type go under
# `compute` in config.yaml, so nothing here needs editing.
executor: slurm
jobs: 100
local-cores: 2
retries: 3  # Each gets more time and memory, and training resumes from its checkpoint.
keep-going: true
latency-wait: 60
slurm-status-command: squeue  # It works without accounting, too.
slurm-init-seconds-before-status-checks: 10

# As in the default profile.
rerun-triggers: [mtime, params, input, software-env]
max-checksum-file-size: 4000000000
rerun-incomplete: true
show-failed-logs: true
