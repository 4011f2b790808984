localrules:
    download,
    fetch,


rule download:
    input:
        schedule.verified(schedule.datasets.values()),


# The file itself is no output: Snakemake would trust one that a user placed, and delete it on a failure.
rule fetch:
    output:
        temp(schedule.path(".verified/{file}")),
    log:
        schedule.path("logs/fetch/{file}.log"),
    benchmark:
        schedule.path("benchmarks/fetch/{file}.tsv")
    retries: 0
    conda:
        environment()
    threads: 0  # it waits on the network, so dead sources time out together
    resources:
        mem_mb=150,
        runtime=30,
    script:
        "../scripts/download.py"


rule graph:
    input:
        lambda wildcards: ancient(schedule.verified([data_of(wildcards)])),
    output:
        schedule.path("graphs/{data}.npz"),
    log:
        schedule.path("logs/graph/{data}.log"),
    benchmark:
        schedule.path("benchmarks/graph/{data}.tsv")
    priority: 2
    conda:
        environment()
    threads: 1
    resources:
        mem_mb=memory(lambda wildcards: schedule.graph_memory(data_of(wildcards))),
        runtime=growing(15),
    params:
        dataset=lambda wildcards: data_of(wildcards).name,
    script:
        "../scripts/graph.py"


rule triangles:
    input:
        ancient(rules.graph.output),
    output:
        schedule.path("graphs/{data}.triangles.npy"),
    log:
        schedule.path("logs/triangles/{data}.log"),
    benchmark:
        schedule.path("benchmarks/triangles/{data}.tsv")
    priority: 2
    conda:
        environment()
    threads: 1
    resources:
        mem_mb=memory(lambda wildcards: schedule.graph_memory(data_of(wildcards))),
        runtime=growing(10),
    params:
        dataset=lambda wildcards: data_of(wildcards).name,
    script:
        "../scripts/triangles.py"
