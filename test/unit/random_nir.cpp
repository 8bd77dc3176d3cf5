// The generator assigns to a few variables, and makes phis where paths that disagree on one meet.
#include "test/unit/random_nir.h"

#include <algorithm>
#include <random>

#include "compiler/nir/builder.h"

namespace aco::test {
namespace {

using nir::Op;
using nir::Source;

struct Variable {
  unsigned bits;
  unsigned components;
  /// It may be undefined, so only variables of its kind and the sink read it.
  bool is_loose;
};

constexpr Variable variables[] = {
    {32, 1, false}, {32, 1, false}, {32, 1, false}, {32, 1, false}, {1, 1, false},  {1, 1, false},
    {16, 1, false}, {8, 1, false},  {64, 1, false}, {32, 3, false}, {16, 2, false}, {1, 2, false},
    {32, 1, true},  {1, 1, true},   {16, 1, true},  {64, 1, true},  {32, 2, true},
};
constexpr size_t variable_count = std::size(variables);
constexpr size_t flag = 4;
constexpr size_t dword_vector = 9;
using Values = std::array<nir::Instruction*, variable_count>;

class Generator {
public:
  Generator(nir::Shader& shader, uint64_t seed, bool for_optimiser)
      : shader_(shader), builder_(shader), random_(seed), for_optimiser_(for_optimiser) {}

  void run() {
    for (unsigned i = 0; i < random_nir_arguments; ++i) {
      inputs_[i] = &builder_.emit(i < 2 ? Op::load_scalar_arg_amd : Op::load_vector_arg_amd, {}, 32, 1);
      inputs_[i]->set(nir::Index::base, i);
    }
    for (size_t i = 0; i < variable_count; ++i)
      undefined_[i] = &builder_.undefined(variables[i].bits, variables[i].components);
    for (size_t i = 0; i < variable_count; ++i)
      values_[i] = variables[i].is_loose ? undefined_[i] : &fresh(variables[i]);
    if (for_optimiser_) scratch_base_ = &builder_.compute(Op::iand, {*inputs_[2], 12});
    while (budget_ > 0)
      add_statement(0);
    for (size_t i = 0; i < variable_count; ++i)
      show(i);
    uint32_t line = 0;
    for (nir::Instruction* instruction : shader_.body)
      instruction->line = ++line;
  }

private:
  /// `Dead` is the end of an arm or a body that no lane reaches, though an edge leaves it.
  enum class Flow : uint8_t { Lanes, Jumped, Dead };
  struct Loop {
    std::vector<Values> entries;
    std::vector<Values> exits;
    /// Only a loop with a counter may repeat.
    bool may_repeat = false;
  };

  unsigned below(size_t count) { return static_cast<unsigned>(random_() % count); }
  bool one_in(unsigned count) { return below(count) == 0; }
  Op one_of(std::initializer_list<Op> ops) { return std::data(ops)[below(ops.size())]; }

  // ---- Values ----

  nir::Instruction& convert(Source source, unsigned bits) {
    const bool extends_sign = one_in(4);
    switch (bits) {
    case 8: return builder_.alu(Op::u2u8, {source});
    case 16: return builder_.alu(extends_sign ? Op::i2i16 : Op::u2u16, {source});
    case 32: return builder_.alu(extends_sign ? Op::i2i32 : Op::u2u32, {source});
    default: return builder_.alu(extends_sign ? Op::i2i64 : Op::u2u64, {source});
    }
  }

  nir::Instruction& input() { return *inputs_[below(one_in(3) ? random_nir_arguments : 2)]; }

  nir::Instruction& fresh(const Variable& type) {
    if (type.components > 1) {
      std::vector<Source> components(type.components);
      for (Source& component : components)
        component = fresh({type.bits, 1, false});
      return builder_.vector(components);
    }
    if (one_in(3)) return builder_.constant(one_in(3) ? random_() >> below(64) : below(9), type.bits);
    nir::Instruction& field = builder_.alu(Op::ubfe, {input(), builder_.constant(below(24)),  //
                                                      builder_.constant(type.bits == 1 ? 1 : 1 + below(20))});
    if (type.bits == 1) return builder_.alu(Op::ine, {field, builder_.constant(0)});
    return type.bits == 32 ? (one_in(4) ? input() : field) : convert(field, type.bits);
  }

