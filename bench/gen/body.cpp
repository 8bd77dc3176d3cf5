// A stack holds the open constructs. Each is told when it opens how many lines it may take, which phis will follow it
// and which jumps it may hold; that keeps every scalar truly uniform.
//
// Values do not outlive their braces but through phis. Every loop counts its rounds, and leaves after at most three.
#include "bench/gen/body.h"

#include <algorithm>

#include <fmt/core.h>

#include "bench/gen/alu.h"
#include "bench/gen/recipes.h"

namespace aco::gen {
namespace {

using Outline = Shape::Outline;

struct Phi {
  Type type;
  Value result;
  std::string operands;
};

/// The most divergent jump that a loop may hold.
enum class Jumps : uint8_t { Uniform, DivergentBreak, DivergentContinue };

struct Arm {
  bool is_loop = false;
  bool is_else = false;
  bool is_divergent = false;     ///< Some lanes that entered the outermost construct may be missing.
  bool in_divergent_if = false;  ///< Within the innermost loop.
  size_t end = 0;                ///< The line at which it closes.
  unsigned ways_out = 0;
  std::vector<Phi> phis;  ///< After the construct.
};

struct Loop {
  size_t arm;
  Jumps jumps;
  bool tests_last;
  size_t header = 0;
  std::vector<Phi> phis;
  Phi counter;
  Value next = 0;
};

class BodyWriter {
public:
  BodyWriter(const Request& request, const Plan& plan, Writer& writer, Random& random)
      : request_(request), shape_(*request.shape), plan_(plan), writer_(writer), random_(random), alu_(request.target) {
    const Level level = request.target.level();
    for (const Recipe& recipe : all_recipes())
      if (recipe.first <= level && level <= recipe.last) recipes_.insert(recipes_.end(), recipe.weight, &recipe);
  }

  void write() {
    const size_t end = writer_.line_count() + request_.size;
    const size_t helpers_end = end - random_.below(request_.size / 2 + 1);
    has_helpers_ = plan_.has_helpers;
    section_end_ = writer_.line_count() + section_length;
    while (!arms_.empty() || writer_.line_count() < end) {
      const size_t limit = arms_.empty() ? end : arms_.back().end;
      if (!is_reachable_ || writer_.line_count() >= limit)
        close();
      else if (arms_.empty() && has_helpers_ && writer_.line_count() >= helpers_end)
        end_helpers();
      else if (arms_.empty() && writer_.line_count() >= section_end_)
        end_section();
      else if (arms_.size() < shape_.max_depth && random_.percent(shape_.open_percent))
        open(limit - writer_.line_count());
      else
        write_operation();
    }
    if (has_helpers_) end_helpers();
  }

private:
  /// Values of rare types gather slowly. Dropping all now and then keeps the pressure from growing with the size.
  static constexpr size_t section_length = 10'000;

  void end_section() {
    writer_.flush_scope();
    writer_.close_scope();
    writer_.open_scope();
    section_end_ = writer_.line_count() + section_length;
  }

  // ---- Operations ----

  bool is_divergent() const { return !arms_.empty() && arms_.back().is_divergent; }
  /// In a loop, a later discard comes earlier too.
  bool may_have_discarded() const { return has_discarded_ || (!plan_.discard.empty() && !loops_.empty()); }

  Needs met_needs() const {
    Needs met = request_.target.is_wave64() ? Need::Wave64 : Need::Wave32;
    met.set(Need::Compute, request_.stage == Stage::Compute);
    met.set(Need::Pixel, request_.stage == Stage::Pixel);
    met.set(Need::Scratch, plan_.has_scratch);
    met.set(Need::NoHelpers, !plan_.has_helpers);
    met.set(Need::KnownLanes, !plan_.has_helpers || (has_helpers_ && !may_have_discarded()));
    const bool keeps_quads = has_helpers_ && (!may_have_discarded() || plan_.discard != "p_discard_if");
    met.set(Need::WholeQuads, !is_divergent() && (plan_.fills_wave || keeps_quads));
    met.set(Need::WholeWave, !is_divergent() && plan_.fills_wave);
    met.set(Need::LinearValue, writer_.has(Type::Linear1));
    met.set(Need::LinearQuads, writer_.has(Type::Linear2));
    return met;
  }

