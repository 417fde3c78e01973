/* What both vendors' hints and virtual memory have in common. */
#ifndef TESTS_ABI_TUNING_AND_VIRTUAL_H
#define TESTS_ABI_TUNING_AND_VIRTUAL_H

#include <anywarp/anywarp.h>

#include "backend/gpu/tuning_abi.h"
#include "backend/gpu/virtual_abi.h"

#define CHECK_VIRTUAL_STRUCTS(properties, access)                              \
    CHECK_FIELD(gpu_page_properties, allocation_type, properties, type)        \
    CHECK_FIELD(gpu_page_properties, location_type, properties, location.type) \
    CHECK_FIELD(gpu_page_properties, location_id, properties, location.id)     \
    CHECK_FIELD(gpu_access, location_type, access, location.type)              \
    CHECK_FIELD(gpu_access, location_id, access, location.id)                  \
    CHECK_FIELD(gpu_access, flags, access, flags)

#endif
