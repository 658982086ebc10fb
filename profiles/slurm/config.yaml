# Add your own slurm_account and slurm_partition under default-resources. Run times are minutes.
executor: slurm
jobs: 100
rerun-incomplete: true
latency-wait: 60
slurm-init-seconds-before-status-checks: 10

# A cluster job's threads come from the study's `threads`.
set-threads:
  {encode: 1, evaluate: 1, labels: 1, provenance: 1, summarise: 1, figures: 1, report_page: 1}
default-resources: {mem_mb: 2000, runtime: 10}
set-resources:
  encode: {mem_mb: 2000, runtime: 10}
  cluster: {mem_mb: 4000, runtime: 240}
  evaluate: {mem_mb: 4000, runtime: 120}
  summarise: {mem_mb: 4000, runtime: 10}
  figures: {mem_mb: 4000, runtime: 10}
  provenance: {mem_mb: 2000, runtime: 5}
  report_page: {mem_mb: 2000, runtime: 5}

# Small jobs travel together: two tables are encoded at a time, and the last five steps are one.
groups:
  encode: prepare
  labels: finish
  provenance: finish
  summarise: finish
  figures: finish
  report_page: finish
group-components: {prepare: 2}
