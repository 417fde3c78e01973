/* NVIDIA's sensors against the mocks of a new and an old NVML. */
#include "readings.h"
#include "support/process.h"

#include "base/os/os.h"
#include "telemetry/telemetry.h"

static aw_status open_without_sysfs(const char *uuid, const char *address, aw_sensors **sensors) {
    return sensors_open(temporary_folder(), AW_BACKEND_CUDA, uuid, address, sensors);
}

static double reading_of(const char *uuid, const char *address, aw_sensor sensor) {
    aw_sensors *sensors;
    OK(aw_sensors_open(AW_BACKEND_CUDA, uuid, address, &sensors));
    double reading = aw_sensors_read(sensors, sensor);
    aw_sensors_close(sensors);
    return reading;
}

static double temperature_of(const char *uuid, const char *address) {
    return reading_of(uuid, address, AW_SENSOR_TEMPERATURE);
}

static int count_of(const char *name) {
    return *(atomic_int *)os_library_symbol(os_library_if_loaded("libnvidia-ml.so.1"), name);
}

TEST(nvml_new_gives_every_reading) {
    aw_sensors *sensors;
    OK(aw_sensors_open(AW_BACKEND_CUDA, "GPU-hot", NULL, &sensors));
    READS(sensors, TEMPERATURE, 91);
    READS(sensors, MEMORY_TEMPERATURE, 60);
    READS(sensors, POWER, 698.25);
    READS(sensors, POWER_LIMIT, 700);
    READS(sensors, CLOCK, 1980);
    READS(sensors, MEMORY_CLOCK, 2619);
    READS(sensors, THROTTLE, AW_THROTTLE_POWER_CAP + AW_THROTTLE_THERMAL);
    READS(sensors, ECC_CORRECTED, 5e9);
    READS(sensors, ECC_UNCORRECTED, 2);
    READS(sensors, REMAP_PENDING, 1);
    READS(sensors, REMAP_FAILED, 0);
    READS(sensors, LINK_WIDTH, 8);
    READS(sensors, LINK_MAX_WIDTH, 16);
    READS(sensors, LINK_GENERATION, 4);
    READS(sensors, LINK_MAX_GENERATION, 5);
    assert_true(isnan(aw_sensors_read(sensors, (aw_sensor)99)));
    aw_sensors_close(sensors);
}

TEST(nvml_new_keeps_two_devices_apart) {
    aw_sensors *hot, *braked;
    OK(aw_sensors_open(AW_BACKEND_CUDA, "GPU-hot", NULL, &hot));
    OK(aw_sensors_open(AW_BACKEND_CUDA, "GPU-braked", NULL, &braked));
    aw_sensors_close(hot);
    READS(braked, THROTTLE, AW_THROTTLE_HARDWARE);
    READS(braked, REMAP_PENDING, 0);
    READS(braked, REMAP_FAILED, 1);
    aw_sensors_close(braked);
}

TEST(nvml_new_matches_by_uuid_and_then_by_address) {
    assert_true(temperature_of("GPU-braked", "0000:9d:00.0") == 48);
    assert_true(temperature_of("GPU-a-mig-instance", "0000:9d:00.0") == 91);
    assert_true(temperature_of(NULL, "0000:1b:00.0") == 48);
    assert_true(temperature_of("", "00000000:1B:00.0") == 48);
}

TEST(nvml_new_never_guesses_a_device) {
    aw_sensors *sensors;
    FAILS(AW_ERROR_NO_DEVICE, "GPU-gone", open_without_sysfs("GPU-gone", "0000:77:00.0", &sensors));
    assert_null(sensors);
    FAILS(AW_ERROR_INVALID_ARGUMENT, "UUID", open_without_sysfs(NULL, NULL, &sensors));
    assert_int_equal(count_of("nvml_mock_users"), 0);
}

TEST(nvml_new_keeps_the_first_xid_that_means_hardware) {
    aw_sensors *well, *falling, *forbidden;
    OK(open_without_sysfs("GPU-well", NULL, &well));
    OK(open_without_sysfs("GPU-falling", NULL, &falling));
    OK(open_without_sysfs("GPU-braked", NULL, &forbidden));
    READS(well, HARDWARE_XID, 0);
    READS(falling, HARDWARE_XID, 79);
    READS(falling, HARDWARE_XID, 79);
    READS(forbidden, HARDWARE_XID, NAN);
    CONTAINS(aw_xid_meaning(79), "bus");
    assert_null(aw_xid_meaning(0));
    aw_sensors_close(well);
    aw_sensors_close(falling);
    aw_sensors_close(forbidden);
    assert_int_equal(count_of("nvml_mock_event_sets"), 0);
}

