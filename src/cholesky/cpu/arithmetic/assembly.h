/* Adding what earlier supernodes have left. */
#ifndef CHOLESKY_CPU_ARITHMETIC_ASSEMBLY_H
#define CHOLESKY_CPU_ARITHMETIC_ASSEMBLY_H

#include "cholesky/cpu/arithmetic/pivots.h"

enum {
    EXTENDED_COLUMNS = 4, /* that share the work of following the runs */
    CACHED_SOURCES = 32,  /* that stay in the cache for all the strips of a target */
};

/* All the loads come first, since one that overlaps a masked store waits for it. */
INLINE void add_rows(int columns, real *const *to, int32_t place, const real *from, int64_t leading,
                     int count) {
    vector sums[STRIP];
    UNROLLED for (int j = 0; j < columns; j++) {
        sums[j] = load(to[j] + place, count) + load(from + j * leading, count);
    }
    UNROLLED for (int j = 0; j < columns; j++) store(to[j] + place, sums[j], count);
}

INLINE void extend_columns(int columns, const extension *e, int32_t first) {
    const int32_t *places = e->places;
    const uint8_t *runs = e->runs;
    int64_t leading = e->from_leading;
    int32_t i = e->rows.first, end = e->rows.end, shift = e->shift;
    const real *from = (const real *)e->from + first * leading;
    real *to[STRIP];
    UNROLLED for (int j = 0; j < columns; j++) {
        to[j] = (real *)e->to + (places[first + j] - shift) * e->to_leading;
    }
    if (i <= first) {
        UNROLLED for (int r = 0; r < columns; r++) {
            int32_t place = places[first + r] - shift;
            UNROLLED for (int j = 0; j <= r; j++) to[j][place] += from[first + r + j * leading];
        }
        i = first + columns;
    }
    while (i < end) {
        int count = MIN(runs[i], end - i);
        int32_t place = places[i] - shift;
        for (; count > LANES; count -= LANES, i += LANES, place += LANES)
            add_rows(columns, to, place, from + i, leading, LANES);
        add_rows(columns, to, place, from + i, leading, count);
        i += count;
    }
}

FUNCTION void extend_add(const extension *e) {
    int32_t j = e->columns.first;
    for (; j + EXTENDED_COLUMNS <= e->columns.end; j += EXTENDED_COLUMNS)
        extend_columns(EXTENDED_COLUMNS, e, j);
    if (e->columns.end - j == 3) extend_columns(3, e, j);
    if (e->columns.end - j == 2) extend_columns(2, e, j);
    if (e->columns.end - j == 1) extend_columns(1, e, j);
}

typedef vector target_column[(TARGET_SIZE + LANES - 1) / LANES];

/* Some of a target's sources, and the sum so far. */
typedef struct assembling {
    const assembly_source *first, *end;
    const real *factor;
    target_column *total;
    int32_t top, height; /* the rows of the target that are being summed */
    bool is_signed;
} assembling;

/* Of the target, the rows from `row` on and the columns from `column` on. */
INLINE void assemble_strip(int columns, int vectors, int rows, const assembling *c, int32_t row,
                           int32_t column) {
    sliver_column sums[STRIP], left;
    UNROLLED for (int j = 0; j < columns; j++) {
        UNROLLED for (int v = 0; v < vectors; v++) sums[j][v] = (vector){0};
    }
    for (const assembly_source *source = c->first; source < c->end; source++) {
        const real *a = c->factor + source->offset + c->top + row;
        const real *b = c->factor + source->offset - source->back + column;
        for (int32_t k = 0; k < source->width; k++, a += source->leading, b += source->leading) {
            UNROLLED for (int v = 0; v < vectors; v++) {
                left[v] = load(a + v * LANES, rows_in(v, vectors, rows));
            }
            if (c->is_signed) {
                real sign = sign_of(
                    c->factor[source->offset - source->top + k * (source->leading + INT64_C(1))]);
                UNROLLED for (int v = 0; v < vectors; v++) left[v] *= sign;
            }
            subtract_column(0, columns, vectors, sums, left, b);
        }
    }
    UNROLLED for (int j = 0; j < columns; j++) {
        UNROLLED for (int v = 0; v < vectors; v++) {
            c->total[column + j][row / LANES + v] += sums[j][v];
        }
    }
}

INLINE void assemble_sliver(int vectors, int rows, const assembling *c, int32_t row,
                            int32_t width) {
    int32_t strips = (width + STRIP - 1) / STRIP, even_strip = (width + strips - 1) / strips;
    if ((vectors - 1) * LANES >= TARGET_SIZE) return; /* no target needs this variant */
    for (int32_t j = 0; j < width; j += even_strip)
        WITH_CONSTANT(MIN(even_strip, width - j), assemble_strip, vectors, rows, c, row, j)
}

/* Adds up those that are contribution blocks, and starts to fetch those that are products. */
INLINE void begin_sources(const assembling *c, const assembly_target *target,
                          const real *contributions) {
    for (const assembly_source *source = c->first; source < c->end; source++) {
        for (int32_t k = 0; k < source->width; k++) {
            const real *a = c->factor + source->offset + (int64_t)k * source->leading;
            __builtin_prefetch(a + c->top);
            __builtin_prefetch(a + c->top + c->height - 1);
            __builtin_prefetch(a - source->back);
            __builtin_prefetch(a - source->back + target->width - 1);
        }
        for (int32_t j = 0; j < target->width && !source->width; j++) {
            const real *from = contributions + source->offset + (int64_t)j * source->leading;
            for (int32_t i = 0; i < c->height; i += LANES)
                c->total[j][i / LANES] += load(from + c->top + i, MIN(LANES, c->height - i));
        }
    }
}

FUNCTION void assemble(const assembly_target *target, const assembly_source *sources, void *factor,
                       const void *contributions, bool is_signed) {
    for (int32_t top = 0; top < target->height; top += TARGET_SIZE) {
        target_column total[TARGET_SIZE];
        memset(total, 0, (size_t)target->width * sizeof *total);
        int32_t height = MIN(TARGET_SIZE, target->height - top);
        assembling c = {NULL,     sources + target->first_source, factor, total, top, height,
                        is_signed};
        for (const assembly_source *end = c.end + target->source_count; c.end < end;) {
            c.first = c.end;
            c.end += MIN(CACHED_SOURCES, end - c.end);
            begin_sources(&c, target, contributions);
            for (int32_t i = 0; i < height; i += SLIVER)
                WITH_VECTORS(MIN(SLIVER, height - i), assemble_sliver, &c, i, target->width);
        }
        for (int32_t j = 0; j < target->width; j++) {
            real *to = (real *)factor + target->offset + top + (int64_t)j * target->leading;
            for (int32_t i = target->is_diagonal ? j : 0; i < height; i++)
                to[i] += total[j][i / LANES][i % LANES];
        }
    }
}

#endif
