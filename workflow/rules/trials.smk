rule trials:
    input:
        lambda wildcards: ancient(schedule.inputs(job_of(wildcards))),
    output:
        schedule.path("parts/{job}.json"),
    log:
        schedule.path("logs/trials/{job}.log"),
    benchmark:
        schedule.path("benchmarks/trials/{job}.tsv")
    conda:
        lambda wildcards: environment(job_of(wildcards).entry.torch)
    threads: trial_threads
    resources:
        mem_mb=memory(lambda wildcards: schedule.trials_memory(job_of(wildcards))),
        runtime=growing(lambda wildcards: job_of(wildcards).entry.runtime),
    params:
        place=lambda wildcards: (job_of(wildcards).study, job_of(wildcards).data.name, job_of(wildcards).method),
    script:
        "../scripts/trials.py"
