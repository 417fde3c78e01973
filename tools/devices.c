/* anywarp devices. It opens none, so it takes no GPU memory and works on a busy node. */
#include "cli.h"

#include <anywarp/anywarp.h>

#include <math.h>

static const char usage[] =
    "Usage: anywarp devices [--json]\n"
    "\n"
    "Lists the devices, and says why a backend has none.\n"
    "\n"
    "  --json  print one JSON object, with each device's limits and sensor readings too\n";

static json_t *size_json(size_t size) {
    return size == SIZE_MAX ? json_null() : json_integer((json_int_t)size); /* null: no limit */
}

static json_t *axes_json(const size_t axes[3]) {
    return json_pack("[ooo]", size_json(axes[0]), size_json(axes[1]), size_json(axes[2]));
}

static json_t *sensors_json(const aw_device_info *info) {
    aw_sensors *sensors;
    aw_sensors_open(info->backend, info->uuid, info->pci_address, &sensors);
    json_t *readings = json_object();
    for (aw_sensor sensor = 0; aw_sensor_name(sensor); sensor++) {
        double value = aw_sensors_read(sensors, sensor);
        json_object_set_new(readings, aw_sensor_name(sensor),
                            value == floor(value) ? json_integer((json_int_t)value)
                                                  : json_from_number(value));
    }
    aw_sensors_close(sensors);
    return readings;
}

static json_t *device_json(const aw_device_info *info) {
    json_t *device = json_object();
#define FIELD(name, convert) json_object_set_new(device, #name, convert(info->name))
    FIELD(id, json_from_text);
    FIELD(name, json_from_text);
    FIELD(arch, json_from_text);
    FIELD(uuid, json_from_text);
    FIELD(pci_address, json_from_text);
    FIELD(driver, json_from_text);
    json_object_set_new(device, "backend", json_string(aw_backend_name(info->backend)));
    FIELD(ordinal, json_integer);
    FIELD(warp_size, json_integer);
    FIELD(multiprocessors, json_integer);
    FIELD(memory_bytes, size_json);
    FIELD(l2_cache_bytes, size_json);
    FIELD(max_block_threads, size_json);
    FIELD(max_block, axes_json);
    FIELD(max_grid, axes_json);
    FIELD(max_axis_threads, size_json);
    FIELD(max_shared_bytes, size_json);
    FIELD(integrated, json_boolean);
    FIELD(clock_khz, json_integer);
    FIELD(memory_clock_khz, json_integer);
    FIELD(memory_bus_bits, json_integer);
    FIELD(max_block_registers, json_integer);
    FIELD(max_resident_threads, json_integer);
    FIELD(compute_mode, json_integer);
#undef FIELD
    json_object_set_new(device, "sensors", sensors_json(info));
    return device;
}

static json_t *backend_json(aw_backend backend) {
    bool is_available = aw_backend_probe(backend) == AW_OK;
    json_t *reason = json_from_text(is_available ? "" : aw_last_error());
    return json_pack("{ss sb so}", "name", aw_backend_name(backend), "available", is_available,
                     "reason", reason);
}

static void print_as_json(void) {
    json_t *devices = json_array(), *backends = json_array();
    for (size_t i = 0; aw_device_at(i); i++)
        json_array_append_new(devices, device_json(aw_device_at(i)));
    for (aw_backend backend = 0; aw_backend_name(backend); backend++)
        json_array_append_new(backends, backend_json(backend));
    print_json(
        json_pack("{ss so so}", "version", aw_version(), "devices", devices, "backends", backends));
}

static void print_device(const aw_device_info *info) {
    printf("%-8s %s\n", info->id, info->name);
    printf("%-8s %s, %d %s, warps of %d, %.1f GiB\n", "", info->arch, info->multiprocessors,
           info->backend == AW_BACKEND_CPU ? "threads" : "multiprocessors", info->warp_size,
           (double)info->memory_bytes / (1 << 30));
    if (*info->driver)
        printf("%-8s %s%s%s%s%s\n", "", info->driver, *info->pci_address ? ", " : "",
               info->pci_address, *info->uuid ? ", " : "", info->uuid);
}

static void print_as_text(void) {
    for (size_t i = 0; aw_device_at(i); i++) print_device(aw_device_at(i));
    for (aw_backend backend = 0; aw_backend_name(backend); backend++)
        if (aw_backend_probe(backend) != AW_OK)
            printf("\n%s is not available: %s\n", aw_backend_name(backend), aw_last_error());
}

int devices_command(int argc, char **argv) {
    static const struct option options[] = {
        {"json", no_argument, NULL, 'j'}, {"help", no_argument, NULL, 'h'}, {0}};
    bool wants_json = false;
    for (int option; (option = next_option(argc, argv, options)) != -1;) {
        if (option == 'h') {
            fputs(usage, stdout);
            return 0;
        }
        if (option != 'j') return EXIT_USAGE;
        wants_json = true;
    }
    if (optind < argc) return complain(EXIT_USAGE, "devices takes no \"%s\"", argv[optind]);
    (wants_json ? print_as_json : print_as_text)();
    return 0;
}
