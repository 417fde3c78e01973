/* Which of a bundle's images a device gets. */
#include "bundles.h"

#include "compile/target.h"

static bundle offering(const char *const *targets) {
    static image images[32];
    bundle offered = {images, 0};
    for (; *targets; targets++)
        snprintf(images[offered.count++].target, TARGET_NAME_MAX, "%s", *targets);
    return offered;
}

static const char *choices(compile_target device, const char *const *targets) {
    bundle offered = offering(targets);
    size_t order[BUNDLE_MAX_IMAGES], count = target_candidates(&device, &offered, order);
    return targets_of(&offered, order, count);
}

#define NVIDIA(name) ((compile_target){.backend = AW_BACKEND_CUDA, .arch = (name)})
#define AMD(name) ((compile_target){.backend = AW_BACKEND_HIP, .arch = (name)})
#define CPU(name, lanes) \
    ((compile_target){.backend = AW_BACKEND_CPU, .arch = (name), .warp_size = (lanes)})

TEST(choice_on_nvidia_is_machine_code_of_the_same_major_and_then_ptx) {
    const char *const *all = AW_NAMES("compute_75", "sm_75", "gfx942", "sm_80", "compute_86",
                                      "sm_86", "sm_90", "cpu-x86_64-32", "future-target");
    assert_string_equal(choices(NVIDIA("sm_70"), all), "");
    assert_string_equal(choices(NVIDIA("sm_75"), all), "sm_75 compute_75");
    assert_string_equal(choices(NVIDIA("sm_80"), all), "sm_80 compute_75");
    assert_string_equal(choices(NVIDIA("sm_89"), all), "sm_86 sm_80 compute_86 compute_75");
    assert_string_equal(choices(NVIDIA("sm_90"), all), "sm_90 compute_86 compute_75");
    assert_string_equal(choices(NVIDIA("sm_120"), all), "compute_86 compute_75");
}

TEST(choice_of_a_variant_is_for_its_chip_or_its_family_alone) {
    const char *const *all = AW_NAMES("sm_90", "sm_90a", "compute_90a", "sm_100", "sm_100f",
                                      "sm_100a", "compute_100f", "compute_100a");
    assert_string_equal(choices(NVIDIA("sm_90"), all), "sm_90a sm_90 compute_90a");
    assert_string_equal(choices(NVIDIA("sm_100"), all),
                        "sm_100a sm_100f sm_100 compute_100a compute_100f");
    assert_string_equal(choices(NVIDIA("sm_103"), all), "sm_100f sm_100 compute_100f");
    assert_string_equal(choices(NVIDIA("sm_120"), all), "");
}

TEST(choice_on_the_cpu_has_the_widest_vectors_first) {
    const char *const *all = AW_NAMES("cpu-x86_64-32-v1", "cpu-x86_64-32-v4", "cpu-x86_64-32-v9",
                                      "cpu-x86_64-32-v3", "cpu-x86_64-64-v1");
    const char *by_level[] = {[1] = "cpu-x86_64-32-v1",
                              [3] = "cpu-x86_64-32-v3 cpu-x86_64-32-v1",
                              [4] = "cpu-x86_64-32-v4 cpu-x86_64-32-v3 cpu-x86_64-32-v1"};
    assert_string_equal(choices(CPU("x86_64", 32), all), by_level[target_cpu_level()]);
}

TEST(choice_on_amd_and_the_cpu_is_exact) {
    const char *const *all = AW_NAMES("gfx90a", "gfx942", "gfx1100", "compute_75", "cpu-x86_64-32",
                                      "cpu-x86_64-64", "cpu-aarch64-32");
    assert_string_equal(choices(AMD("gfx942"), all), "gfx942");
    assert_string_equal(choices(AMD("gfx950"), all), "");
    assert_string_equal(choices(AMD("gfx1101"), all), "");
    assert_string_equal(choices(CPU("x86_64", 64), all), "cpu-x86_64-64");
    assert_string_equal(choices(CPU("aarch64", 32), all), "cpu-aarch64-32");
    assert_string_equal(choices(CPU("aarch64", 64), all), "");
}

TEST(choice_on_amd_is_the_chip_and_then_its_family) {
    const char *const *all = AW_NAMES(TARGET_ANY_AMD, "gfx9-generic", "gfx9-4-generic", "gfx1100",
                                      "gfx10-3-generic", "gfx11-generic", "gfx12-generic");
    assert_string_equal(choices(AMD("gfx1100"), all), "gfx1100 gfx11-generic " TARGET_ANY_AMD);
    assert_string_equal(choices(AMD("gfx1151"), all + 1), "gfx11-generic");
    assert_string_equal(choices(AMD("gfx950"), all + 1), "gfx9-4-generic");
    assert_string_equal(choices(AMD("gfx90c"), all + 1), "gfx9-generic");
    /* Their names look as if they belonged. */
    for (const char *const *chip = AW_NAMES("gfx908", "gfx90a", "gfx1010", "gfx1250"); *chip;
         chip++)
        assert_string_equal(choices(AMD(*chip), all + 1), "");
}

TEST(choice_that_is_left_to_a_driver_goes_to_that_vendors) {
    const char *const *all = AW_NAMES(TARGET_ANY_NVIDIA, TARGET_ANY_AMD, "gfx942");
    assert_string_equal(choices(NVIDIA("sm_90"), all), TARGET_ANY_NVIDIA);
    assert_string_equal(choices(AMD("gfx942"), all), "gfx942 " TARGET_ANY_AMD);
    assert_string_equal(choices(CPU("x86_64", 32), all), "");
}

TEST(choice_of_nothing_says_what_there_is_and_what_is_needed) {
    bundle offered = offering(AW_NAMES("sm_90", "gfx942"));
    buffer text = {0};
    target_describe_mismatch(&NVIDIA("sm_86"), &offered, &text);
    assert_string_equal(text.bytes, "it has code for sm_90, gfx942, but the device needs sm_86 (or "
                                    "down to sm_80), or compute_86 or older");
    buffer_free(&text);
    target_describe_mismatch(&AMD("gfx1102"), &offered, &text);
    assert_string_equal(
        text.bytes, "it has code for sm_90, gfx942, but the device needs gfx1102 or gfx11-generic");
    buffer_free(&text);
}

TEST(choice_of_targets_knows_each_ones_warp) {
    const struct {
        const char *name;
        int lanes;
    } cases[] = {{"sm_90a", 32},  {"gfx801", 64},         {"gfx90a", 64},         {"gfx1030", 32},
                 {"gfx1201", 32}, {"gfx9-4-generic", 64}, {"gfx10-1-generic", 32}};
    compile_target parsed[2];
    size_t count;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        OK(target_parse(cases[i].name, parsed, &count));
        assert_int_equal(parsed->warp_size, cases[i].lanes);
    }
    for (const char *const *name =
             AW_NAMES("", "sm", "sm_", "sm_9", "sm90", "sm_90b", "sm_90aa", "sm_99999999999", "gfx",
                      "gfx94", "gfx942 ", "gfx10-generic", "CPU");
         *name; name++)
        FAILS(AW_ERROR_INVALID_ARGUMENT, "is no target", target_parse(*name, parsed, &count));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "write gfx90a,",
          target_parse("gfx90a:xnack-", parsed, &count));
}