  /// One component.
  Source operand(unsigned bits, bool may_be_loose) {
    for (unsigned tries = 0; tries < 8; ++tries) {
      const size_t i = below(variable_count);
      if (variables[i].bits == bits && (may_be_loose || !variables[i].is_loose))
        return Source(*values_[i]).component(below(variables[i].components));
    }
    return fresh({bits, 1, false});
  }

  nir::Instruction& boolean(bool loose) {
    const unsigned bits = one_in(2) ? 32 : 8U << below(4);
    switch (below(4)) {
    case 0: return builder_.alu(one_of({Op::iand, Op::ior, Op::ixor}), {operand(1, loose), operand(1, loose)});
    case 1: return builder_.alu(Op::inot, {operand(1, loose)});
    case 2:  // Before gfx11.5 only the VALU compares floats, so a uniform result is a lane mask.
      return builder_.alu(Op::flt, {builder_.alu(Op::u2f32, {operand(32, loose)}), builder_.constant(0x43000000)});
    default:
      return builder_.alu(one_of({Op::ult, Op::uge, Op::ilt, Op::ige, Op::ine}),
                          {operand(std::max(bits, 16U), loose), operand(std::max(bits, 16U), loose)});
    }
  }

  nir::Instruction& dword(bool loose) {
    const Source a = operand(32, loose);
    switch (below(7)) {
    case 0: return builder_.alu(Op::b2i32, {operand(1, loose)});
    case 1: return builder_.alu(one_of({Op::bit_count, Op::iabs}), {a});
    case 2:
      return builder_.alu(one_of({Op::extract_u8, Op::extract_i8, Op::insert_u8}), {a, builder_.constant(below(4))});
    case 3: return builder_.alu(one_of({Op::ubfe, Op::bitfield_select}), {a, operand(32, loose), operand(32, loose)});
    case 4:  // An integer that only the VALU computes.
      return builder_.alu(Op::sad_u8x4, {a, operand(32, loose), operand(32, loose)});
    default:
      return builder_.alu(one_of({Op::imul, Op::umul_high, Op::umin, Op::umax, Op::imin, Op::imax, Op::bfm,
                                  Op::uadd_sat, Op::usub_sat}),
                          {a, operand(32, loose)});
    }
  }

  nir::Instruction& scalar(unsigned bits, bool loose) {
    if (one_in(6)) return fresh({bits, 1, false});
    if (one_in(8)) return builder_.alu(Op::bcsel, {operand(1, loose), operand(bits, loose), operand(bits, loose)});
    if (one_in(8)) return builder_.alu(Op::mov, {operand(bits, loose)});
    if (bits == 1) return boolean(loose);
    if (bits == 32 && one_in(2)) return dword(loose);
    if (const unsigned other = 8U << below(4); other != bits && one_in(4)) return convert(operand(other, loose), bits);
    if (bits >= 32 && one_in(4))
      return builder_.alu(one_of({Op::ishl, Op::ushr, Op::ishr}), {operand(bits, loose), operand(32, loose)});
    return builder_.alu(one_of({Op::iadd, Op::iadd, Op::isub, Op::iand, Op::ior, Op::ixor}),
                        {operand(bits, loose), operand(bits, loose)});
  }

  void assign(size_t i) {
    const Variable& type = variables[i];
    if (type.is_loose && one_in(4)) {
      values_[i] = undefined_[i];
    } else if (type.components == 1) {
      values_[i] = &scalar(type.bits, type.is_loose);
    } else {
      std::vector<Source> components(type.components);
      for (Source& component : components)
        component = one_in(2) ? operand(type.bits, type.is_loose) : scalar(type.bits, type.is_loose);
      values_[i] = &builder_.vector(components);
    }
  }

  void show(size_t i) {
    if (variables[i].bits >= 32) {
      builder_.emit(Op::unit_test_amd, {*values_[i]});
      return;
    }
    for (unsigned component = 0; component < variables[i].components; ++component) {
      const Source source = Source(*values_[i]).component(component);
      builder_.emit(Op::unit_test_amd, {builder_.alu(variables[i].bits == 1 ? Op::b2i32 : Op::u2u32, {source})});
    }
  }

  // ---- For the optimiser ----

  void access_scratch() {
    nir::Instruction* offset = &builder_.constant(4 * below(4));
    if (one_in(2)) offset = &builder_.compute(Op::iadd, {*scratch_base_, *offset});
    nir::Instruction*& value = values_[one_in(4) ? dword_vector : below(4)];
    if (one_in(2))
      value = &builder_.emit(Op::load_scratch, {*offset}, 32, value->components).set(nir::Index::align_mul, 4);
    else
      builder_.emit(Op::store_scratch, {*value, *offset})
          .set(nir::Index::align_mul, 4)
          .set(nir::Index::wrmask, 1 + below((1U << value->components) - 1));
  }

