#include "compiler/opt/peephole/denormals.h"

#include "compiler/ir/opcode_set.h"

namespace aco::opt {

bool passes_denormals(Opcode opcode, const Target& target) {
  using enum Opcode;
  static constexpr OpcodeSet always{v_cndmask_b32,    v_cmp_class_f16,  v_cmp_class_f32, v_cmp_class_f64,
                                    v_cmpx_class_f16, v_cmpx_class_f32, v_cmpx_class_f64};
  static constexpr OpcodeSet orderings{v_min_f32,     v_max_f32,        v_min3_f32,      v_max3_f32,
                                       v_med3_f32,    v_min_f16,        v_max_f16,       v_min_f64_e64,
                                       v_max_f64_e64, v_min_legacy_f32, v_max_legacy_f32};
  return always.contains(opcode) || (!target.has(Feature::MinMaxFlushDenormals) && orderings.contains(opcode));
}

bool flushes_sources(const Editor& editor, Opcode opcode, ValueType type) {
  const Denormals mode = editor.denormals(type);
  return (mode == Denormals::Flush || mode == Denormals::KeepResults) && !passes_denormals(opcode, editor.target());
}

bool is_canonical(const Editor& editor, const Source& source, ValueType type) {
  const Denormals mode = editor.denormals(type);
  if (mode == Denormals::Keep) return true;
  const Instruction* definer = editor.facts().definer_of(source.operand);
  if (mode == Denormals::KeepResults || !definer || !definer->is_valu()) return false;
  // Some bytes of a float, or the half above it, may be anything.
  if (definer->valu().is_sdwa() || (source.opsel && type != ValueType::F16x2)) return false;
  return definer->info().definitions()[0].type == type && !passes_denormals(definer->opcode(), editor.target());
}

}  // namespace aco::opt
