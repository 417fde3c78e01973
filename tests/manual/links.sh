#!/bin/sh
# Usage: links.sh ROOT
# Checks that each link and anchor in the manual leads somewhere, that each path that a page or a
# source file names exists, and that the index lists every page.
# shellcheck disable=SC2013,SC2044 # no path in the project has a space
set -eu
cd "$1"
folders='bench bindings cmake compat deploy docs examples include scripts src tests tools .ci'
status=0

complain() {
    echo "$1"
    status=1
}

# Usage: prose PAGE. Prints it with its fenced code left blank.
prose() { awk '/^ *```/ { fenced = !fenced } { print fenced ? "" : $0 }' "$1"; }

# Usage: anchors PAGE. Prints the anchor of each heading, as GitHub spells it.
anchors() { prose "$1" | sed -n 's/^##* //p' | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'; }

for page in $(find ./*.md docs examples -name '*.md'); do
    for link in $(prose "$page" | grep -o '](\([^)]*\))' | sed 's/^](//; s/)$//' | grep -v '://'); do
        file=${link%%#*}
        target=${file:+$(dirname "$page")/$file}
        if [ ! -e "${target:=$page}" ]; then
            complain "$page: there is no $link"
        elif [ "$link" != "$file" ] && ! anchors "$target" | grep -qxF -- "${link#*#}"; then
            complain "$page: there is no heading for $link"
        fi
    done
    [ "$page" != ./CHANGELOG.md ] || continue
    # shellcheck disable=SC2016 # Markdown's backquotes
    for path in $(grep -oE '`[a-z.]+/[A-Za-z0-9_./-]*`' "$page" | tr -d '`'); do
        case " $folders " in
        *" ${path%%/*} "*) [ -e "$path" ] || complain "$page: there is no $path" ;;
        esac
    done
done

# shellcheck disable=SC2086 # a list
for mention in $(grep -rsIoE --exclude=mistakes.sh 'docs/[A-Za-z_/-]+\.md' $folders); do
    [ -e "${mention#*:}" ] || complain "${mention%%:*}: there is no ${mention#*:}"
done

for page in $(cd docs && find . -name '*.md' ! -name README.md | cut -c 3-); do
    grep -qF "]($page)" docs/README.md || complain "docs/README.md does not list $page"
done
exit $status
