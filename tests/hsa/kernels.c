#include "hsa/kernels.h"

#include "base/os/os.h"
#include "conformance/conformance.h"

static os_mutex lock = OS_MUTEX_INIT;

static stand_in_dispatch noted[16];
static size_t noted_count;

static void note(const stand_in_dispatch *dispatch) {
    os_lock(&lock);
    if (noted_count < COUNT_OF(noted)) noted[noted_count] = *dispatch;
    noted_count++;
    os_unlock(&lock);
}

const stand_in_dispatch *take_dispatches(size_t count) {
    OK(aw_device_wait(device));
    size_t found = noted_count;
    noted_count = 0;
    assert_int_equal(found, count);
    return memcpy(host_memory(sizeof noted), noted, sizeof noted);
}

void note_kernels(void) { stand_in_on_dispatch(note); }
