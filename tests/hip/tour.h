/* A short use of each feature, which checks its result. A failed call is passed on, and nothing is
 * left behind whatever the outcome. */
#ifndef TESTS_HIP_TOUR_H
#define TESTS_HIP_TOUR_H

#include <anywarp/anywarp.h>

typedef struct visit visit;

typedef struct stop {
    const char *name; /* NULL ends the tour */
    aw_status (*use)(visit *);
    /* What says beforehand whether it can be used, if anything does. */
    enum { NOTHING_TO_ASK, ASK_FOR_FEATURE, ASK_FOR_FORMAT } question;
    int subject;
} stop;

extern const stop tour[];

/* Each stop reaches one function of hipBLAS, or what stands for it, and is named after it: "Ddot".
 */
extern const stop dense_tour[];

/* The visit's own, which goes when it ends, as does the memory of its device. */
aw_stream *visit_stream(const visit *self);
const stop *visit_stop(const visit *self);

/* Both open the device, and close it again. */
aw_status tour_ask(const stop *at, const char *id);
aw_status tour_visit(const stop *at, const char *id);

#endif
