#!/bin/bash
# Burns every node of a job, and judges them together. The arguments are those of `anywarp burn`:
#
#     sbatch --nodes=64 --gpus-per-node=8 burn.sbatch 15m --expect-gpus 8
#
# The job exits as `anywarp report` does: 0 pass, 1 faulty, 3 degraded, 4 incomplete. It leaves a
# folder anywarp-burn-JOB where it was submitted, which every node must be able to write to.
# ANYWARP is the command's path, if it is not on PATH.
#
#SBATCH --job-name=anywarp-burn
#SBATCH --exclusive
# A node that dies must neither end the job nor start it again.
#SBATCH --no-kill
#SBATCH --no-requeue
# Near the time limit the burns are stopped, so that there is still a report.
#SBATCH --signal=TERM@60
set -u
shopt -s nullglob

readonly INCOMPLETE=4
anywarp=$(command -v "${ANYWARP:-anywarp}") || {
    echo "There is no ${ANYWARP:-anywarp}: put it on PATH, or set ANYWARP to its path" >&2
    exit $INCOMPLETE
}
anywarp=$(realpath "$anywarp")
# The loader's refusal exits 1, which would read as faulty.
"$anywarp" --version >/dev/null || {
    echo "$anywarp does not start on this node" >&2
    exit $INCOMPLETE
}
folder=anywarp-burn-${SLURM_JOB_ID:?this script is for sbatch to run}
# A job's number can come round again, and no earlier record or report may stand in for this one's.
if [[ -e $folder ]]; then
    earlier=$(mktemp -d "$folder.earlier.XXXX") && mv -T "$folder" "$earlier" || exit $INCOMPLETE
fi
mkdir "$folder" "$folder/records" "$folder/logs" && cd "$folder" || exit $INCOMPLETE
# If this script dies, nobody has counted the records, and this empty one keeps them from passing.
: >records/the-job.did-not-end.json || exit $INCOMPLETE

# One task burns all the GPUs that it can see, so the default is one a node.
tasks=${SLURM_NTASKS:-$((SLURM_JOB_NUM_NODES * ${SLURM_NTASKS_PER_NODE:-1}))}
# shellcheck disable=SC2016 # for each task's shell to expand
srun --ntasks="$tasks" --no-kill --kill-on-bad-exit=0 --wait=0 --label bash -c \
    'name=$SLURMD_NODENAME.$SLURM_PROCID; exec "$@" --report "records/$name.json" >"logs/$name.txt"' \
    task "$anywarp" burn "$@"
srun_status=$?

# An empty record stands for each node, and then each further task, that wrote none.
rm records/the-job.did-not-end.json
declare -A has_record
records=(records/*.json)
for record in "${records[@]}"; do has_record[${record%.*.json}]=1; done
for node in $(scontrol show hostnames "$SLURM_JOB_NODELIST"); do
    [[ -v has_record[records/$node] ]] || : >"records/$node.wrote-nothing.json"
done
records=(records/*.json)
for ((count = ${#records[@]}; count < tasks; count++)); do
    : >"records/a-task.$count.wrote-nothing.json"
done

"$anywarp" report records/*.json --json >report.json
"$anywarp" report records/*.json --html report.html
status=$?
echo "The records, the logs and report.html are in $PWD"
if ((status == 0 && srun_status != 0)); then
    echo "The result is incomplete: srun ended with status $srun_status" >&2
    status=$INCOMPLETE
fi
exit "$status"