/* Xid 94 hits one instance, and then 119 the whole card. */
TEST(nvml_new_blames_a_mig_instance_for_no_xid_of_another) {
    assert_true(reading_of("GPU-spared", "0000:8a:00.0", AW_SENSOR_HARDWARE_XID) == 119);
    assert_true(reading_of("MIG-spared", NULL, AW_SENSOR_HARDWARE_XID) == 119);
    assert_true(reading_of("GPU-hit", "0000:8a:00.0", AW_SENSOR_HARDWARE_XID) == 94);
    assert_true(reading_of("GPU-split", NULL, AW_SENSOR_HARDWARE_XID) == 94);
    assert_true(reading_of("GPU-unlisted", "0000:8a:00.0", AW_SENSOR_HARDWARE_XID) == 94);
    assert_true(temperature_of("MIG-hit", NULL) == 67);
}

TEST(nvml_new_does_not_blame_the_board_for_heat) {
    assert_true(reading_of("GPU-scorched", NULL, AW_SENSOR_THROTTLE) == AW_THROTTLE_THERMAL);
    assert_true(reading_of("GPU-slowed", NULL, AW_SENSOR_THROTTLE) == AW_THROTTLE_HARDWARE);
    assert_true(reading_of("GPU-scorched-and-braked", NULL, AW_SENSOR_THROTTLE) ==
                AW_THROTTLE_THERMAL + AW_THROTTLE_HARDWARE);
}

TEST(nvml_new_tells_of_a_fatal_nvlink_fault_by_the_recovery_action) {
    assert_true(reading_of("GPU-unlinked", NULL, AW_SENSOR_RECOVERY_ACTION) == 1);
    assert_true(reading_of("GPU-unlinked", NULL, AW_SENSOR_HARDWARE_XID) == 0);
    assert_true(reading_of("GPU-well", NULL, AW_SENSOR_RECOVERY_ACTION) == 0);
}

/* The card has 16 lanes, of which 8 are in use. */
TEST(nvml_new_takes_the_width_of_a_believable_slot_for_the_best) {
    static const int slot_and_best[][2] = {{8, 8}, {16, 16}, {32, 16}, {1, 16}, {255, 16}};
    const char *root = temporary_folder(), *devices = text_of("%s/bus/pci/devices", root);
    write_file(text_of("%s/0000:9d:00.0/max_link_width", devices), "16\n");
    for (size_t i = 0; i < COUNT_OF(slot_and_best); i++) {
        write_file(text_of("%s/max_link_width", devices), text_of("%d\n", slot_and_best[i][0]));
        aw_sensors *sensors;
        OK(sensors_open(root, AW_BACKEND_CUDA, "GPU-hot", "0000:9d:00.0", &sensors));
        READS(sensors, LINK_MAX_WIDTH, slot_and_best[i][1]);
        aw_sensors_close(sensors);
    }
}

TEST(nvml_new_calls_what_is_unsupported_unknown) {
    aw_sensors *sensors;
    OK(open_without_sysfs("GPU-mute", NULL, &sensors));
    for (aw_sensor sensor = 0; aw_sensor_name(sensor); sensor++)
        assert_true(isnan(aw_sensors_read(sensors, sensor)));
    aw_sensors_close(sensors);
}

TEST(nvml_new_says_why_it_does_not_start) {
    aw_sensors *sensors;
    setenv("NVML_MOCK_MISMATCH", "1", 1);
    aw_status status = open_without_sysfs("GPU-hot", NULL, &sensors);
    unsetenv("NVML_MOCK_MISMATCH");
    FAILS(AW_ERROR_VENDOR, "version mismatch", status);
}

TEST(nvml_new_gives_way_to_a_jetson_zone_only_without_a_temperature) {
    const char *root = temporary_folder();
    write_file(text_of("%s/class/thermal/thermal_zone1/type", root), "gpu-thermal\n");
    write_file(text_of("%s/class/thermal/thermal_zone1/temp", root), "44500\n");
    aw_sensors *mute, *hot;
    OK(sensors_open(root, AW_BACKEND_CUDA, "GPU-mute", NULL, &mute));
    OK(sensors_open(root, AW_BACKEND_CUDA, "GPU-hot", NULL, &hot));
    READS(mute, TEMPERATURE, 44.5);
    READS(hot, TEMPERATURE, 91);
    aw_sensors_close(mute);
    aw_sensors_close(hot);
}

TEST(nvml_old_falls_back_on_older_calls) {
    aw_sensors *sensors;
    OK(aw_sensors_open(AW_BACKEND_CUDA, "GPU-hot", NULL, &sensors));
    READS(sensors, POWER, 512.5);
    READS(sensors, THROTTLE, AW_THROTTLE_POWER_CAP + AW_THROTTLE_THERMAL);
    READS(sensors, REMAP_PENDING, 1);
    READS(sensors, REMAP_FAILED, NAN);
    READS(sensors, HARDWARE_XID, NAN);
    READS(sensors, RECOVERY_ACTION, NAN);
    READS(sensors, MEMORY_TEMPERATURE, NAN);
    aw_sensors_close(sensors);
}
