#include "bench/gen/recipes.h"

namespace aco::gen {
namespace {

using enum Level;
using enum Need;

// clang-format off
constexpr Recipe recipes[] = {
    // ---- Constants and copies ----
    {12, "{>s32} = p_parallelcopy {0|1|2|3|4|8|16|31|-1|255|0xffff|1000|0x80000000|0x12345678}"},
    {6, "{>sf32} = p_parallelcopy {float}"},
    {2, "{>s64} = p_parallelcopy {0|1|-1|64}"},
    {4, "{>i32} = p_parallelcopy {s32}"},
    {2, "{>i32} = p_parallelcopy {i32}"},
    {2, "{>f32} = p_parallelcopy {sf32}"},
    {2, "{>i64} = p_parallelcopy {s64}"},
    {1, "{>i128} = p_parallelcopy {s128}"},
    {1, "{>bool} = p_parallelcopy {ubool}"},
    {2, "v1: %a = p_parallelcopy {s32}\n%b = v_mul_u32_u24 {s32}, %a\n{>s32} = p_as_uniform %b"},
    {1, "v2: %a = p_parallelcopy {s64}\n{>s64} = p_as_uniform %a"},

    // ---- Idioms of arithmetic ----
    {8, "%a = v_mul_f32 {f32}, {f32}\n{>f32} = v_{add|sub}_f32 %a, {f32}"},
    {3, "%a = v_mul_f32 {sf32}, {f32}\n{>f32} = v_add_f32 {f32}, %a"},
    {2, "%a = v_mul_f16 {f16}, {f16}\n{>f16} = v_add_f16 %a, {f16}", {}, Gfx8},
    {2, "%a = v_mul_f32 -1.0, {f32}\n{>f32} = v_{add|mul|min|max}_f32 %a, {f32}"},
    {2, "%a = v_mul_f32 1.0, |{f32}|\n{>f32} = v_{add|mul|min|max}_f32 {f32}, %a"},
    {2, "{>f32} = v_med3_f32 0, 1.0, {f32}"},
    {2, "%a = v_{min|max}_i32 {s32}, {i32}\n{>i32} = v_{min|max}_i32 %a, {i32}"},
    {3, "%a = v_lshlrev_b32 {1..8}, {i32}\n{>i32}{add} %a, {i32}"},
    {2, "%a, %b:scc = s_lshl_b32 {s32}, {1..4}\n{>s32}, %c:scc = s_add_u32 %a, {s32}"},
    {3, "{>i32} = v_xor_b32 %lane, {i32}"},
    {3, "v1: %a, v1: %b = p_split_vector {i64}\nv1: %c, v1: %d = p_split_vector {i64}\n"
        "%e, %f = v_{add|sub}_co_u32{e64_gfx10} %a, %c\n%g, %h = v_{=addc|subb}_co_u32 %b, %d, %f\n"
        "{>i64} = p_create_vector %e, %g"},
    {3, "s1: %a, s1: %b = p_split_vector {s64}\ns1: %c, s1: %d = p_split_vector {s64}\n"
        "%e, %f:scc = s_{add|sub}_u32 %a, %c\n%g, %h:scc = s_{=addc|subb}_u32 %b, %d, %f:scc\n"
        "{>s64} = p_create_vector %e, %g"},
    {1, "{>f32} = v_fma_mix_f32 lo({f16}), {lo|hi}({f16x2}), {f32}", {}, Gfx10},
    {1, "{>f16} = v_fma_mixlo_f16 {f32}, lo({f16}), {f32}", {}, Gfx10},

    // ---- Booleans ----
    {5, "{>bool}, %a:scc = s_{and|or|xor}_lm {bool}, {bool}"},
    {2, "{>bool}, %a:scc = s_{and|or}_lm {bool}, {ubool}"},
    {2, "%a, %b:scc = s_not_lm {bool}\n{>bool}, %c:scc = s_and_lm %a, exec"},
    {2, "{>ubool}, %a:scc = s_{and|or|xor}_lm {ubool}, {ubool}"},
    {4, "{>f32} = v_cndmask_b32 {f32}, {f32}, {bool}"},
    {2, "{>i32} = v_cndmask_b32 0, 1, {bool}"},
    {2, "{>f32} = v_cndmask_b32 0, 1.0, {bool}"},

    // ---- Vectors and parts of registers ----
    {3, "{>i64} = p_create_vector {i32}, {s32}"},
    {2, "{>i96} = p_create_vector {i32}, {i32}, {i32}"},
    {3, "{>i128} = p_create_vector {i32:a}, {i32}, %a, {0..9}"},
    {2, "{>i128} = p_create_vector {i32}, {i96}"},
    {3, "{>i32}, {>i32} = p_split_vector {i64}"},
    {2, "{>i32}, {>i64} = p_split_vector {i96}"},
    {3, "{>i32}, {>i32}, {>i32}, {>i32} = p_split_vector {i128}"},
    {2, "{>i64} = p_extract_vector {i128}, {0..1}"},
    {1, "v8: %a = p_create_vector {i96}, {i32}, {i128}\n{>i64}, {>i128}, {>i64} = p_split_vector %a"},
    {2, "{>s128} = p_create_vector {s32}, {s64}, {s32}"},
    {2, "{>s32}, {>s32}, {>s64} = p_split_vector {s128}"},
    {2, "{>s32} = p_extract_vector {s64}, {0..1}"},
    {2, "{>i32} = p_extract {i32}, {0..1}, {8|16}, {0..1}"},
    {1, "{>i32} = p_insert {i32}, {0..1}, {8|16}"},
    {2, "{>s32}, %a:scc = p_extract {s32}, {0..1}, {8|16}, {0..1}"},
    {1, "{>s32}, %a:scc = p_insert {s32}, {0..1}, {8|16}"},
    {2, "{>i8}, {>i8}, {>i16} = p_split_vector {i32}"},
    {2, "{>i16} = p_extract_vector {i64}, {0..3}"},
    {2, "{>i32} = p_create_vector {i8}, {i8}, {i16}"},
    {1, "v6b: %a = p_create_vector {i16}, {i16}, {i16}\n{>i64} = p_create_vector {i16}, %a"},
    {1, "v3b: %a = p_create_vector {i8}, {i8}, {i8}\n{>i32} = p_create_vector %a, {i8}"},
    {2, "{>f16}, {>f16} = p_split_vector {f16x2}", {}, Gfx8},
    {2, "{>i32} = p_extract {i8}, 0, 8, {0..1}"},
    {2, "{>i32} = p_extract {i16}, 0, 16, {0..1}"},
    {2, "{>i8} = v_{and|or|xor}_b32 {i8}, {i8}", {}, Gfx8},
    {1, "{>i8} = v_{add|sub|mul_lo}_u16{e64_gfx10} {i8}, {i8}", {}, Gfx8},
    {1, "{>i16} = v_cndmask_b32 {i16}, {i16}, {bool}", {}, Gfx8},

    // ---- Scalar memory, buffers and global memory ----
    {3, "%a, %b:scc = s_and_b32 {s32}, 60\n{>s32} = s_buffer_load_dword %input, %a"},
    {2, "s1: %a = p_parallelcopy {16..23*8}\n{>s64} = s_load_dwordx2 %table, %a"},
    {1, "%a = s_buffer_load_dwordx8 %input, 128\n{>s128}, {>s64}, {>s32}, {>s32} = p_split_vector %a"},
    {4, "{>i32} = buffer_load_dword {input}"},
    {2, "{>i128} = buffer_load_dwordx4 {input}"},
    {2, "{>f32} = buffer_load_dword %input, %address, 0 offen offset:{256..259*4} storage:buffer"},
    {2, "%a = v_and_b32 0xf8, {i32}\n{>i64} = buffer_load_dwordx2 %input, %a, 0 offen storage:buffer"},
    {1, "{>i32} = buffer_load_{ubyte|sbyte|ushort|sshort} {input}"},
    {1, "{>i16} = buffer_load_short_d16 {input}", {}, Gfx9},
    {1, "{>i8} = buffer_load_ubyte {input}"},
    {2, "buffer_store_dword %heap, %address, 0, {i32} offset:{0..3*4} {stored}"},
    {2, "{>i64} = buffer_load_dwordx2 %heap, %address, 0 offen offset:{0..1*8} storage:buffer"},
    {1, "buffer_atomic_{operation} %heap, %address, 0, {i32} offset:{0..3*4} {stored} {atomic}"},
    {1, "{>i32} = buffer_atomic_{operation} %heap, %address, 0, {i32} {returns} {stored} {atomic}", NoHelpers},
    {1, "v2: %a = buffer_atomic_cmpswap %heap, %address, 0, {i64} {returns} {stored} {atomic}\n"
        "{>i32} = p_extract_vector %a, 0", NoHelpers},
    {1, "v2: %a = p_create_vector %address, 0\n{>i32} = buffer_load_dword %heap, %a, 0 addr64 storage:buffer",
     {}, Gfx6, Gfx7},
    {2, "s1: %a, s1: %b = p_split_vector %pointer\n%c = v_xor_b32 %a, %address\nv2: %d = p_create_vector %c, %b\n"
        "{>i32} = flat_load_dword %d, s1: undef storage:buffer\n"
        "flat_store_dword %d, s1: undef, {i32} disable_wqm storage:buffer", {}, Gfx7, Gfx8},
    {2, "{>i96} = global_load_dwordx3 %address, %pointer offset:{0|4} storage:buffer", {}, Gfx9},
    {2, "global_store_dwordx2 %address, %pointer, {i64} offset:{0|8} disable_wqm storage:buffer", {}, Gfx9},
    {1, "global_store_short %address, %pointer, {i16} offset:{0..7*2} disable_wqm storage:buffer", {}, Gfx9},
    {1, "{>i64} = global_atomic_{operation}_x2 %address, %pointer, {i64} {returns} disable_wqm storage:buffer {atomic}",
     NoHelpers, Gfx9},

    // ---- LDS and scratch ----
    {2, "{lds_bound}ds_write_b32 %address, {i32}{lds} offset0:{0..3*4}", Compute},
    {1, "{lds_bound}ds_write2_b32 %address, {i32}, {i32}{lds} offset0:{0..1} offset1:{2..3}", Compute},
    {1, "{lds_bound}ds_write_b8 %address, {i8}{lds} offset0:{0..15}", Compute, Gfx8},
    {2, "{lds_bound}{>i32} = ds_read_{b32|u8|i16} %address{lds} offset0:{0..3*4}", Compute},
    {1, "{lds_bound}{>i64} = ds_read_b64 %address{lds} offset0:{0|8}", Compute},
    {1, "{>i16} = ds_read_u16_d16 %address{lds} offset0:{0..7*2}", Compute, Gfx9},
    {1, "{lds_bound}{>i32} = ds_{add|max|inc}_rtn_u32 %address, {i32}{lds} {atomic}", Compute},
    {1, "p_barrier storage:shared semantics:acquire,release scope:workgroup exec_scope:workgroup", WholeWave},
    {3, "%a = v_and_b32 12, {i32}\nscratch_store_dword %a, s1: undef, {i32} {private}", Scratch, Gfx9},
    {3, "%a = v_and_b32 12, {i32}\n{>i32} = scratch_load_dword %a, s1: undef {private}", Scratch, Gfx9},
    {3, "%a = v_and_b32 12, {i32}\nbuffer_store_dword %scratch, %a, %wave_offset, {i32} offen swizzled {private}",
     Scratch, Gfx6, Gfx8},
    {3, "%a = v_and_b32 12, {i32}\n{>i32} = buffer_load_dword %scratch, %a, %wave_offset offen swizzled {private}",
     Scratch, Gfx6, Gfx8},

    // ---- Images ----
    {1, "{image}{>i96} = image_load %i, s4: undef, v1: undef, {i64} dmask:xyw 2d unrm storage:image"},
    {1, "{image}{>i64} = image_load %i, s4: undef, v1: undef, {i32}, {i32}, {i32} dmask:xz 3d unrm storage:image",
     {}, Gfx10},
    {1, "%i = s_load_dwordx8 %table, 192\nv2: %a = p_create_vector %lane, {0..63}\n"
        "image_store %i, s4: undef, {i128}, %a 2d unrm disable_wqm storage:image"},
    {1, "%i = s_load_dwordx8 %table, 224\nv2: %a = p_create_vector %lane, 0\n{>i32} = image_atomic_add %i, s4: undef, "
        "{i32}, %a dmask:x 2d unrm {returns} disable_wqm storage:image {atomic}", NoHelpers},
    {1, "{sampler}v3: %a = p_create_vector {f32}, {f32}, {f32}\n"
        "v2: %b = image_sample_l %i, %s, v1: undef, %a dmask:xy 2d\n{>f32}, {>f32} = p_split_vector %b"},
    {5, "{sampler}v2: %a = p_create_vector {f32}, {f32}\nv4: %b = image_sample %i, %s, v1: undef, %a 2d\n"
        "{>f32}, {>f32}, {>f32}, {>f32} = p_split_vector %b", {Pixel, WholeQuads}},
    {3, "{sampler}{>f32} = image_sample_b %i, %s, v1: undef, {f32}, {f32}, {f32} dmask:y 2d",
     {Pixel, WholeQuads}, Gfx10},
    {8, "{sampler}{>f32} = image_sample %i, %s, v1: undef, {linear2} dmask:x 2d", {Pixel, LinearQuads}},
    {6, "{>f32} = v_add_f32 {linear1}, {f32}", LinearValue},

    // ---- Pixels ----
    {3, "{>bool} = p_is_helper exec", Pixel},
    {5, "%a = v_interp_p1_f32 %first, %primitive:m0 attr0.{x|y|z|w}\n"
        "%b = v_interp_p2_f32 %second, %primitive:m0, %a attr0.{=x|y|z|w}\n{>f32} = p_parallelcopy %b",
     Pixel, Gfx6, Gfx10_3},
    {5, "%a = lds_param_load %primitive:m0 attr0.{x|y|z|w}\n%b = v_interp_p10_f32_inreg %a, %first, %a\n"
        "{>f32} = v_interp_p2_f32_inreg %a, %second, %b", {Pixel, WholeQuads}, Gfx11},
    {5, "%b = v_mov_b32 {f32:a} quad_perm:[0,0,0,0] {all_lanes}\n"
        "{>f32} = v_sub_f32 %a, %b quad_perm:[{1,1,1,1|2,2,2,2}] {all_lanes}", WholeQuads, Gfx8},
    {3, "{>i32} = ds_swizzle_b32 {i32} offset0:{32768..33023}", WholeQuads},

    // ---- Across lanes ----
    {2, "{>s32}{reduced32} = p_reduce {i32}, lv1: undef, lv1: undef {integer_op}32 cluster_size:{wave}", KnownLanes},
    {1, "{>s64}{reduced64} = p_reduce {i64}, lv2: undef, lv1: undef {integer_op}64 cluster_size:{wave}", KnownLanes},
    {1, "{>i32}{reduced32} = p_reduce {i32}, lv1: undef, lv1: undef {integer_op}32 cluster_size:{2|4|8|16}",
     KnownLanes},
    {1, "{>i16}{reduced32} = p_reduce {i16}, lv1: undef, lv1: undef {integer_op}16 cluster_size:{4|16}",
     KnownLanes, Gfx8},
    {1, "{>f32}{reduced32} = p_reduce {f32}, lv1: undef, lv1: undef {float_op}32 cluster_size:{4|16}", KnownLanes},
    {2, "{>i32}{reduced32} = {scan} {i32}, lv1: undef, lv1: undef {integer_op}32 cluster_size:{wave}", KnownLanes},
    {1, "{>i64}{reduced64} = {scan} {i64}, lv2: undef, lv1: undef {integer_op}64 cluster_size:{wave}", KnownLanes},
    {1, "{>i8}{reduced32} = {scan} {i8}, lv1: undef, lv1: undef {integer_op}8 cluster_size:{wave}", KnownLanes, Gfx8},
    {2, "{>s32} = v_readfirstlane_b32 {i32}", KnownLanes},
    {1, "{>bool} = p_elect exec", KnownLanes},
    {2, "%a, %b:scc = s_and_lm {bool}, exec\n{>ubool} = s_cselect_lm -1, 0, %b:scc", KnownLanes},
    {2, "{>s64}, %a:scc = s_and_b64 {bool}, exec", {KnownLanes, Wave64}},
    {2, "{>s32}, %a:scc = s_and_lm {bool}, exec", {KnownLanes, Wave32}},
    {2, "%a, %b:scc = s_and_b32 {s32}, {last_lane}\n{>s32} = v_readlane_b32{e64_gfx8} {i32}, %a", WholeWave},
    {1, "{>i32} = v_writelane_b32{e64_gfx8} {s32}, {0..31}, {i32}", WholeWave},
    {2, "{>i32} = v_mov_b32 {i32} {row_mirror|row_half_mirror|row_ror:3|row_shr:1} bound_ctrl:1", WholeWave, Gfx8},
    {2, "%a = v_and_b32 63, {i32}\n{>i32}, lm: %b, lm: %c:vcc = p_bpermute_readlane %a, {i32}", WholeWave, Gfx6, Gfx7},
    {2, "%a = v_and_b32 0xfc, {i32}\n{>i32} = ds_bpermute_b32 %a, {i32}", WholeWave, Gfx8, Gfx9},
    {2, "%a = v_and_b32 0x7c, {i32}\n{>i32} = ds_bpermute_b32 %a, {i32}", {WholeWave, Wave32}},
    {2, "%a = v_and_b32 63, {i32}\n%b = v_cmp_ge_u32 31, %a\ns1: %c, s1: %d = p_split_vector %b\n"
        "%e, %f:scc = s_not_b32 %d\ns2: %g = p_create_vector %c, %e\n%h = v_lshlrev_b32 2, %a\n"
        "{>i32}, s2: %i, %j:scc = p_bpermute_shared_vgpr %h, {i32}, %g", {WholeWave, Wave64}, Gfx10, Gfx10_3},
    {2, "%a = v_and_b32 63, {i32}\n%b = v_cmp_ge_u32 31, %a\ns1: %c, s1: %d = p_split_vector %b\n"
        "%e, %f:scc = s_not_b32 %d\ns2: %g = p_create_vector %c, %e\n%h = v_lshlrev_b32 2, %a\n"
        "{>i32}, s2: %i, %j:scc = p_bpermute_permlane lv1: undef, %h, {i32}, %g", {WholeWave, Wave64}, Gfx11, Gfx11_5},
};
// clang-format on

}  // namespace

std::span<const Recipe> all_recipes() { return recipes; }

}  // namespace aco::gen
