// RADV declares the driver's arguments between two runs of the hardware's, so those are found by counting from either
// end. Some of the hardware's are there only on request: the NIR shows which, by its operations and by the system
// values in its header. An SGPR that is left unexplained may be either the driver's or a request whose reader was
// optimised away, and a role that depends on which gets assigned to no register.
#include "parser/nir/arguments.h"

#include <algorithm>
#include <bit>

#include "compiler/nir/abi/argument_order.h"
#include "compiler/nir/abi/op_set.h"
#include "compiler/nir/abi/stages.h"

namespace aco {
namespace {

using nir::Argument;
using nir::Op;
using nir::Role;

/// Bits of `system_values_read`.
enum class SystemValue : uint8_t {
  SubgroupCount = 7,
  SubgroupId = 8,
  DrawId = 17,
  PixelCoord = 20,
  LocalInvocationIndex = 41,
  WorkgroupId = 45,
  WorkgroupCount = 48,
};
using SystemValues = Flags<SystemValue, uint64_t>;

/// The lowest 64 bits of a set that is written as 0x00000000'00000000'00012300'00000182.
SystemValues system_values_of(const nir::Shader& shader) {
  const std::string_view text = shader.field("system_values_read");
  uint64_t bits = 0;
  for (const char digit : text.substr(std::min<size_t>(2, text.size())))
    if (digit != '\'') bits = bits << 4 | ((digit <= '9' ? digit - '0' : digit - 'a' + 10) & 0xf);
  return SystemValues::from_bits(bits);
}

class ArgumentInference {
public:
  ArgumentInference(Program& program, std::span<const Definition> results, Diagnostics& diagnostics)
      : program_(program),
        module_(*nir::module_of(program)),
        shader_(module_.shaders.front()),
        diagnostics_(diagnostics),
        ops_(shader_),
        system_values_(system_values_of(shader_)),
        order_(nir::argument_order(program.info.hardware_stage, shader_.stage, program.target)) {
    for (const Definition& result : results) {
      if (!result.has_reg()) continue;
      std::vector<Argument>& list = result.reg().is_vgpr() ? vgprs_ : result.reg() < reg::vcc ? sgprs_ : uncounted_;
      list.push_back({result.reg_class(), result.reg()});
    }
    for (const nir::Instruction* instruction : shader_.body)
      if (instruction->is(Op::load_scalar_arg_amd) || instruction->is(Op::load_vector_arg_amd))
        if (const uint32_t base = instruction->get(nir::Index::base); base < most_arguments) read_.set(base);
  }

  void run() {
    for (size_t i = 0; i < std::min(order_.leading.size(), sgprs_.size()); ++i)
      assign(sgprs_[i], order_.leading[i]);
    first_user_ = std::min(order_.leading.size(), sgprs_.size());
    if (shader_.stage == SoftwareStage::Compute || shader_.stage == SoftwareStage::Task) join_grid_size();
    end_ = sgprs_.size();
    if (std::ranges::count(order_.trailing, Role::scratch_offset)) take_last(Role::scratch_offset);

    switch (shader_.stage) {
    case SoftwareStage::Compute:
    case SoftwareStage::Task: find_dispatch_sgprs(); break;
    case SoftwareStage::Fragment: find_pixel_sgprs(); break;
    case SoftwareStage::RayTracing: break;
    default: find_geometry_sgprs();
    }
    if (shader_.stage == SoftwareStage::Fragment)
      find_pixel_inputs();
    else
      for (size_t i = 0; i < std::min(order_.vgprs.size(), vgprs_.size()); ++i)
        assign(vgprs_[i], order_.vgprs[i]);

    module_.arguments.clear();
    for (const std::vector<Argument>* list : {&sgprs_, &vgprs_, &uncounted_})
      module_.arguments.insert(module_.arguments.end(), list->begin(), list->end());
  }

private:
  static constexpr unsigned most_arguments = 512;

  static void assign(Argument& argument, Role role) {
    if (argument.reg_class == nir::class_of(role)) argument.role = role;
  }
  bool is_read(size_t position) const { return position < most_arguments && read_.test(position); }
  /// Whether the SGPR that is `distance` before the last one left is there, and only the compiler can be its reader.
  bool is_unread_at_end(size_t distance) const {
    if (end_ <= first_user_ + distance) return false;
    const size_t position = end_ - 1 - distance;
    return !is_read(position) && sgprs_[position].reg_class == rc::s1;
  }
  void take_last(Role role) {
    if (end_ > first_user_) assign(sgprs_[--end_], role);
  }

  // ---- Compute ----

  Role grid_role() const {
    return program_.target.level() >= Level::Gfx10_3 ? Role::num_workgroups : Role::num_workgroups_address;
  }
  bool has_grid_size() const {
    return shader_.stage == SoftwareStage::Task || ops_.has(Op::load_num_workgroups) ||
           system_values_.has(SystemValue::WorkgroupCount);
  }

