#!/bin/bash
# Usage: slurm.sh SOURCE BUILD batch|health
# Runs a script of deploy/slurm on a real Slurm, with the CPU for a GPU.
# shellcheck disable=SC2016 # a fate is for the node to expand
set -eu
export ANYWARP_CACHE_DIR=${ANYWARP_CACHE_DIR:-$2/test-cache}
export PATH=$PATH:/usr/sbin:/sbin LC_ALL=C OPENBLAS_NUM_THREADS=1
source=$1 build=$2 part=$3

# shellcheck source=tests/fleet/skip.sh
. "$source/tests/fleet/skip.sh"

# It starts again as the first process of its own namespaces.
if [[ $$ != 1 ]]; then
    for program in slurmctld slurmd sbatch munged ip unshare; do
        command -v $program >/dev/null ||
            skip "no $program; install slurmctld, slurmd, slurm-client, munge and iproute2"
    done
    apart=(unshare --net --uts --pid --fork --kill-child --mount-proc)
    [[ $EUID == 0 ]] || skip "it takes root"
    "${apart[@]}" true || skip "it takes the right to make namespaces"
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    cd "$work"
    "${apart[@]}" bash "$source/tests/fleet/slurm.sh" "$@"
    exit
fi

fail() {
    echo "FAILED: $1"
    tail -n 30 ./*.log ./*.out
    exit 1
}

has() { grep -qF -- "$2" <<<"$1" || fail "no \"$2\" in: $1"; }

# shellcheck source=tests/fleet/cluster.sh
. "$source/tests/fleet/cluster.sh"
unset "${!SLURM_@}" "${!SBATCH_@}"
work=$PWD
quick=(0.2 --device cpu --tests matrix --formats fp32)

# It is anywarp, but a burn first reads the file NODE.fate or task-N.fate, and is counted.
cat >anywarp <<END
#!/bin/bash
if [[ \$1 == burn ]]; then
    echo >>"$work/\$SLURMD_NODENAME.burns"
    for fate in "$work/\$SLURMD_NODENAME.fate" "$work/task-\${SLURM_PROCID:-}.fate"; do
        [[ ! -e \$fate ]] || . "\$fate"
    done
fi
exec "$build/bin/anywarp" "\$@"
END

# The hook NAME runs the health check on NODE while there is a file NODE.NAME.
for hook in prolog periodic; do
    cat >$hook <<END
#!/bin/bash
cd "$work" && [[ -e \$SLURMD_NODENAME.$hook ]] || exit 0
export SLURM_CONF="$work/slurm.conf" ANYWARP="$work/anywarp" ANYWARP_CACHE_DIR="$ANYWARP_CACHE_DIR"
export ANYWARP_HEALTH_LOCK=\$SLURMD_NODENAME.lock OPENBLAS_NUM_THREADS=1
"$source/deploy/slurm/health-check" ${quick[*]} 2>>\$SLURMD_NODENAME.$hook.log
END
done
chmod +x anywarp prolog periodic
start_cluster "$work/prolog" "$work/periodic"

has_ended() { [[ -z $(squeue --noheader --jobs="$1") ]]; }

# Usage: submit SBATCH_OPTION...
submit() {
    job=$(ANYWARP=./anywarp sbatch --parsable "$@" "$source/deploy/slurm/burn.sbatch" "${quick[@]}")
}

# Usage: expect EXIT_STATUS VERDICT. Leaves the job's output in $output.
expect() {
    await "job $job" grep -qs 'report.html are in' "slurm-$job.out"
    await "job $job to end" has_ended "$job"
    output=$(<"slurm-$job.out")
    has "$(scontrol show job "$job")" "ExitCode=$1:0"
    grep -q "^  \"verdict\": \"$2\"" "anywarp-burn-$job/report.json" || fail "the verdict is not $2"
    rm -f ./*.fate ./*.burns
}

test_batch() {
    echo "Each task of a healthy fleet leaves a record"
    submit --nodes=3 --ntasks-per-node=2
    expect 0 pass
    [[ $(grep -l '"verdict": *"pass"' "anywarp-burn-$job"/records/n[123].*.json | wc -l) == 6 ]] ||
        fail "there are not six records"
    [[ -s anywarp-burn-$job/report.html ]] || fail "there is no page"

    echo "One node's wrong answer makes the job faulty"
    echo 'set -- "$@" --inject flip' >n2.fate
    submit --nodes=3
    expect 1 faulty
    has "$output" "wrong answer"

    echo "A node that writes nothing is named, and a second task that writes nothing is counted"
    echo 'exit 0' | tee n3.fate >task-1.fate
    submit --nodes=3 --ntasks-per-node=2
    expect 4 incomplete
    has "$output" n3.wrote-nothing
    has "$output" a-task.5.wrote-nothing

    echo "The records of a job whose script dies do not pass, and no earlier report is left"
    echo 'exec sleep 600' >n2.fate
    submit --hold --nodes=3
    mkdir "anywarp-burn-$job"
    echo pass >"anywarp-burn-$job/report.json"
    scontrol release "$job"
    await "the other nodes" grep -qs '^Verdict' "anywarp-burn-$job/logs/n1.0.txt"
    await "the other nodes" grep -qs '^Verdict' "anywarp-burn-$job/logs/n3.2.txt"
    scancel --batch --signal=KILL "$job"
    await "job $job to end" has_ended "$job"
    has "$(./anywarp report "anywarp-burn-$job/records")" "Verdict: incomplete"
    [[ ! -e anywarp-burn-$job/report.json ]] || fail "the earlier report is still there"
    rm -f ./*.fate ./*.burns

    echo "The signal that comes before the time limit leaves a report"
    echo 'set -- burn 10m "${@:3}"' >n1.fate
    submit --nodelist=n1
    await "n1's load" grep -qs . "anywarp-burn-$job/logs/n1.0.txt"
    scancel --signal=TERM "$job"
    expect 4 incomplete
    has "$output" "stopped early"

    echo "A node that goes down under load makes the job incomplete"
    echo 'set -- burn 10m "${@:3}"' >n3.fate
    submit --nodes=3
    await "n3's record" test -e "anywarp-burn-$job/records/n3.2.json"
    await "the other nodes" grep -qs '^Verdict' "anywarp-burn-$job/logs/n1.0.txt"
    await "the other nodes" grep -qs '^Verdict' "anywarp-burn-$job/logs/n2.1.txt"
    scontrol update NodeName=n3 State=DOWN Reason=test
    expect 4 incomplete
}

reason_of() { sinfo --noheader --Node --nodes="$1" --format=%E; }
has_no_reservation() { [[ $(scontrol show reservation) == "No reservations"* ]]; }

# Usage: check_by_hand NODE ARGUMENT...
check_by_hand() {
    SLURMD_NODENAME=$1 ANYWARP=./anywarp ANYWARP_HEALTH_LOCK=$1.lock \
        "$source/deploy/slurm/health-check" "${@:2}" 2>&1
}

test_health() {
    echo "By default only a node with GPUs is burnt, and a mistaken argument drains none"
    has "$(check_by_hand n1)" "Slurm lists no GPU on it"
    has "$(check_by_hand n1 --device cpu --no-such-flag)" "refused its arguments"
    echo "set -- burn --json ${quick[*]}" >n2.fate
    check_by_hand n2 || fail "a healthy node did not pass"
    rm n1.burns n2.burns n2.fate
    [[ $(reason_of n1) == none && $(reason_of n2) == none ]] || fail "a node was drained"

    echo "Nor does a missing compiler, a killed worker, or an anywarp that is killed or cannot start"
    echo 'export ANYWARP_CXX=no-such-compiler ANYWARP_CACHE_DIR=$PWD/empty' >n1.fate
    has "$(check_by_hand n1 "${quick[@]}")" "n1 was not checked: cpu: "
    echo 'ulimit -t 3; set -- burn --json 40 "${@:4}"' >n1.fate
    has "$(check_by_hand n1 "${quick[@]}")" "n1 was not checked: cpu: the run was cut short"
    for fate in 'echo "version GLIBC_2.35 not found" >&2; exit 1' 'kill -KILL $$'; do
        echo "$fate" >n1.fate
        has "$(check_by_hand n1 "${quick[@]}")" "did not start or was killed"
    done

    echo "Nor does a pass whose record cannot be written"
    mkfifo unread && ln -s /proc/self/fd/4 unread.json
    echo 'exec 3<>unread 4>unread 3<&-' >n1.fate
    has "$(check_by_hand n1 "${quick[@]}" --report unread.json)" "could not write its files: status 2"
    rm n1.burns n1.fate
    [[ $(reason_of n1) == none ]] || fail "a node was drained"

    echo "A prolog lets a job onto a healthy node, and does not load the node under that job"
    touch n1.prolog
    job=$(sbatch --parsable --nodelist=n1 --wrap='touch started; sleep 600')
    await "the job" test -e started
    [[ $(wc -l <n1.burns) == 1 ]] || fail "the prolog did not burn once"
    srun --nodelist=n1 true
    has "$(<n1.prolog.log)" "n1 was not checked: a job is using it"

    echo "Nor does the periodic check"
    touch n1.periodic
    await "the check" grep -qs "n1 was not checked: it cannot be reserved" n1.periodic.log
    [[ $(wc -l <n1.burns) == 1 ]] || fail "a node was loaded under a job"
    rm n1.periodic

    echo "A prolog drains a faulty node with the reason, and the job does not start"
    echo 'set -- "$@" --inject flip' >n2.fate
    touch n2.prolog
    job=$(sbatch --parsable --nodelist=n2 --wrap='touch ran')
    await "n2 to drain" is_in_state n2 drained
    has "$(reason_of n2)" "anywarp: faulty: cpu: 1 wrong answer"
    [[ ! -e ran ]] || fail "the job ran on a faulty node"

    echo "A job that arrives during a periodic check waits for it"
    echo 'touch burning; until [[ -e go ]]; do sleep 0.1; done' >n3.fate
    touch n3.periodic
    await "the check" test -e burning
    ! srun --nodelist=n3 --immediate=2 true || fail "a job started during a burn"
    rm n3.periodic
    touch go
    srun --nodelist=n3 true

    echo "The periodic check drains a node whose GPU has gone"
    echo 'set -- "$@" --device "cuda:99"' >n3.fate
    touch n3.periodic
    await "n3 to drain" is_in_state n3 drained
    has "$(reason_of n3)" "anywarp: incomplete: cuda:99: "
    await "the reservation to go" has_no_reservation

    echo "A reason stays plain text, whatever the device is called"
    scancel --nodelist=n1
    await "n1 to be idle" is_in_state n1 idle
    cat >n1.fate <<'END'
printf '{\n  "reason": "%s",\n}\n' 'a \"card\"\n$(touch expanded) `id` <b> State=RESUME'
exit 3
END
    touch n1.periodic
    await "n1 to drain" is_in_state n1 drained
    has "$(reason_of n1)" "anywarp: degraded: a card (touch expanded) id b State=RESUME"
}

"test_$part"