  void write_operation() {
    if (!plan_.discard.empty() && random_.below(std::max(request_.size / 8, 20U)) == 0) return write_discard();
    if (random_.percent(45)) return writer_.write(alu_.draw(random_));
    const Needs met = met_needs();
    const Recipe* recipe = random_.pick(recipes_);
    while ((recipe->needs | met) != met)
      recipe = random_.pick(recipes_);
    writer_.write(recipe->pattern);
  }

  /// Most spare some lanes, or little of the program would run.
  void write_discard() {
    has_discarded_ = true;
    if (is_divergent() && random_.percent(40)) return writer_.write(fmt::format("{} -1", plan_.discard));
    writer_.write(
        "%a = v_xor_b32 %lane, {i32}\n%b = v_and_b32 {1|3|5|12}, %a\n%c = v_cmp_eq_u32 0, %b\n"
        "%d, %e:scc = s_and_lm %c, exec\n" +
        std::string(plan_.discard) + " %d");
  }

  void end_helpers() {
    writer_.write_line("p_end_wqm");
    has_helpers_ = false;
  }

  // ---- Phis ----

  std::vector<Phi> plan_phis(bool allows_scalars) {
    using enum Type;
    constexpr Type choices[] = {Scalar32, Scalar32, Scalar64, Scalar128, UniformBool, Bool,  Bool,    Int8,    Int16,
                                Float16,  Int32,    Int32,    Int32,     Float32,     Int64, Float64, Vector3, Vector4};
    std::vector<Phi> phis;
    for (unsigned count = random_.between(0, shape_.max_phis); count; --count) {
      const Type type = random_.pick(choices);
      if (allows_scalars || !is_uniform(type)) phis.push_back({type, writer_.new_value(), ""});
    }
    return phis;
  }

  /// A divergent phi often has uniform operands.
  Type operand_type(Type type) {
    constexpr std::pair<Type, Type> uniform_twins[] = {{Type::Int32, Type::Scalar32},
                                                       {Type::Int16, Type::Scalar32},
                                                       {Type::Float32, Type::ScalarFloat},
                                                       {Type::Int64, Type::Scalar64},
                                                       {Type::Bool, Type::UniformBool}};
    const auto* twin = std::ranges::find(uniform_twins, type, &std::pair<Type, Type>::first);
    return twin != std::end(uniform_twins) && random_.percent(25) ? twin->second : type;
  }

  static void add_operand(Phi& phi, std::string_view operand) {
    phi.operands.append(phi.operands.empty() ? "" : ", ").append(operand);
  }

  void add_operands(std::vector<Phi>& phis) {
    for (Phi& phi : phis) {
      const bool may_be_constant = phi.type == Type::Bool || phi.type == Type::Int32 || phi.type == Type::Scalar32;
      if (may_be_constant && random_.percent(15))
        add_operand(phi, random_.percent(50) ? "0" : "-1");
      else
        add_operand(phi, fmt::format("%{}", writer_.take(operand_type(phi.type))));
    }
  }

  static std::string text_of(const Phi& phi) {
    return fmt::format("{}: %{} = {} {}", info_of(phi.type).reg_class, phi.result,
                       phi.type == Type::Bool ? "p_boolean_phi" : "p_phi", phi.operands);
  }

  // ---- Opening ----

  void open(size_t room) {
    if (arms_.empty()) start_linear_vgprs();
    Arm arm;
    arm.end = writer_.line_count() + draw_length(room);
    arm.is_divergent = is_divergent();
    const bool is_loop = shape_.outline == Outline::Loop ? arms_.empty() : random_.percent(35);
    is_loop ? open_loop(std::move(arm)) : open_if(std::move(arm));
  }

