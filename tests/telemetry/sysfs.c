/* AMD's and Jetson's sensors against made-up sysfs trees. */
#include "readings.h"
#include "support/process.h"

#include "base/os/os.h"
#include "telemetry/telemetry.h"

#include <unistd.h>

#define ADDRESS "0000:c1:00.0"
#define HWMON "hwmon/hwmon7/"

static const char *root, *card;

static void put(const char *name, const char *text) {
    write_file(text_of("%s/%s", card, name), text);
}

/* As in the real tree, the name by address is a link to a folder inside the port's. */
static void make_card(void) {
    root = temporary_folder();
    card = text_of("%s/devices/0000:c0:01.1/" ADDRESS, root);
    put(HWMON "name", "amdgpu\n");
    assert_int_equal(os_directory_create(text_of("%s/bus/pci/devices", root)), 0);
    assert_int_equal(symlink(card, text_of("%s/bus/pci/devices/" ADDRESS, root)), 0);
}

static aw_sensors *open_card(void) {
    aw_sensors *sensors;
    OK(sensors_open(root, AW_BACKEND_HIP, NULL, ADDRESS, &sensors));
    return sensors;
}

static void put_metrics(char format, char revision, size_t size, size_t offset, const void *field,
                        size_t field_size) {
    char metrics[264];
    memset(metrics, 0xff, sizeof metrics);
    memcpy(metrics, (char[]){(char)size, (char)(size >> 8), format, revision}, 4);
    memcpy(metrics + offset, field, field_size);
    assert_int_equal(os_file_replace(text_of("%s/gpu_metrics", card), metrics, size, true), 0);
}

static void put_throttle_mask(uint64_t mask) { put_metrics(1, 3, 120, 112, &mask, sizeof mask); }

TEST(sysfs_radeon) {
    make_card();
    put(HWMON "temp1_label", "edge\n"), put(HWMON "temp1_input", "61000\n");
    put(HWMON "temp2_label", "junction\n"), put(HWMON "temp2_input", "78000\n");
    put(HWMON "temp3_label", "mem\n"), put(HWMON "temp3_input", "70500\n");
    put(HWMON "freq1_label", "sclk\n"), put(HWMON "freq1_input", "2482000000\n");
    put(HWMON "freq2_label", "mclk\n"), put(HWMON "freq2_input", "1249000000\n");
    put(HWMON "power1_average", "303000000\n"), put(HWMON "power1_cap", "327000000\n");
    put("current_link_width", "4\n"), put("current_link_speed", "2.5 GT/s PCIe\n");
    put("max_link_width", "16\n"), put("max_link_speed", "16.0 GT/s PCIe\n");
    put("../max_link_width", "8\n"), put("../max_link_speed", "32.0 GT/s PCIe\n");
    aw_sensors *sensors = open_card();
    READS(sensors, TEMPERATURE, 61);
    READS(sensors, MEMORY_TEMPERATURE, 70.5);
    READS(sensors, CLOCK, 2482);
    READS(sensors, MEMORY_CLOCK, 1249);
    READS(sensors, POWER, 303);
    READS(sensors, POWER_LIMIT, 327);
    READS(sensors, LINK_WIDTH, 4);
    READS(sensors, LINK_MAX_WIDTH, 8);
    READS(sensors, LINK_GENERATION, 1);
    READS(sensors, LINK_MAX_GENERATION, 4);
    aw_sensors_close(sensors);
}

