/* Every kernel that anywarp ships, through the real NVRTC and hipRTC. The cache makes a second run
 * quick, and is sound here, since its key holds the source, the compiler and the flags. */
#include "support/process.h"

#include "amd_code.h"
#include "base/strings.h"
#include "compile/cache.h"
#include "compile/catalogue.h"
#include "conformance/language.h"
#include "conformance/texture.h"
#include "linalg/kernels/kernels.h"
#include "targets.h"

extern const aw_compile_options *const tools_modules[], *const tools_families[];
extern const aw_compile_options *const compat_modules[], *const compat_families[];

static const aw_compile_options *const *const catalogues[] = {library_modules, library_families,
                                                              tools_modules,   tools_families,
                                                              compat_modules,  compat_families};

static void check_fences(const compile_target *target, const image *compiled) {
    for (size_t i = 0; i < compiled->symbol_count; i++) {
        const char *name = compiled->symbols[i].link_name;
        if (compiled->symbols[i].kind != SYMBOL_KERNEL) continue;
        const char *listing = disassemble_amd_kernel(target, compiled, name);
        if (strstr(listing, "MSG_INTERRUPT")) continue; /* AMD's printf has fences of its own */
        fence_counts found = count_write_backs(listing);
        if (found.unawaited) FAIL("%s signals before its write-back has finished", name);
        /* It releases where it publishes, and not where it waits. */
        if (strstr(name, "factor_tiles")) assert_in_range(found.all, 1, 8);
    }
}

static void check_compiles(const compile_target *target, const aw_compile_options *recipe) {
    aw_compile_options options;
    cache_entry entry;
    image compiled;
    OK(compile_options_read(recipe, &options));
    OK(cache_locate(target, &options, &entry));
    if (!cache_read(&entry, &compiled)) {
        OK(compile_image(target, &options, &compiled));
        cache_write(&entry, &compiled);
    }
    assert_memory_equal(compiled.code, "\177ELF", 4);
    for (size_t i = 0; i < compiled.symbol_count; i++) {
        const char *name = compiled.symbols[i].link_name;
        assert_non_null(memmem(compiled.code, compiled.code_size, name, strlen(name) + 1));
    }
    if (target->backend == AW_BACKEND_HIP) check_amd_metadata(target, &compiled);
    if (!strcmp(target->arch, "gfx942")) check_fences(target, &compiled);
    image_free(&compiled);
}

/* A file has a module for each precision and variant. These are dealt out among a compiler's
 * targets, each deal beginning at another target so that none gets only one precision. */
static bool is_dealt_to(size_t target, size_t targets, const aw_compile_options *const *catalogue,
                        const aw_compile_options *module) {
    /* Burn's kernels differ from chip to chip. */
    if (catalogue == tools_modules || os_environment("ANYWARP_TEST_EVERY_TARGET")) return true;
    size_t in_all = 0, in_file = 0, of_its_file = 0;
    for (size_t i = 0; catalogue[i]; i++) {
        if (catalogue[i] == module) in_all = i, in_file = of_its_file;
        of_its_file += !strcmp(catalogue[i]->name, module->name);
    }
    return (of_its_file < targets ? in_all : in_file + in_file / targets) % targets == target;
}

static void check_share(compile_target target, size_t which, size_t targets) {
    check_compiles(&target, &language_recipe);
    for (size_t i = 0; i < COUNT_OF(catalogues); i++)
        for (const aw_compile_options *const *module = catalogues[i]; *module; module++)
            if (is_dealt_to(which, targets, catalogues[i], *module))
                check_compiles(&target, *module);
}

static void check_catalogues(compile_target target) { check_share(target, 0, 1); }

/* Problems that share an instance come one after another. */
static void add_instance(strings *names, dense_problem problem) {
    char name[SMALL_NAME_CAPACITY];
    small_instance_name(&problem, name);
    if (!names->count || strcmp(names->items[names->count - 1], name) != 0)
        strings_add(names, "%s", name);
}

static void check_instances(const compile_target *target, const char *file, strings *names) {
    const aw_compile_options *const *family = library_families;
    while (strcmp(os_path_name((*family)->name), file) != 0) family++;
    aw_compile_options recipe = **family;
    recipe.kernels = strings_list(names);
    check_compiles(target, &recipe);
    strings_free(names);
}

