# Usage: awk -f compare.awk OLD NEW
# Says how the new record breaks a program that was built for the old one, and fails if it does.

function broken(how) { print "incompatible: " how; failed = 1 }

FILENAME == ARGV[1] {
    if ($1 == "struct") { kind[$2] = $3; bytes[$2] = $4 }
    else if ($1 == "field" && $2 ~ /^[^.]*[.]reserved$/) spare[$2] = $4
    else promised[$0] = 1
    next
}

$0 in promised { delete promised[$0]; next }

$1 == "struct" && kind[$2] == "fixed" && $4 != bytes[$2] {
    broken("callers allocate " bytes[$2] " bytes for " $2 ", which now has " $4)
}

# A caller's padding holds anything, so a new field cannot go there. It can take the place of a
# field named `reserved`, which no caller uses.
$1 == "field" && split($2, path, ".") && (path[1] in bytes) {
    if ((path[1] ".reserved") in spare && $4 + 0 >= spare[path[1] ".reserved"] + 0) next
    if (kind[path[1]] != "handed-out" && $4 + 0 < bytes[path[1]] + 0)
        broken("new within the old struct: " $0)
}

END {
    for (line in promised) broken("changed or gone: " line)
    exit failed
}
