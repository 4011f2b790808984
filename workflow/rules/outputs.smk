localrules:
    outputs,
    leaderboard,
    figures,
    recorded,
    record,


rule outputs:
    input:
        schedule.parts(),
    output:
        touch(schedule.path(f".stamps/outputs.{schedule.stamp}")),
        report(schedule.path("trials.csv"), caption="../report/trials.rst", category="all studies"),
        report(schedule.path("reproduction.csv"), caption="../report/reproduction.rst", category="all studies"),
        schedule.path("report.html"),
        drawings(),
    log:
        schedule.path("logs/outputs.log"),
    benchmark:
        schedule.path("benchmarks/outputs.tsv")
    conda:
        environment()
    threads: 1
    resources:
        mem_mb=800,
        runtime=10,
    params:
        stamp=schedule.stamp,
    script:
        "../scripts/outputs.py"


use rule outputs as leaderboard with:
    input:
        schedule.parts(leaderboard=True),
    output:
        touch(schedule.path(f".stamps/leaderboard.{schedule.stamp}")),
        drawings(leaderboard=True),
    log:
        schedule.path("logs/leaderboard.log"),
    benchmark:
        schedule.path("benchmarks/leaderboard.tsv")


# With no input and no output, it always runs and never schedules a trial.
rule figures:
    log:
        schedule.path("logs/figures.log"),
    conda:
        environment()
    threads: 1
    resources:
        mem_mb=800,
        runtime=10,
    params:
        stamp=schedule.stamp,
    script:
        "../scripts/outputs.py"


rule recorded:
    log:
        schedule.path("logs/recorded.log"),
    conda:
        environment()
    threads: 1
    resources:
        mem_mb=800,
        runtime=10,
    script:
        "../scripts/recorded.py"


rule record:
    input:
        rules.leaderboard.output,
    log:
        schedule.path("logs/record.log"),
    conda:
        environment()
    threads: 1
    resources:
        mem_mb=800,
        runtime=10,
    script:
        "../scripts/record.py"
