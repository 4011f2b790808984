#!/usr/bin/env bash
# Runs a command beside a one-node Slurm on loopback, and removes the cluster afterwards.
# Needs root, and Debian's slurm-wlm and munge. `make test` never calls this.
set -euo pipefail

config=/etc/slurm/slurm.conf  # jobs lose SLURM_CONF, so it must be in the default place
if [ -e "$config" ]; then
    echo "$config exists: this machine has a Slurm of its own, which is left alone" >&2
    exit 1
fi
state=$(mktemp -d)
chmod 755 "$state"
daemons=()

tear_down() {
    scancel --user=root 2>/dev/null || true
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$config" "$state"
}
trap tear_down EXIT

host=$(hostname -s)
mkdir -p /etc/slurm "$state/controller" "$state/node"
cat > "$config" <<CONFIG
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
NodeName=$host NodeAddr=127.0.0.1 CPUs=4 RealMemory=12000
PartitionName=main Nodes=ALL Default=YES State=UP
CONFIG

mungekey --create --keyfile="$state/munge.key"
munged --foreground --force --key-file="$state/munge.key" --socket="$state/munge.socket" \
    --pid-file="$state/munge.pid" --seed-file="$state/munge.seed" > "$state/munge.log" 2>&1 &
daemons+=($!)
sleep 1
slurmctld -D > "$state/controller.log" 2>&1 &
daemons+=($!)
slurmd -D > "$state/node.log" 2>&1 &
daemons+=($!)

for _ in $(seq 30); do
    if [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ]; then
        LABELSPREAD_TEST_SLURM=1 "$@"
        exit
    fi
    sleep 1
done
tail "$state"/*.log >&2
exit 1