  /// p_startpgm gives an argument that is not aligned dword by dword. This takes out the surplus, so that positions
  /// are right. Until `place_grid_size`, the registers of the driver's arguments are not.
  void join_grid_size() {
    // A task shader's second pair points to its rings.
    if (shader_.stage == SoftwareStage::Task) first_user_ = std::min(first_user_ + 1, sgprs_.size());
    const RegClass whole = nir::class_of(grid_role());
    const auto user = std::span(sgprs_).subspan(first_user_);
    if (const auto found = std::ranges::find(user, whole, &Argument::reg_class); found != user.end()) {
      found->role = grid_role();
    } else if (has_grid_size() && user.size() >= whole.dwords() &&
               std::ranges::all_of(user, [](const Argument& argument) { return argument.reg_class == rc::s1; })) {
      first_user_register_ = user.front().reg;
      const auto first = sgprs_.begin() + static_cast<ptrdiff_t>(first_user_);
      sgprs_.erase(first, first + whole.dwords() - 1);
    }
  }

  /// It is the last of the driver's arguments, but for some of a task shader's.
  void place_grid_size(bool is_certain) {
    size_t position = end_;
    if (shader_.stage == SoftwareStage::Task) {
      while (position > first_user_ && is_read(position - 1))
        --position;
      // Unless the draw's id is among those that are read, it may be there all the same.
      is_certain &= !system_values_.has(SystemValue::DrawId) || end_ - position > 1;
    }
    if (position-- == first_user_) return;
    sgprs_[position].reg_class = nir::class_of(grid_role());
    if (is_certain) sgprs_[position].role = grid_role();
    for (size_t i = first_user_; i <= position; ++i)
      sgprs_[i].reg = first_user_register_.plus_dwords(static_cast<int>(i - first_user_));
  }

  void find_dispatch_sgprs() {
    const bool is_task = shader_.stage == SoftwareStage::Task;
    if (is_task || system_values_.has_any(
                       {SystemValue::SubgroupCount, SystemValue::SubgroupId, SystemValue::LocalInvocationIndex}))
      take_last(Role::tg_size);
    const unsigned ids = is_task ? 0b111 : nir::components_read(module_, {Op::load_workgroup_id}) & 0b111;
    const bool is_certain = program_.target.has(Feature::WorkgroupIdsInTtmp) ? find_trap_ids(ids) : find_ids(ids);
    if (first_user_register_) place_grid_size(is_certain);
  }

  bool find_trap_ids(unsigned ids) {
    const Role second = ids & 0b100 ? Role::workgroup_id_yz : Role::workgroup_id_y;
    for (Argument& argument : uncounted_)
      for (const Role role : {Role::workgroup_id_x, second, Role::wave_info})
        if (argument.reg == nir::trap_register_of(role)) assign(argument, role);
    return true;
  }

  /// Returns whether it is certain where the ids begin.
  bool find_ids(unsigned ids) {
    const auto count = static_cast<unsigned>(std::popcount(ids));
    const unsigned explained = count + (first_user_register_ && shader_.stage != SoftwareStage::Task);
    for (unsigned distance = 0; distance < explained; ++distance)
      if (!is_unread_at_end(distance)) return false;
    const bool has_none = ids == 0 && !system_values_.has(SystemValue::WorkgroupId);
    const bool is_certain = has_none || count == 3 || !is_unread_at_end(explained);
    // An id that nothing reads moves only those before it.
    const bool ends_with_z = ids == 0b100 || ids == 0b110;
    if (!is_certain && !ends_with_z) return false;
    constexpr Role roles[] = {Role::workgroup_id_x, Role::workgroup_id_y, Role::workgroup_id_z};
    for (unsigned axis = 3; axis-- > 0;)
      if (ids >> axis & 1) take_last(roles[axis]);
    return is_certain;
  }

  // ---- Vertices, tessellation, geometry and meshes ----

  void find_geometry_sgprs() {
    // Streamout puts SGPRs of its own among those of the VS stage.
    if (program_.info.hardware_stage != HardwareStage::Vertex)
      for (size_t i = order_.trailing.size(); i-- > 0;)
        if (order_.trailing[i] != Role::scratch_offset) take_last(order_.trailing[i]);
    for (Argument& argument : std::span(sgprs_).subspan(first_user_)) {
      if (shader_.stage == SoftwareStage::Mesh) assign(argument, Role::num_workgroups);
      // The only pair among the driver's arguments points to a prolog's inputs.
      if (shader_.stage == SoftwareStage::Vertex && argument.reg_class == rc::s2) program_.info.is_later_part = true;
    }
    // Without exports, it is the first half of a geometry stage. Nothing shows which SGPR points to the other.
    if (program_.info.hardware_stage == HardwareStage::NextGenGeometry && module_.shaders.size() == 1 &&
        (shader_.stage == SoftwareStage::Vertex || shader_.stage == SoftwareStage::TessEval) && !ops_.has_export())
      uncounted_.push_back({rc::s1, {}, Role::next_stage_pc});
  }

  // ---- Pixels ----

