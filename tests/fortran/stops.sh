#!/bin/sh
# Usage: stops.sh FORTRAN_TESTS
# A failure with no `stat`, or a mistake that C never gets to see, stops the program and says why.
while read -r mistake words; do
    if said=$("$1" "$mistake" 2>&1); then
        echo "$mistake: the program went on"
        exit 1
    fi
    echo "$said" | grep "^anywarp: .*$words" || { echo "$mistake: $said" && exit 1; }
done <<END
no-stat lda
strided not contiguous
uneven differ in size
real-size not an integer
rank one extent for each
precision the precision of the solver
values the values of each member
vectors whole vectors
END