TEST(sysfs_instinct_partition_without_an_edge_sensor) {
    make_card();
    put(HWMON "temp2_label", "junction\n"), put(HWMON "temp2_input", "83000\n");
    put(HWMON "temp3_label", "mem\n"), put(HWMON "temp3_input", "66000\n");
    put(HWMON "power1_input", "749000000\n");
    put("pp_dpm_sclk", "0: 500Mhz \n1: 1730Mhz *\n2: 2100Mhz \n");
    put("pp_dpm_mclk", "0: 900Mhz *\n1: 1300Mhz \n");
    put("ras/umc_err_count", "ue: 1\nce: 40\nde: 9\n"), put("ras/gfx_err_count", "ue: 0\nce: 2\n");
    put("ras/gpu_vram_bad_pages", "0x0000000F : 0x00001000 : R\n0x000000a2 : 0x00001000 : P\n");
    aw_sensors *sensors;
    OK(sensors_open(root, AW_BACKEND_HIP, NULL, "0000:C1:00.3", &sensors));
    READS(sensors, TEMPERATURE, 83);
    READS(sensors, MEMORY_TEMPERATURE, 66);
    READS(sensors, POWER, 749);
    READS(sensors, CLOCK, 1730);
    READS(sensors, MEMORY_CLOCK, 900);
    READS(sensors, ECC_CORRECTED, 42);
    READS(sensors, ECC_UNCORRECTED, 10);
    READS(sensors, REMAP_PENDING, 1);
    READS(sensors, REMAP_FAILED, 0);
    aw_sensors_close(sensors);
}

TEST(sysfs_ecc_errors_of_mi300_count_once_for_each_block) {
    make_card();
    put("ras/aca_umc", "ue: 3\nce: 40\nde: 0\n");
    put("ras/aca_xgmi_wafl", "ue: 0\nce: 2\nde: 4\n");
    aw_sensors *sensors = open_card();
    for (int has_both_files = 0; has_both_files < 2; has_both_files++) {
        if (has_both_files) put("ras/xgmi_wafl_err_count", "ue: 0\nce: 2\n");
        READS(sensors, ECC_CORRECTED, 42);
        READS(sensors, ECC_UNCORRECTED, 7);
    }
    put("ras/gfx_err_count", "ue: 1\nce: 0\n");
    READS(sensors, ECC_UNCORRECTED, 8);
    aw_sensors_close(sensors);
}

TEST(sysfs_missing_and_garbled_files_are_unknown) {
    make_card();
    put(HWMON "temp1_label", "edge\n"), put(HWMON "temp1_input", "");
    put(HWMON "power1_average", "N/A\n");
    put("pp_dpm_sclk", "0: 500Mhz\n"), put("pp_dpm_mclk", "*");
    put("ras/umc_err_count", "ue:\n");
    put("ras/aca_gfx", "Query currently inaccessible\n");
    put("gpu_metrics", "x");
    put("current_link_width", "0\n"), put("max_link_width", "255\n");
    put("../max_link_width", "16\n"), put("current_link_speed", "Unknown\n");
    aw_sensors *sensors = open_card();
    for (aw_sensor sensor = 0; aw_sensor_name(sensor); sensor++)
        check_reading(__FILE__, __LINE__, sensors, sensor, NAN);
    aw_sensors_close(sensors);
}

TEST(sysfs_throttle_mask) {
    static const struct {
        int bit, reason;
    } cases[] = {{0, AW_THROTTLE_POWER_CAP},
                 {16, AW_THROTTLE_POWER_CAP},
                 {34, AW_THROTTLE_THERMAL},
                 {47, AW_THROTTLE_HARDWARE},
                 {57, 0}};
    make_card();
    aw_sensors *sensors = open_card();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_throttle_mask(UINT64_C(1) << cases[i].bit);
        READS(sensors, THROTTLE, cases[i].reason);
    }
    uint64_t power = 1;
    put_metrics(2, 2, 128, 120, &power, sizeof power);
    READS(sensors, THROTTLE, AW_THROTTLE_POWER_CAP);
    put_throttle_mask(UINT64_MAX); /* not reported */
    READS(sensors, THROTTLE, NAN);
    put_metrics(1, 3, 116, 112, &power, sizeof power); /* cut short */
    READS(sensors, THROTTLE, NAN);
    put_metrics(1, 99, 120, 112, &power, sizeof power);
    READS(sensors, THROTTLE, NAN);
    aw_sensors_close(sensors);
}

TEST(sysfs_hotspot_bit_counts_only_when_hot) {
    make_card();
    put(HWMON "temp2_label", "junction\n"), put(HWMON "temp2_crit", "110000\n");
    put_throttle_mask(UINT64_C(1) << 36);
    aw_sensors *sensors = open_card();
    put(HWMON "temp2_input", "40000\n");
    READS(sensors, THROTTLE, 0);
    put(HWMON "temp2_input", "100000\n");
    READS(sensors, THROTTLE, 0);
    put(HWMON "temp2_input", "109000\n");
    READS(sensors, THROTTLE, AW_THROTTLE_THERMAL);
    aw_sensors_close(sensors);
}