  /// Two ifs in a row, the second on the condition of the first or on a flag that the first sets.
  Flow add_related_ifs(unsigned depth) {
    nir::Instruction& condition = fresh({1, 1, false});
    if (add_if(depth, condition, true) != Flow::Lanes) return Flow::Dead;
    nir::Instruction& second = one_in(3) ? condition : *values_[flag];
    return add_if(depth, one_in(3) ? builder_.alu(Op::inot, {second}) : second);
  }

  Flow add_optimiser_statement(unsigned depth) {
    const unsigned choice = below(8);
    if (choice < 2 && depth < 5) return add_related_ifs(depth + 1);
    if (choice == 2)
      builder_.emit(Op::demote);
    else
      access_scratch();
    return Flow::Lanes;
  }

  // ---- Control flow ----

  Flow add_statement(unsigned depth) {
    --budget_;
    if (for_optimiser_ && one_in(4)) return add_optimiser_statement(depth);
    const unsigned choice = below(16);
    if (choice < 4 && depth < 5) return add_if(depth + 1, one_in(2) ? fresh({1, 1, false}) : scalar(1, false));
    if (choice < 6 && loops_.size() < 3) return add_loop(depth + 1);
    if (choice < 8)
      show(below(variable_count));
    else
      assign(below(variable_count));
    return Flow::Lanes;
  }

  Flow add_statements(unsigned depth, unsigned most) {
    for (unsigned count = below(most + 1); count > 0 && budget_ > 0; --count)
      if (add_statement(depth) != Flow::Lanes) return Flow::Dead;
    return Flow::Lanes;
  }

  Flow add_jump(bool repeats) {
    builder_.emit(repeats ? Op::jump_continue : Op::jump_break);
    (repeats ? loops_.back().entries : loops_.back().exits).push_back(values_);
    return Flow::Jumped;
  }

  Flow add_arm(unsigned depth) {
    const Flow flow = add_statements(depth, 3);
    if (flow != Flow::Lanes || loops_.empty() || !one_in(3)) return flow;
    return add_jump(loops_.back().may_repeat && one_in(2));
  }

  /// An empty entry stands for an edge that no lane takes.
  void join(const std::vector<Values>& ways) {
    for (size_t i = 0; i < variable_count; ++i) {
      std::vector<Source> sources;
      bool differ = one_in(16);
      nir::Instruction* seen = nullptr;
      for (const Values& way : ways) {
        sources.emplace_back(way[i] ? *way[i] : *undefined_[i]);
        differ |= way[i] && seen && way[i] != seen;
        if (way[i]) seen = way[i];
      }
      values_[i] = differ ? &builder_.emit(Op::phi, sources, variables[i].bits, variables[i].components) : seen;
    }
  }

  Flow add_if(unsigned depth, nir::Instruction& condition, bool sets_flag = false) {
    builder_.emit(Op::begin_if, {condition});
    const Values before = values_;
    std::vector<Values> ways;
    bool goes_on = false;
    for (const Op marker : {Op::begin_else, Op::end_if}) {
      values_ = before;
      const Flow flow = add_arm(depth);
      if (sets_flag && flow == Flow::Lanes && !one_in(4)) values_[flag] = &builder_.constant(below(2), 1);
      if (flow != Flow::Jumped) ways.push_back(flow == Flow::Lanes ? values_ : Values());
      goes_on |= flow == Flow::Lanes;
      builder_.emit(marker);
    }
    if (goes_on) join(ways);
    return goes_on ? Flow::Lanes : Flow::Dead;
  }

  /// `if never { loop {} } else { ... }`
  Flow add_endless_loop(unsigned depth) {
    builder_.emit(Op::begin_if, {builder_.alu(Op::ieq, {input(), builder_.constant(0x12345678)})});
    builder_.emit(Op::begin_loop);
    show(below(variable_count));
    for (const Op marker : {Op::end_loop, Op::begin_else})
      builder_.emit(marker);
    assign(below(variable_count));
    const Flow flow = add_statements(depth, 2);
    builder_.emit(Op::end_if);
    if (flow == Flow::Lanes) join({Values(), values_});
    return flow;
  }