  size_t draw_length(size_t room) {
    // A longer loop could have more jumps than a phi has operands.
    constexpr size_t longest_loop = 1'000'000;
    if (shape_.outline == Outline::Loop && arms_.empty()) return std::min(room, longest_loop);
    const size_t most = std::min<size_t>(room, shape_.max_arm);
    return shape_.outline == Outline::Nests ? most : random_.below(most);
  }

  size_t draw_length_of_else() {
    const unsigned most = shape_.outline == Outline::Nests ? 0 : shape_.max_arm / 3;
    return random_.percent(50) ? 0 : random_.below(most + 2);
  }

  void start_linear_vgprs() {
    if (random_.percent(20)) writer_.write(info_of(Type::Linear1).source);
    if (plan_.has_helpers && met_needs().has(Need::WholeQuads) && random_.percent(30))
      writer_.write(info_of(Type::Linear2).source);
  }

  /// Values alone would seldom split a wave, so many conditions mix in the lane's number.
  Value write_condition(bool is_divergent) {
    if (is_divergent && random_.percent(40)) return writer_.take(Type::Bool);
    const Value condition = writer_.new_value();
    if (is_divergent)
      writer_.write("%a = v_xor_b32 %lane, {i32}\n%b = v_and_b32 {1|2|6|9|32}, %a\n%x = v_cmp_{eq|lg}_u32 0, %b",
                    condition);
    else
      writer_.write(
          random_.percent(60) ? "%a, %x:scc = s_and_lm {ubool}, exec" : "%x:scc = s_bitcmp0_b32 {s32}, {0..2}",
          condition);
    return condition;
  }

  void open_if(Arm arm) {
    const bool is_divergent = random_.percent(60);
    arm.is_divergent |= is_divergent;
    arm.in_divergent_if = is_divergent || (!arms_.empty() && arms_.back().in_divergent_if);
    arm.phis = plan_phis(!is_divergent);
    writer_.write_line(fmt::format("if %{} {{", write_condition(is_divergent)));
    writer_.open_scope();
    arms_.push_back(std::move(arm));
  }

  void open_loop(Arm arm) {
    const auto jumps = static_cast<Jumps>(random_.below(3));
    const bool has_scalars = jumps != Jumps::DivergentContinue;
    arm.is_loop = true;
    arm.is_divergent |= jumps != Jumps::Uniform;
    arm.phis = plan_phis(jumps == Jumps::Uniform);
    Loop loop{arms_.size(),
              jumps,
              has_scalars && random_.percent(30),
              0,
              plan_phis(has_scalars),
              Phi{has_scalars ? Type::Scalar32 : Type::Int32, writer_.new_value(), "0"}};
    add_operands(loop.phis);
    loop.header = writer_.write_line("loop {");
    writer_.open_scope();
    for (const Phi& phi : loop.phis)
      writer_.offer(phi.type, phi.result);
    writer_.offer(loop.counter.type, loop.counter.result);
    loop.next = writer_.new_value();
    writer_.write(fmt::format("%x{} 1, %{}", has_scalars ? ", %a:scc = s_add_u32" : "{add}", loop.counter.result),
                  loop.next);
    arms_.push_back(std::move(arm));
    loops_.push_back(std::move(loop));
    if (!loops_.back().tests_last) write_exit_test();
  }

  void write_exit_test() {
    const Loop& loop = loops_.back();
    const Value done = writer_.new_value();
    // Inner loops stop sooner, so that the time does not grow with the depth.
    const unsigned most = loops_.size() <= 2 ? 2 : loop.tests_last ? 0 : 1;
    const bool is_uniform =
        loop.jumps == Jumps::Uniform || (loop.jumps == Jumps::DivergentBreak && random_.percent(30));
    const std::string_view bound = is_uniform ? "%a, %c:scc = s_andn2_b32 3, {s32}\n%b, %d:scc = s_min_u32 "
                                              : "%c = v_xor_b32 %lane, {i32}\n%a = v_and_b32 3, %c\n%b = v_min_u32 ";
    writer_.write(fmt::format("{}{}, %a\n%x{} %{}, %b", bound, most,
                              is_uniform ? ":scc = s_cmp_ge_u32" : " = v_cmp_ge_u32", loop.counter.result),
                  done);
    add_operands(arms_[loop.arm].phis);
    writer_.write_line(fmt::format("if %{} {{ break }}", done));
  }