  /// NIR reads prim_mask only for its sign, and the provoking vertices, which may follow it, only for their fields.
  bool is_read_for_fields(size_t position) const {
    return std::ranges::any_of(shader_.body, [&](const nir::Instruction* reader) {
      return !reader->is(Op::ilt) && !reader->is(Op::ige) &&
             std::ranges::any_of(reader->sources, [&](nir::Source source) {
               return source->is(Op::load_scalar_arg_amd) && source->get(nir::Index::base) == position;
             });
    });
  }

  void find_pixel_sgprs() {
    if (end_ > first_user_ && is_read(end_ - 1) && is_read_for_fields(end_ - 1)) --end_;
    if (ops_.has(Op::begin_invocation_interlock) && std::ranges::count(order_.trailing, Role::pops_collision_wave_id))
      take_last(Role::pops_collision_wave_id);
    take_last(Role::prim_mask);

    const bool must_export = program_.target.has(Feature::PixelWaveMustExport) || ops_.has_discard();
    if (!ops_.has(Op::store_output) && (ops_.has_export() || !must_export)) return;
    // Only the word of dynamic state can follow the epilog's address, and only a system value can have asked for it.
    const bool reads_state = end_ > first_user_ && is_read(end_ - 1);
    const bool may_hide_state = !reads_state && is_unread_at_end(1) && !system_values_.empty();
    end_ -= reads_state;
    if (is_unread_at_end(0) && !may_hide_state)
      take_last(Role::epilog_pc);
    else
      uncounted_.push_back({rc::s1, {}, Role::epilog_pc});
  }

  /// The registers that the inputs in `enabled` would have, if p_startpgm has just those.
  bool lay_out_pixel_inputs(unsigned enabled, std::span<PhysReg> registers) const {
    size_t next = 0;
    for (unsigned bit = 0; bit < nir::pixel_input_count; ++bit) {
      registers[bit] = {};
      if (!(enabled >> bit & 1)) continue;
      if (next == vgprs_.size() || vgprs_[next].reg_class != nir::class_of(nir::pixel_input(bit))) return false;
      registers[bit] = vgprs_[next++].reg;
    }
    return next == vgprs_.size();
  }

  /// Looks for inputs that nothing reads, which make the list as long as it is. Every choice must put those that are
  /// read in the same registers.
  bool explain_pixel_inputs(unsigned read, std::span<PhysReg> registers) const {
    const unsigned unread = ~read & low_bits(nir::pixel_input_count);
    std::array<PhysReg, nir::pixel_input_count> trial;
    bool is_found = false;
    for (unsigned extra = unread; extra != 0; extra = (extra - 1) & unread) {
      const unsigned enabled = read | extra;
      if (std::popcount(enabled) != std::ssize(vgprs_) || nir::legal_pixel_inputs(enabled) != enabled) continue;
      if (!lay_out_pixel_inputs(enabled, trial)) continue;
      for (unsigned bit = 0; is_found && bit < trial.size(); ++bit)
        if (read >> bit & 1 && trial[bit] != registers[bit]) return false;
      std::ranges::copy(trial, registers.begin());
      is_found = true;
    }
    return is_found;
  }

  void find_pixel_inputs() {
    unsigned read = 0;
    for (unsigned bit = 0; bit < nir::pixel_input_count; ++bit)
      read |= unsigned{is_read(sgprs_.size() + bit)} << bit;
    // RADV enables this one, the last, even if its reader is then optimised away.
    if (system_values_.has(SystemValue::PixelCoord)) read |= 1U << (nir::pixel_input_count - 1);
    std::array<PhysReg, nir::pixel_input_count> registers;
    if (!lay_out_pixel_inputs(nir::legal_pixel_inputs(read), registers) && !explain_pixel_inputs(read, registers)) {
      registers = {};
      diagnostics_.warning({shader_.line}, "the log does not show which pixel inputs p_startpgm's VGPRs hold");
    }
    vgprs_.clear();
    for (unsigned bit = 0; bit < nir::pixel_input_count; ++bit)
      vgprs_.push_back({nir::class_of(nir::pixel_input(bit)), registers[bit], nir::pixel_input(bit)});
  }

  Program& program_;
  nir::Module& module_;
  const nir::Shader& shader_;
  Diagnostics& diagnostics_;
  const nir::OpSet ops_;
  const SystemValues system_values_;
  const nir::ArgumentOrder order_;
  /// The values of `base` in the first shader.
  BitSet<most_arguments> read_;
  std::vector<Argument> sgprs_;
  std::vector<Argument> vgprs_;
  /// Those that RADV does not declare.
  std::vector<Argument> uncounted_;
  /// The SGPRs whose roles are still open.
  size_t first_user_ = 0;
  size_t end_ = 0;
  /// Set while the grid's size has no place.
  PhysReg first_user_register_;
};

}  // namespace

void infer_arguments(Program& program, std::span<const Definition> startpgm_results, Diagnostics& diagnostics) {
  if (!nir::shaders_of(program).empty()) ArgumentInference(program, startpgm_results, diagnostics).run();
}

}  // namespace aco
