# snakemake --profile profiles/generic      Needs the `generic` extra. See docs/clusters.md.
executor: cluster-generic
jobs: 64
local-cores: 2
retries: 2  # memory and runtime double each time
latency-wait: 30

# Slurm. For another scheduler, replace these three keys with one of the sets below.
cluster-generic-submit-cmd: >-
  sbatch --parsable --cpus-per-task={threads} --mem={resources.mem_mb}M --time={resources.runtime}
  --output=.snakemake/log/cluster-%j.log
cluster-generic-cancel-cmd: scancel
# Without a status command, a job that the scheduler kills is waited for without end.
cluster-generic-status-cmd: >-
  sh -c 'case $(squeue --noheader --states=all --format=%T --jobs="$0" 2>&1) in
  COMPLETED|*Invalid*) echo success;; FAILED|TIMEOUT|CANCELLED|OUT_OF_MEMORY|NODE_FAIL|BOOT_FAIL|DEADLINE) echo failed;;
  *) echo running;; esac'

# For these, a job that has left the queue counts as finished; Snakemake then notices if its output is missing.
# PBS Pro:
# cluster-generic-submit-cmd: >-
#   qsub -V -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=00:{resources.runtime}:00
# cluster-generic-cancel-cmd: qdel
# cluster-generic-status-cmd: sh -c 'qstat "$0" >/dev/null 2>&1 && echo running || echo success'
# SGE:
# cluster-generic-submit-cmd: >-
#   qsub -terse -V -cwd -pe smp {threads} -l mem_free={resources.mem_mb}M,h_rt=0:{resources.runtime}:0
# cluster-generic-cancel-cmd: qdel
# cluster-generic-status-cmd: sh -c 'qstat -j "$0" >/dev/null 2>&1 && echo running || echo success'
# LSF:
# cluster-generic-submit-cmd: >-
#   sh -c 'bsub -n {threads} -M {resources.mem_mb}MB -W {resources.runtime} "$0" | grep -o "[0-9][0-9]*" | head -n 1'
# cluster-generic-cancel-cmd: bkill
# cluster-generic-status-cmd: >-
#   sh -c 'case $(bjobs -noheader -o stat "$0") in DONE) echo success;; EXIT) echo failed;; *) echo running;; esac'
