/* Which devices a program gets that knows them only by number. */
#ifndef COMPAT_NUMBERING_H
#define COMPAT_NUMBERING_H

#include <anywarp/device.h>

#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 64 };

typedef struct numbering {
    const aw_device_info *infos[MAX_DEVICES];
    int count;
} numbering;

static inline void number_gpus(numbering *self, bool integrated) {
    const aw_device_info *info;
    for (size_t i = 0; (info = aw_device_at(i)) && self->count < MAX_DEVICES; i++)
        if (info->backend != AW_BACKEND_CPU && info->integrated == integrated)
            self->infos[self->count++] = info;
}

/* The one device that ANYWARP_DEVICE names, or else the GPUs, or else the CPU. */
static inline aw_status number_devices(numbering *self) {
    const char *named = getenv("ANYWARP_DEVICE");
    if (!named || !*named || !strcmp(named, "best")) {
        /* Callers share work out evenly, so an integrated GPU would hold discrete ones back. */
        number_gpus(self, false);
        if (!self->count) number_gpus(self, true);
        if (self->count) return AW_OK;
    }
    aw_device *only;
    aw_status status = aw_device_open(NULL, &only);
    if (status != AW_OK) return status;
    self->infos[self->count++] = aw_device_describe(only);
    aw_device_close(only);
    return AW_OK;
}

#endif
