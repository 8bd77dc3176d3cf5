// The types of generated values. They tell more than classes do, so that floats stay ordinary and masks meaningful.
#pragma once

#include <cstdint>
#include <string_view>

namespace aco::gen {

// clang-format off
enum class Type : uint8_t {
  Scalar32, ScalarFloat, Scalar64, Scalar128, UniformBool, Bool,
  Int8, Int16, Float16, Int32, Float32, Halves, Int64, Float64, Vector3, Vector4,
  Linear1, Linear2,
};
// clang-format on

struct TypeInfo {
  std::string_view name;  ///< In patterns.
  std::string_view reg_class;
  /// Patterns: one makes a value from simpler ones, the other turns `%x` into an output.
  std::string_view source;
  std::string_view sink;
};

/// In the order of `Type`. Only the active lanes of a `bool` count; a `ubool` has all bits alike.
inline constexpr TypeInfo types[] = {
    {"s32", "s1", "{>s32} = s_buffer_load_dword %input, {0..15*4}",
     "v1: %a = p_parallelcopy %x\nbuffer_store_dword {output}, %a {stored}"},
    {"sf32", "s1", "{>sf32} = p_parallelcopy {float}",
     "v1: %a = p_parallelcopy %x\nbuffer_store_dword {output}, %a {stored}"},
    {"s64", "s2", "{>s64} = p_create_vector {s32}, {s32}",
     "v2: %a = p_parallelcopy %x\nbuffer_store_dwordx2 {output}, %a {stored}"},
    {"s128", "s4", "{>s128} = s_buffer_load_dwordx4 %input, {4..7*16}",
     "v4: %a = p_parallelcopy %x\nbuffer_store_dwordx4 {output}, %a {stored}"},
    {"ubool", "lm", "%a:scc = s_cmp_{lt|ge|lg}_u32 {s32}, {s32}\n{>ubool} = s_cselect_lm -1, 0, %a:scc",
     "%a = v_cndmask_b32 0, 1, %x\nbuffer_store_dword {output}, %a {stored}"},
    {"bool", "lm", "{>bool} = v_cmp_{lt|ge}_u32 {i32}, {i32}",
     "%a = v_cndmask_b32 0, 1, %x\nbuffer_store_dword {output}, %a {stored}"},
    {"i8", "v1b", "{>i8} = p_extract_vector {i32}, {0..3}", "buffer_store_byte {output}, %x {stored}"},
    {"i16", "v2b", "{>i16} = p_extract_vector {i32}, {0..1}", "buffer_store_short {output}, %x {stored}"},
    {"f16", "v2b", "{>f16} = v_cvt_f16_f32 {f32}", "buffer_store_short {output}, %x {stored}"},
    {"i32", "v1", "{>i32} = buffer_load_dword {input}", "buffer_store_dword {output}, %x {stored}"},
    {"f32", "v1", "{>f32} = v_cvt_f32_ubyte0 {i32}", "buffer_store_dword {output}, %x {stored}"},
    {"f16x2", "v1", "{>f16x2} = p_create_vector {f16}, {f16}", "buffer_store_dword {output}, %x {stored}"},
    {"i64", "v2", "{>i64} = p_create_vector {i32}, {i32}", "buffer_store_dwordx2 {output}, %x {stored}"},
    {"f64", "v2", "{>f64} = v_cvt_f64_f32 {f32}", "buffer_store_dwordx2 {output}, %x {stored}"},
    {"i96", "v3", "{>i96} = p_create_vector {i32}, {i64}",
     "v4: %a = p_create_vector %x, 0\nbuffer_store_dwordx4 {output}, %a {stored}"},
    {"i128", "v4", "{>i128} = p_create_vector {i64}, {i32}, {i32}", "buffer_store_dwordx4 {output}, %x {stored}"},
    {"linear1", "lv1", "{>linear1} = p_start_linear_vgpr {f32}", "p_end_linear_vgpr %x"},
    {"linear2", "lv2", "{>linear2} = p_start_linear_vgpr {f32}, {f32}", "p_end_linear_vgpr %x"},
};
inline constexpr size_t type_count = std::size(types);

constexpr const TypeInfo& info_of(Type type) { return types[static_cast<size_t>(type)]; }
constexpr bool is_uniform(Type type) { return type <= Type::UniformBool; }
constexpr bool is_narrow(Type type) { return (type >= Type::Int8 && type <= Type::Float16) || type == Type::Halves; }

}  // namespace aco::gen
