# snakemake --profile profiles/slurm        Needs the `slurm` extra. See docs/clusters.md.
executor: slurm
jobs: 64
local-cores: 2
retries: 2  # memory and runtime double each time
latency-wait: 30
slurm-status-command: squeue  # the default, sacct, hangs where accounting is off
slurm-init-seconds-before-status-checks: 5
slurm-no-account: true  # remove this if your site needs an account, and name it below
# default-resources:
#   slurm_account: my-project
#   slurm_partition: short
