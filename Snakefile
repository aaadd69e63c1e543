"""Builds the workbook into results/<run>/. The settings are in replication/config.yaml."""


configfile: f"{workflow.basedir}/replication/config.yaml"


include: "replication/rules/common.smk"
include: "replication/rules/code.smk"
include: "replication/rules/cohort.smk"
include: "replication/rules/gnova.smk"
include: "replication/rules/beyond.smk"
include: "replication/rules/gelir.smk"
include: "replication/rules/grud_retain.smk"
include: "replication/rules/report.smk"


rule all:
    default_target: True
    input:
        rules.report.output,
        rules.publish.output if IS_REFERENCE_RUN else [],


rule gnova:
    input:
        f"{RUN}/report/.gnova",


rule gelir:
    input:
        f"{RUN}/report/.gelir",


rule grud_retain:
    input:
        f"{RUN}/report/.grud_retain",


rule beyond:
    input:
        f"{RUN}/report/.beyond",
