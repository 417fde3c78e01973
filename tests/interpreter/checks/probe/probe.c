/* Runs the kernel of probe.cu that the argument names, and prints the first words of its memory. */
#include "base/common.h"

#include <anywarp/anywarp.h>

#include <stdio.h>

extern const char probe_cu[];

/* All of them, so that one compilation serves every run. */
static const char *const kernels[] = {"writes_the_last_word",
                                      "writes_past_the_end",
                                      "reads_before_the_start",
                                      "reads_past_the_lds",
                                      "reads_past_the_scratch",
                                      "has_an_unknown_instruction",
                                      "traps",
                                      "reads_what_nobody_wrote",
                                      "notes_the_order",
                                      "swaps_what_it_read",
                                      "trusts_what_it_read",
                                      "hands_over",
                                      "does_not_acquire",
                                      "does_not_release",
                                      "does_not_await_its_release",
                                      NULL};

enum { WORDS = 1024, SHOWN = 8 };

static aw_status run(const char *name, unsigned shown[SHOWN]) {
    aw_device *device;
    aw_stream *stream;
    aw_module *module;
    aw_kernel *kernel;
    unsigned *words;
    int *counter;
    TRY(aw_device_open("hip:0", &device));
    TRY(aw_stream_create(device, NULL, &stream));
    TRY(aw_module_compile(device, AW_COMPILE_OPTIONS(.source = probe_cu, .kernels = kernels),
                          &module));
    TRY(aw_module_kernel(module, name, &kernel));
    TRY(aw_alloc(device, AW_MEMORY_DEVICE, WORDS * sizeof *words, &words));
    TRY(aw_alloc(device, AW_MEMORY_DEVICE, sizeof *counter, &counter));
    TRY(aw_copy(stream, counter, &(int){0}, sizeof *counter));
    TRY(aw_launch(stream, kernel, AW_SHAPE(.grid = {4}, .block = {128}, .shared_bytes = 4),
                  AW_ARGS(words, counter)));
    return aw_copy(stream, shown, words, SHOWN * sizeof *words);
}

int main(int argc, char **argv) {
    unsigned shown[SHOWN];
    if (argc != 2) {
        fputs("Usage: interpreter_probe KERNEL\n", stderr);
        return 2;
    }
    if (run(argv[1], shown) != AW_OK) {
        fprintf(stderr, "%s\n", aw_last_error());
        return 1;
    }
    for (int i = 0; i < SHOWN; i++) printf("%x ", shown[i]);
    return 0;
}
