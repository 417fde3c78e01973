/* Compiling for many targets into a bundle. */
#include "compile/target.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CPU_IMAGES = 6 }; /* two widths of warp, and three of vectors */

typedef struct plan {
    compile_target targets[BUNDLE_MAX_IMAGES];
    size_t count;
} plan;

static bool is_named_earlier(const char *const *names, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (!strcmp(names[i], names[index])) return true;
    return false;
}

/* Every name is checked before the first slow compile. */
static aw_status make_plan(const char *const *names, plan *made) {
    made->count = 0;
    for (size_t i = 0; names[i]; i++) {
        if (is_named_earlier(names, i)) continue;
        if (made->count + MOST_CPU_IMAGES > BUNDLE_MAX_IMAGES)
            return invalid("there are too many targets: a bundle holds at most %d images",
                           BUNDLE_MAX_IMAGES);
        size_t added;
        TRY(target_parse(names[i], &made->targets[made->count], &added));
        made->count += added;
    }
    return made->count ? AW_OK : invalid("the list of targets is empty");
}

static aw_status compile_each(const plan *wanted, const aw_compile_options *options, bundle *made) {
    made->images = calloc(BUNDLE_MAX_IMAGES, sizeof *made->images);
    if (!made->images) return out_of_host_memory();
    for (size_t i = 0; i < wanted->count; i++) {
        image *last = &made->images[made->count];
        TRY(compile_image(&wanted->targets[i], options, last));
        for (made->count++; last->wider; made->count++, last++) {
            last[1] = *last->wider;
            free(last->wider);
            last->wider = NULL;
        }
    }
    return AW_OK;
}

aw_status aw_bundle_compile(const aw_compile_options *options, const char *const *targets,
                            void **bytes, size_t *size) {
    REQUIRE(bytes);
    *bytes = NULL;
    REQUIRE(size);
    *size = 0;
    REQUIRE(targets);
    aw_compile_options read;
    TRY(compile_options_read(options, &read));
    if (read.flags & AW_COMPILE_LINK_NAMES)
        return invalid("%s: a bundle knows only the names that are listed", __func__);
    plan wanted;
    TRY(make_plan(targets, &wanted));
    bundle made = {0};
    buffer written = {0};
    aw_status status = compile_each(&wanted, options, &made);
    if (status == AW_OK) status = bundle_write(made.images, made.count, &written);
    bundle_free(&made);
    if (status != AW_OK) buffer_free(&written);
    *bytes = written.bytes;
    *size = written.size;
    return status;
}

void aw_bundle_free(void *bytes) { free(bytes); }
