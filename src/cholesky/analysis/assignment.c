/* Shortest augmenting paths, as in Jonker and Volgenant's method. Each row in turn takes a column,
 * whose row takes another, and so on to a free one. Every column has a price, and every matched row
 * holds its cheapest offer at cost + price. So no step of a path has a negative length, and
 * Dijkstra's search finds the shortest. */
#include "cholesky/analysis/assignment.h"

#include "cholesky/arrays.h"

/* A search that has a free column in hand looks at no more than this many others. Along a chain,
 * each row could otherwise go back over all those before it. */
enum { PATIENCE = 64, CLOSED = -1 };

typedef struct column {
    int64_t price, distance;
    int32_t row, cost;           /* the row that holds it, or -1 */
    int32_t from_row, from_cost; /* the last step of the path to it */
    int32_t seen_by; /* 1 + the last row whose search reached it, or CLOSED to all searches */
} column;

typedef struct visit {
    int64_t distance;
    int32_t column;
} visit;

typedef struct assignment {
    const int64_t *starts;
    const offer *offers;
    int32_t *taken; /* for each row */
    column *columns;

    /* One row's search. */
    int32_t root, nearest_free;
    visit *heap;
    int32_t *settled;
    int64_t heap_size, settled_count;
} assignment;

static void push(assignment *self, visit added) {
    int64_t at = self->heap_size++;
    for (; at && self->heap[(at - 1) / 2].distance > added.distance; at = (at - 1) / 2)
        self->heap[at] = self->heap[(at - 1) / 2];
    self->heap[at] = added;
}

static visit pop(assignment *self) {
    visit *heap = self->heap, first = heap[0], last = heap[--self->heap_size];
    int64_t at = 0;
    for (int64_t child; (child = 2 * at + 1) < self->heap_size; at = child) {
        child += child + 1 < self->heap_size && heap[child + 1].distance < heap[child].distance;
        if (heap[child].distance >= last.distance) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

static int64_t shortest_path(const assignment *self) {
    return self->nearest_free < 0 ? INT64_MAX : self->columns[self->nearest_free].distance;
}

/* The row is at `distance`, and would give up a column for which it pays `paid`. */
static void reach_from(assignment *self, int32_t row, int64_t distance, int64_t paid) {
    for (int64_t e = self->starts[row]; e < self->starts[row + 1]; e++) {
        offer each = self->offers[e];
        column *other = &self->columns[each.column];
        int64_t length = distance + MAX(0, each.cost + other->price - paid);
        if (other->seen_by == CLOSED || length >= shortest_path(self)) continue;
        if (other->seen_by == self->root + 1 && other->distance <= length) continue;
        other->seen_by = self->root + 1;
        other->distance = length;
        other->from_row = row;
        other->from_cost = each.cost;
        if (other->row < 0)
            self->nearest_free = each.column;
        else
            push(self, (visit){length, each.column});
    }
}

static void search(assignment *self) {
    self->nearest_free = -1;
    self->heap_size = self->settled_count = 0;
    reach_from(self, self->root, 0, 0);
    while (self->heap_size && self->heap[0].distance < shortest_path(self) &&
           (self->nearest_free < 0 || self->settled_count < PATIENCE)) {
        visit next = pop(self);
        const column *own = &self->columns[next.column];
        if (next.distance > own->distance) continue;
        self->settled[self->settled_count++] = next.column;
        reach_from(self, own->row, own->distance, own->cost + own->price);
    }
}

/* Columns that led to no free one never will, so no later search need enter them. */
static void augment(assignment *self) {
    for (int64_t i = 0; i < self->settled_count; i++) {
        column *each = &self->columns[self->settled[i]];
        if (self->nearest_free < 0)
            each->seen_by = CLOSED;
        else
            each->price += shortest_path(self) - each->distance;
    }
    for (int32_t at = self->nearest_free, released; at >= 0; at = released) {
        column *own = &self->columns[at];
        own->row = own->from_row;
        own->cost = own->from_cost;
        released = self->taken[own->row];
        self->taken[own->row] = at;
    }
}

aw_status assign_columns(int32_t size, const int64_t *starts, const offer *offers,
                         int32_t *columns) {
    assignment self = {starts, offers, .taken = columns};
    bool has_memory = RAW_ARRAY(self.columns, size) && RAW_ARRAY(self.heap, starts[size]) &&
                      RAW_ARRAY(self.settled, size);
    set_to_none(columns, size);
    for (int32_t c = 0; c < size && has_memory; c++) self.columns[c] = (column){.row = -1};
    for (; self.root < size && has_memory; self.root++) {
        search(&self);
        augment(&self);
    }
    FREE_ALL(self.columns, self.heap, self.settled);
    return has_memory ? AW_OK : out_of_host_memory();
}