  /// Leaves after a few rounds. Returns the counter's next value.
  nir::Instruction& add_exit_test(nir::Instruction& counter, Source limit) {
    nir::Instruction& next = builder_.alu(Op::iadd, {counter, builder_.constant(1 + below(2))});
    const Source tested = one_in(2) ? counter : next;
    const bool breaks_in_else = one_in(2);
    const bool is_strict = one_in(2);
    const Op op = is_strict == breaks_in_else ? one_of({Op::ult, Op::ilt}) : one_of({Op::uge, Op::ige});
    nir::Instruction* condition = &builder_.alu(op, {is_strict ? tested : limit, is_strict ? limit : tested});
    if (for_optimiser_ && one_in(3))
      condition = &builder_.alu(breaks_in_else ? Op::iand : Op::ior, {*condition, operand(1, false)});
    builder_.emit(Op::begin_if, {*condition});
    if (!breaks_in_else) add_jump(false);
    builder_.emit(Op::begin_else);
    if (breaks_in_else) add_jump(false);
    builder_.emit(Op::end_if);
    return next;
  }

  void set_sources(nir::Instruction& phi, const std::vector<Source>& sources) {
    phi.sources = shader_.create(Op::phi, sources.size()).sources;
    std::ranges::copy(sources, phi.sources.begin());
  }

  Flow add_loop(unsigned depth) {
    if (one_in(16)) return add_endless_loop(depth);
    nir::Instruction& start = builder_.constant(below(2));
    nir::Instruction& limit = for_optimiser_ && one_in(2)
                                  ? builder_.constant(below(5))
                                  : builder_.alu(Op::iand, {fresh({32, 1, false}), builder_.constant(3)});
    builder_.emit(Op::begin_loop);
    loops_.push_back({{values_}, {}, !one_in(for_optimiser_ ? 3 : 8)});
    Values phis = {};
    for (size_t i = 0; i < variable_count; ++i)
      if (one_in(2)) values_[i] = phis[i] = &builder_.emit(Op::phi, {}, variables[i].bits, variables[i].components);
    nir::Instruction& counter = builder_.emit(Op::phi, {}, 32, 1);
    nir::Instruction& next = loops_.back().may_repeat ? add_exit_test(counter, limit) : counter;
    if (one_in(2)) values_[below(4)] = one_in(2) ? &counter : &next;

    Flow flow = add_statements(depth, 6);
    if (flow == Flow::Lanes && (!loops_.back().may_repeat || one_in(6)))
      flow = add_jump(loops_.back().may_repeat && !one_in(3));
    builder_.emit(Op::end_loop);
    Loop loop = std::move(loops_.back());
    loops_.pop_back();
    if (flow != Flow::Jumped) loop.entries.push_back(flow == Flow::Lanes ? values_ : Values());

    std::vector<Source> sources(loop.entries.size(), next);
    sources[0] = start;
    if (flow == Flow::Dead) sources.back() = start;
    set_sources(counter, sources);
    for (size_t i = 0; i < variable_count; ++i) {
      for (size_t way = 0; way < sources.size(); ++way)
        sources[way] = loop.entries[way][i] ? *loop.entries[way][i] : *undefined_[i];
      if (phis[i]) set_sources(*phis[i], sources);
    }
    join(loop.exits);
    return Flow::Lanes;
  }

  nir::Shader& shader_;
  nir::Builder builder_;
  std::mt19937_64 random_;
  bool for_optimiser_;
  nir::Instruction* scratch_base_ = nullptr;
  int budget_ = 4 + static_cast<int>(below(28));
  std::array<nir::Instruction*, random_nir_arguments> inputs_ = {};
  Values undefined_ = {};
  Values values_ = {};
  std::vector<Loop> loops_;
};

}  // namespace

Program make_random_nir(const Target& target, uint64_t seed, bool for_optimiser) {
  Program program(target);
  program.form = Form::Input;
  program.info.workgroup[0] = static_cast<uint16_t>(target.wave_size());
  program.info.workgroup[1] = program.info.workgroup[2] = 1;
  auto module = std::make_unique<nir::Module>();
  module->arguments = {{rc::s1, PhysReg::sgpr(0)},
                       {rc::s1, PhysReg::sgpr(1)},  //
                       {rc::v1, PhysReg::vgpr(0)},
                       {rc::v1, PhysReg::vgpr(1)}};
  Generator(module->add_shader(SoftwareStage::Compute), seed, for_optimiser).run();
  program.input = std::move(module);
  return program;
}

}  // namespace aco::test
