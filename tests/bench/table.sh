#!/bin/sh
# Usage: table.sh BENCH_FOLDER PROGRAM
# Runs the comparison on tiny problems, and checks all but the times. Also checks the chart.
set -eu
bench=$1 program=$2 python=${ANYWARP_TEST_PYTHON:-python3}
if ! "$python" -c 'import scipy'; then
    echo "missing: $python with SciPy"
    [ -n "${ANYWARP_TEST_REQUIRE_ALL:-}" ] || exit 77
    exit 1
fi
work=$(mktemp -d "$PWD/work.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
export TMPDIR="$work"

compare() { "$python" "$bench/compare.py" --anywarp "'$program'" --repeat 1 "$@" >out 2>&1; }
says() { grep -Eq -- "$1" out || { cat out; echo "expected: $1"; exit 1; }; }
refuses() {
    message=$1
    shift
    if "$@" >out 2>&1; then echo "accepted: $*"; exit 1; fi
    says "$message"
}
market() { printf '%s\n' '%%MatrixMarket matrix coordinate real symmetric' '2 2 3' "$@"; }

market '1 1 4' '2 1 2' '2 2 5' >good.mtx
printf '%s\n' 'EDGE_SE2 3 7' 'EDGE_SE2 7 9' >poses.g2o
printf '%s\n' '1 2 2' '0 0 1.5 2' '0 1 3 4' >scene.txt
compare --batch 2 --right-hand-sides 3 good.mtx poses.g2o scene.txt grid4 tets20
for row in 'good.mtx . 2' 'poses.g2o . 9' 'scene.txt . 15' 'grid4 . 48' 'tets20 . 60'; do
    says "^. $row( . [0-9.e-]+){3} .$"
done

# A mock peer, whose medians are known. Of its two commands, the faster counts.
cat >peer <<'END'
echo mock
echo warm-up
echo "{\"rows\": 9, \"analysis\": [7e9], \"factor\": [9, $1, 1], \"solve\": [2]," \
    "\"residual\": 0, \"backward_error\": 0}"
END
compare --peer 'mock=sh peer 5' --peer 'mock=sh peer 3' lap2d3
says '^. lap2d3 . 9( . [0-9.e-]+){3} . 7000000000 . 3 . 2 . [0-9.]+ . [0-9]{5,}\.[0-9]+ .$'
says 'faster than mock by, over 1'

market '1 1 1' '2 1 2' '2 2 1' >indefinite.mtx
refuses 'indefinite.mtx .* failed' compare indefinite.mtx
"$python" -c 'import scipy.io; scipy.io.savemat("qp.mat", dict(P=[[2]], A=[[1]], l=[0], u=[1]))'
compare --symmetric indefinite.mtx qp.mat
says '^. qp.mat . 2( . [0-9.e-]+){3} .$'
says '^. indefinite.mtx . (0.0e.00|[0-9.]+e-1[5-9]) .$'
refuses 'lap4d3: it is no file' compare lap4d3
refuses 'not as long as its header says' "$program" good.mtx

"$python" "$bench/chart.py" chart.svg
cmp chart.svg "$bench/../docs/speedup.svg" || { echo "run bench/chart.py" && exit 1; }
