#!/bin/sh
# Changes a small library in each way that abi.sh must refuse, and in each that it must allow.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cat >first.h <<'END'
#include <stddef.h>
#define LIMIT 8
enum { FAST = 1, EXACT = 2 };
typedef enum colour { RED, GREEN } colour;
typedef void callback(void *context);
typedef struct options { size_t struct_size; int fd; size_t bytes; int last; } options;
typedef struct info { const char *name; int lanes, cores; char is_fast; } info;
typedef struct shape { size_t grid[3]; union { int i; float f; } u; } shape;
typedef struct facts { int age; int reserved[4]; } facts;
void tell(facts *to) {}
int start(const options *chosen, const shape *size, colour ink, callback *done) { return 0; }
const info *describe(int index) { return NULL; }
void stop(void) {}
END

# Usage: abi ACTION EDIT. The edit is sed's, to the source and to the library's name.
abi() {
    sed "$2" first.h >toy.h
    cc -shared -fPIC -xc toy.h -o toy.so "$(echo -Wl,-soname,toy.so.0 | sed "$2")"
    sh "$here/abi.sh" "$1" toy.abi toy.so "$work/toy.h" >said
}

allows() {
    abi check "$1"
    grep -q 'That is compatible' said || { echo "not noticed: $1" && exit 1; }
}

# Usage: refuses EDIT WORDS [ACTION]
refuses() {
    if abi "${3:-check}" "$1"; then echo "allowed: $1" && exit 1; fi
    grep -F "$2" said | grep '^incompatible: ' || { cat said && exit 1; }
}

abi record ''
abi check ''
[ ! -s said ]

allows 's/void stop/int resume(void) { return 0; } &/'
allows 's/void stop/typedef struct fresh { int x; } fresh; &/'
allows 's/GREEN/GREEN, BLUE/'
allows 's/EXACT = 2/&, QUIET = 4/'
allows 's/int last;/& void *handle;/'
allows 's/char is_fast;/& char is_hot; double watts;/'
allows 's/int reserved.4./int rank, reserved[3]/'

refuses 's/int reserved.4./int rank, reserved[4]/' '20 bytes for facts'
refuses '/stop/d' 'symbol stop'
refuses 's/void stop/static &/' 'symbol stop'
refuses 's/stop(void)/stop(int now)/' 'symbol stop'
refuses 's/int index/long index/' 'symbol describe'
refuses 's/int start/long start/' 'symbol start'
refuses 's/const shape/shape/' 'symbol start'
refuses 's/void \*context/&, int status/' 'typedef callback'
refuses 's/RED, GREEN/RED, BLUE, GREEN/' 'colour.GREEN = 1'
refuses 's/, GREEN//' 'colour.GREEN = 1'
refuses 's/EXACT = 2/EXACT = 4/' 'EXACT = 2'
refuses 's/LIMIT 8/LIMIT 9/' 'LIMIT = 8'
refuses 's/lanes, cores/cores, lanes/' 'info.lanes at 8'
refuses 's/int lanes,/float lanes,/' 'info.lanes at 8: int'
refuses 's/ int last;//' 'options.last'
refuses 's/size_t bytes;/size_t offset, bytes;/' 'options.bytes at 16'
refuses 's/int fd;/int fd, other;/' 'options.other at 12'
refuses 's/int last;/int last, later;/' 'options.later at 28'
refuses 's/} u;/& size_t more;/' '32 bytes for shape'
refuses 's/} u;/& int more;/' 'shape.more at 28'
refuses 's/grid\[3\]/grid[2]/' 'size_t[3]'
refuses 's/float f/unsigned f/' 'shape.u'
refuses 's/toy.so.0/toy.so.1/' 'soname'

# Recording does not hide a break, and it protects what was added.
refuses '/stop/d' 'symbol stop' record
abi record 's/GREEN/GREEN, BLUE/'
refuses '' 'colour.BLUE = 2'