  // ---- Closing ----

  void add_back_edge() {
    add_operands(loops_.back().phis);
    add_operand(loops_.back().counter, fmt::format("%{}", loops_.back().next));
  }

  /// The word that ends an arm of an if; often none.
  std::string_view choose_jump(const Arm& arm) {
    // An if whose arms both jump ends the loop.
    const unsigned chance = shape_.outline != Outline::Loop ? 30 : arm.is_else ? 0 : 90;
    if (loops_.empty() || !random_.percent(chance)) return "";
    const Loop& loop = loops_.back();
    const bool may_continue = !loop.tests_last && (!arm.in_divergent_if || loop.jumps == Jumps::DivergentContinue);
    if (may_continue && random_.percent(60)) return "continue";
    return !arm.in_divergent_if || loop.jumps != Jumps::Uniform ? "break" : "";
  }

  void end_arm(Arm& arm) {
    const std::string_view jump = choose_jump(arm);
    if (jump == "continue")
      add_back_edge();
    else
      add_operands(jump.empty() ? arm.phis : arms_[loops_.back().arm].phis);
    arm.ways_out += jump.empty();
    writer_.flush_scope();
    if (!jump.empty()) writer_.write_line(jump);
  }

  void end_body() {
    const Loop& loop = loops_.back();
    if (is_reachable_) {
      if (loop.tests_last) write_exit_test();
      const bool breaks = random_.percent(8);
      breaks ? add_operands(arms_.back().phis) : add_back_edge();
      writer_.flush_scope();
      if (breaks) writer_.write_line("break");
    }
    writer_.add_after(loop.header, text_of(loop.counter));
    for (const Phi& phi : loop.phis)
      writer_.add_after(loop.header, text_of(phi));
    loops_.pop_back();
  }

  void close() {
    Arm& arm = arms_.back();
    if (arm.is_loop)
      end_body();
    else if (is_reachable_)
      end_arm(arm);
    writer_.close_scope();
    is_reachable_ = true;
    if (!arm.is_loop && !arm.is_else) {
      writer_.write_line("} else {");
      writer_.open_scope();
      arm.is_else = true;
      arm.end = writer_.line_count() + draw_length_of_else();
      return;
    }
    writer_.write_line("}");
    is_reachable_ = arm.is_loop || arm.ways_out;
    if (!is_reachable_) arm.phis.clear();
    for (const Phi& phi : arm.phis) {
      writer_.write_line(text_of(phi));
      writer_.offer(phi.type, phi.result);
    }
    for (const Phi& phi : arm.phis)
      writer_.trim_pool(phi.type);
    arms_.pop_back();
    if (!arms_.empty()) return;
    writer_.retire(Type::Linear1);
    writer_.retire(Type::Linear2);
  }

  const Request& request_;
  const Shape& shape_;
  const Plan& plan_;
  Writer& writer_;
  Random& random_;
  AluPatterns alu_;
  std::vector<const Recipe*> recipes_;  // Each as often as its weight says.
  std::vector<Arm> arms_;
  std::vector<Loop> loops_;
  size_t section_end_ = 0;
  bool is_reachable_ = true;
  bool has_helpers_ = false;
  bool has_discarded_ = false;
};

}  // namespace

void write_body(const Request& request, const Plan& plan, Writer& writer, Random& random) {
  BodyWriter(request, plan, writer, random).write();
}

}  // namespace aco::gen