TEST(sysfs_residencies_count_only_while_they_grow) {
    for (char revision = 6; revision <= 8; revision++) {
        size_t offset = revision == 6 ? 36 : 44;
        uint32_t residencies[] = {3, 900, 17, UINT32_MAX, 0};
        make_card();
        put_metrics(1, revision, 200, offset, residencies, sizeof residencies);
        aw_sensors *sensors = open_card();
        READS(sensors, THROTTLE, 0);
        residencies[1] += 50, residencies[4]++;
        put_metrics(1, revision, 200, offset, residencies, sizeof residencies);
        READS(sensors, THROTTLE, AW_THROTTLE_POWER_CAP + AW_THROTTLE_THERMAL);
        READS(sensors, THROTTLE, 0);
        aw_sensors_close(sensors);
    }
}

TEST(sysfs_residencies_of_an_apu) {
    static const int reasons[] = {
        AW_THROTTLE_HARDWARE, AW_THROTTLE_POWER_CAP, AW_THROTTLE_POWER_CAP, AW_THROTTLE_POWER_CAP,
        AW_THROTTLE_THERMAL,  AW_THROTTLE_THERMAL,   AW_THROTTLE_THERMAL};
    uint32_t residencies[] = {1, 2, 3, 4, 5, 6, 7};
    make_card();
    put_metrics(3, 0, 264, 228, residencies, sizeof residencies);
    aw_sensors *sensors = open_card();
    READS(sensors, THROTTLE, 0);
    for (size_t i = 0; i < COUNT_OF(reasons); i++) {
        residencies[i]++;
        put_metrics(3, 0, 264, 228, residencies, sizeof residencies);
        READS(sensors, THROTTLE, reasons[i]);
    }
    put_metrics(3, 0, 255, 228, residencies, sizeof residencies); /* cut short */
    READS(sensors, THROTTLE, NAN);
    aw_sensors_close(sensors);
}

TEST(sysfs_jetson) {
    make_card();
    put("class", "0x030000\n");
    const char *zone = text_of("%s/class/thermal/thermal_zone", root);
    write_file(text_of("%s0/type", zone), "CPU-therm\n");
    write_file(text_of("%s0/temp", zone), "70000\n");
    assert_null(jetson_open(root, "0000:00:00.0"));
    write_file(text_of("%s1/type", zone), "GPU-therm\n");
    write_file(text_of("%s1/temp", zone), "52500\n");
    assert_null(jetson_open(root, ADDRESS));

    aw_sensors *sensors = jetson_open(root, "0000:00:00.0");
    READS(sensors, TEMPERATURE, 52.5);
    READS(sensors, POWER, NAN);
    write_file(text_of("%s1/temp", zone), "-256000\n");
    READS(sensors, TEMPERATURE, NAN);
    aw_sensors_close(sensors);
}

TEST(sysfs_bad_requests) {
    make_card();
    aw_sensors *sensors;
    FAILS(AW_ERROR_NO_DEVICE, "0000:c2:00.0",
          sensors_open(root, AW_BACKEND_HIP, NULL, "0000:c2:00.0", &sensors));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "by its PCI address",
          aw_sensors_open(AW_BACKEND_HIP, "GPU-0123456789abcdef", NULL, &sensors));
    for (const char *const *bad = AW_NAMES("c1:00.0", "0000:*1:00.0", "000000000:c1:00.0"); *bad;
         bad++)
        FAILS(AW_ERROR_INVALID_ARGUMENT, *bad, aw_sensors_open(AW_BACKEND_HIP, "", *bad, &sensors));
    FAILS(AW_ERROR_UNSUPPORTED, "CPU", aw_sensors_open(AW_BACKEND_CPU, "", "", &sensors));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "backend", aw_sensors_open((aw_backend)9, "", "", &sensors));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "NULL", aw_sensors_open(AW_BACKEND_HIP, "", ADDRESS, NULL));
    READS(sensors, TEMPERATURE, NAN);
    aw_sensors_close(sensors);
}
