from snakemake.utils import min_version

min_version("9.27")


configfile: f"{workflow.basedir}/config.yaml"


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/trials.smk"
include: "workflow/rules/outputs.smk"


# Every part is listed, so that one that failed is tried again although the report exists.
rule all:
    default_target: True
    input:
        schedule.parts(),
        rules.outputs.output,
