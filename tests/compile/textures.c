/* tex2D and tex2DLod, through the real NVRTC and hipRTC. */
#include "support/process.h"

#include "conformance/texture.h"
#include "targets.h"

static void check(const char *arch) {
    compile_target target = target_for(arch);
    image compiled;
    OK(compile_image(&target, &texture_recipe, &compiled));
    assert_memory_equal(compiled.code, "\177ELF", 4);
    assert_int_equal(compiled.symbols[0].arg_sizes[0], sizeof(uint64_t));
    image_free(&compiled);
}

TEST(nvrtc_compiles_textures_for_sm_75) { check("sm_75"); }
TEST(nvrtc_compiles_textures_for_sm_90) { check("sm_90"); }
TEST(hiprtc_compiles_textures_for_gfx803) { check("gfx803"); }
TEST(hiprtc_compiles_textures_for_gfx90a) { check("gfx90a"); }
TEST(hiprtc_compiles_textures_for_gfx1100) { check("gfx1100"); }
TEST(hiprtc_compiles_textures_for_gfx1201) { check("gfx1201"); }
TEST(hiprtc_compiles_textures_without_texture_units) { check("gfx942"); }