/* Every factor and solve. There are 262,144 products, so of those the corners. */
static void check_small_kernels(compile_target target) {
    strings factors = {0}, solves = {0}, products = {0};
    for (int is_double = 0; is_double < 2; is_double++) {
        for (int n = 1; n <= SMALL_TRIANGLE_MAX; n++) {
            dense_problem problem = {
                .routine = DENSE_POTRF, .is_double = is_double, .m = n, .n = n};
            add_instance(&factors, problem);
            problem.routine = DENSE_TRSM;
            add_instance(&solves, problem);
        }
        for (int corner = 0; corner < 8; corner++)
            add_instance(&products, (dense_problem){.routine = DENSE_GEMM,
                                                    .is_double = is_double,
                                                    .trans_a = corner & 1,
                                                    .trans_b = corner & 2,
                                                    .m = corner & 1 ? SMALL_PRODUCT_MAX : 1,
                                                    .n = corner & 2 ? SMALL_PRODUCT_MAX : 1,
                                                    .k = corner & 4 ? SMALL_PRODUCT_MAX : 1});
    }
    check_instances(&target, "small_factor.cu", &factors);
    check_instances(&target, "small_solve.cu", &solves);
    check_instances(&target, "small_product.cu", &products);
}

TEST(nvrtc_compiles_its_share_for_sm_75) { check_share(target_for("sm_75"), 1, 3); }
TEST(nvrtc_compiles_its_share_for_sm_90) { check_share(target_for("sm_90"), 0, 3); }
TEST(nvrtc_compiles_its_share_for_sm_100) { check_share(target_for("sm_100"), 2, 3); }
TEST(nvrtc_compiles_every_small_instance) { check_small_kernels(target_for("sm_90")); }
TEST(hiprtc_compiles_its_share_for_gfx90a) { check_share(target_for("gfx90a"), 1, 3); }
TEST(hiprtc_compiles_every_kernel_for_gfx942) { check_catalogues(target_for("gfx942")); }
TEST(hiprtc_compiles_its_share_for_gfx1100) { check_share(target_for("gfx1100"), 2, 3); }
TEST(hiprtc_compiles_its_share_for_gfx1201) { check_share(target_for("gfx1201"), 0, 3); }

/* .ci/rocm runs these, with ROCm 7's compiler. */
TEST(newest_hiprtc_compiles_every_kernel_for_gfx950) { check_catalogues(target_for("gfx950")); }
TEST(newest_hiprtc_compiles_every_kernel_for_gfx1151) { check_catalogues(target_for("gfx1151")); }

/* A card with a driver of that major version, in a process that has NVRTC 13 loaded too. */
static compile_target with_nvrtc_12_0(const char *arch, int driver) {
    const char *root = os_environment("ANYWARP_TEST_NVRTC_12_0_ROOT");
    if (!root)
        skip_for_lack_of("ANYWARP_TEST_NVRTC_12_0_ROOT does not name an install of NVRTC 12.0");
    compile_target target = target_for("sm_90");
    target.arch = arch;
    target.runtime_major = driver;
    target.runtime_folder = text_of("%s/lib", root);
    check_compiles(
        &target,
        AW_COMPILE_OPTIONS(
                .source =
                    "static_assert(__CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ == 0);\n"
                    "constexpr float infinity = INFINITY, not_a_number = NAN;\n"
                    "__global__ void k(float *x) { x[0] = infinity, x[1] = not_a_number; }",
                .kernels = AW_NAMES("k"), .flags = AW_COMPILE_NO_CACHE));
    return target;
}

TEST(oldest_nvrtc_compiles_its_share_for_sm_90) { check_share(with_nvrtc_12_0("sm_90", 12), 0, 2); }
TEST(oldest_nvrtc_compiles_every_small_instance) {
    check_small_kernels(with_nvrtc_12_0("sm_90", 12));
}

TEST(oldest_nvrtc_compiles_textures) {
    compile_target target = with_nvrtc_12_0("sm_90", 12);
    check_compiles(&target, &texture_recipe);
}

/* In a process of its own, since the first compiler that suits a driver is kept. */
TEST(older_card_on_cuda_13_takes_nvrtc_12) { check_share(with_nvrtc_12_0("sm_70", 13), 1, 2); }
