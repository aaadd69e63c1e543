# snakemake --profile profiles/slurm   (docs/clusters.md)
executor: slurm
jobs: 100
retries: 1  # with twice the memory and time
latency-wait: 60
slurm-status-command: squeue  # sacct needs an accounting database
# default-resources: {slurm_account: mine, slurm_partition: short}
