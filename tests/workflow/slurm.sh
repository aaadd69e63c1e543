#!/usr/bin/env bash
# Builds the quick workbook through a single-node SLURM on loopback, and compares its tables with a
# local build's. It needs root and Debian, and writes /etc/slurm, so use a throwaway machine.
# Any arguments go to both builds, such as a target.
set -euo pipefail
cd "$(dirname "$0")/../.."

if [ -e /etc/slurm/slurm.conf ] && ! grep -q '^ClusterName=adprog$' /etc/slurm/slurm.conf; then
    echo "This machine has a SLURM configuration of its own." >&2
    exit 1
fi
command -v slurmctld >/dev/null || apt-get install -y -qq --no-install-recommends slurm-wlm munge
make install
.venv/bin/pip install --quiet --constraint constraints.txt snakemake-executor-plugin-slurm

state=$(mktemp -d)
cat >/etc/slurm/slurm.conf <<CONF
ClusterName=adprog
SlurmctldHost=$(hostname -s)(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MinJobAge=7200
ReturnToService=2
StateSaveLocation=$state
SlurmdSpoolDir=$state/spool
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=8000
PartitionName=all Nodes=ALL Default=YES State=UP
CONF
trap 'kill $(jobs -p)' EXIT
install -d -o munge /run/munge
if ! munge -n >/dev/null 2>&1; then
    setpriv --reuid munge --regid munge --init-groups munged -F 2>"$state/munge.log" &
fi
until munge -n >/dev/null 2>&1; do sleep 1; done
slurmctld -D 2>"$state/slurmctld.log" &
slurmd -D 2>"$state/slurmd.log" &
timeout 60 bash -c 'until sinfo -h -o %t | grep -qx idle; do sleep 1; done'

rm -rf results/slurm
.venv/bin/snakemake "$@" --config run=quick scale=quick
.venv/bin/snakemake "$@" --profile profiles/slurm --config run=slurm scale=quick
for paper in results/slurm/tables/*; do
    diff -r "results/quick/tables/${paper##*/}" "$paper"
done
echo "All $(find results/slurm/tables -type f | wc -l) tables are the same as the local build's."
