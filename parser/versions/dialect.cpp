// docs/logs.md explains each row. The evidence for them is the disassembly that follows the IR in a log.
#include "parser/versions/dialect.h"

#include <algorithm>

#include "parser/nir/nir_parser.h"

namespace aco {
namespace {

constexpr size_t npos = std::string_view::npos;

/// Like `find`, but not within a longer word or number.
size_t find_whole(std::string_view line, std::string_view part, size_t from = 0) {
  for (size_t at = line.find(part, from); at != npos; at = line.find(part, at + 1)) {
    const size_t end = at + part.size();
    const bool runs_in = at > 0 && is_word_character(part.front()) && is_word_character(line[at - 1]);
    const bool runs_on =
        end < line.size() && is_word_character(part.back()) && (is_word_character(line[end]) || line[end] == '.');
    if (!runs_in && !runs_on) return at;
  }
  return npos;
}

bool has_whole(std::string_view line, std::string_view part) { return find_whole(line, part) != npos; }

// ---- What is read ----

struct Spelling {
  std::string_view former;
  std::string_view current;
  /// What else the line must hold.
  std::string_view context = {};
};

constexpr Spelling spellings[] = {
    {"v_add_f64", "v_add_f64_e64"},
    {"v_mul_f64", "v_mul_f64_e64"},
    {"v_min_f64", "v_min_f64_e64"},
    {"v_max_f64", "v_max_f64_e64"},
    {"v_lshlrev_b64", "v_lshlrev_b64_e64"},
    {"p_exit_early_if", "p_exit_early_if_not"},
    {"p_bpermute", "p_bpermute_readlane", ":vcc = "},
    {"p_bpermute", "p_bpermute_shared_vgpr", ":scc = "},
    // Before exec masks exist it is an obstacle.
    {"p_wqm", "p_parallelcopy"},
    {"needs_lowering, ", "", "kind:"},
    {" -0", " neg(0)"},
};

/// Their result is a pair of SGPRs for a far jump, which `layout` does without.
constexpr std::string_view branches[] = {"p_branch", "p_cbranch", "p_cbranch_z", "p_cbranch_nz"};

void drop_branch_result(std::string& line) {
  const size_t equals = line.find("= p_");
  if (equals == npos || std::ranges::none_of(branches, [&](auto name) { return has_whole(line, name); })) return;
  const size_t start = line.find_first_not_of('\t');
  line.replace(start, equals + 1 - start, equals + 1 - start, ' ');
}

/// `%a*[-1,-1]` is `neg(%a)`, and `-0x3f800000` is `neg(0x3f800000)`.
void enclose_negations(std::string& line) {
  constexpr std::string_view both_halves = "*[-1,-1]";
  for (size_t at = line.find(both_halves); at != npos; at = line.find(both_halves, at))
    line.replace(at, both_halves.size(), ")").insert(line.rfind(' ', at) + 1, "neg(");
  for (const std::string_view opening : {" -0x", " --", " -1/"})
    for (size_t at = line.find(opening); at != npos; at = line.find(opening, at))
      line.insert(std::min(line.find_first_of(", \r", at + 1), line.size()), ")").replace(at + 1, 1, "neg(");
}

// ---- What is refused ----

bool is_former_nir(std::string_view line) { return contains(line, " ssa_") && contains(line, " = "); }

/// Whether the line has this opcode, and a result with no register.
bool is_unallocated(std::string_view line, std::string_view opcode) {
  const size_t at = find_whole(line, opcode);
  return at != npos && line.find(':', line.find('%')) > at;
}

bool marks_quads(std::string_view line) { return is_unallocated(line, "p_wqm"); }
bool saves_exec_to_interpolate(std::string_view line) { return contains(line, ":scc = p_interp_gfx11"); }

bool computes_with_floats(std::string_view line) {
  return contains(line, "v_") && (contains(line, "_f16") || contains(line, "_f32") || contains(line, "_f64"));
}

/// The inline constant -3 and the negation of 3 are printed alike.
bool has_doubtful_sign(std::string_view line) {
  if (!computes_with_floats(line) || contains(line, "v_ldexp") || contains(line, "v_cmp_class")) return false;
  if (contains(line, "v_cvt_f") && (contains(line, "_i") || contains(line, "_u"))) return false;
  for (size_t at = line.find(" -"); at != npos; at = line.find(" -", at + 1)) {
    const size_t end = std::min(line.find_first_not_of("0123456789", at + 2), line.size());
    if (end > at + 2 && line[at + 2] != '0' && (end == line.size() || line[end] == ',' || is_space(line[end])))
      return true;
  }
  return false;
}

bool may_join_lane_masks(std::string_view line) {
  return (line.starts_with("s1: ") || line.starts_with("s2: ")) && is_unallocated(line, "p_phi");
}

bool may_fetch_inactive(std::string_view line) {
  constexpr std::string_view controls[] = {" quad_perm:", " row_", " dpp8:"};
  return contains(line, "= v_") && !has_whole(line, "fi") &&
         std::ranges::any_of(controls, [&](std::string_view control) { return contains(line, control); });
}

struct Refusal {
  bool (*matches)(std::string_view line);
  std::string_view construct;
  std::string_view reason;
  /// `add_unprinted` knows the meaning in Mesa 22.
  bool is_known_in_22 = false;
};

constexpr Refusal nir_refusals[] = {
    {is_former_nir, "NIR with values such as 'ssa_1'", "its operations and their indices differ"},
    {[](std::string_view line) { return line.starts_with("source_sha1:"); }, "NIR with a 'source_sha1' line",
     "its operations and their indices differ"},
};

constexpr Refusal ir_refusals[] = {
    {marks_quads, "'p_wqm'", "it marks each value that needs helper lanes, where 25.0 marks the end of them all"},
    {saves_exec_to_interpolate, "'p_interp_gfx11' with three results", "it turns helper lanes on by itself"},
    {has_doubtful_sign, "a negative integer as a float operand", "it may be a constant or a negated one"},
    {may_join_lane_masks, "this 'p_phi' of SGPRs", "it may join lane masks or uniform values", true},
    {may_fetch_inactive, "this DPP control without 'fi'", "it may read inactive lanes or not", true},
};

std::optional<Obstacle> find_refused(Excerpt text, std::span<const Refusal> refusals, MesaVersion version) {
  for (const Refusal& refusal : refusals) {
    if (refusal.is_known_in_22 && version == MesaVersion::Mesa22) continue;
    for (Excerpt rest = text; !rest.empty();) {
      const uint32_t number = rest.first_line;
      const std::string_view line = rest.take_line();
      const std::string_view code = trim(before_comment(line));
      if (code.empty() || !refusal.matches(code)) continue;
      return Obstacle{{number, static_cast<uint32_t>(code.data() - line.data() + 1)},
                      fmt::format("{} is from another Mesa version than 25.0, and cannot be read: {}",
                                  refusal.construct, refusal.reason)};
    }
  }
  return std::nullopt;
}

/// Bare NIR of ours may name a value `%ssa_1`, but never opens a line with a size such as `vec4 32`.
bool is_bare_former_nir(const Dump& dump) {
  constexpr size_t opening_bytes = 1 << 16;
  const std::string_view text = dump.excerpt.text.substr(0, opening_bytes);
  if (dump.kind != DumpKind::Bare || !is_nir(dump.excerpt)) return false;
  return has_former_header({text}) || (contains(text, "vec1 ") && contains(text, " ssa_"));
}

}  // namespace

std::string respell(std::string_view former) {
  std::string line(former);
  for (const Spelling& row : spellings) {
    if (!contains(line, row.context)) continue;
    for (size_t at = find_whole(line, row.former); at != npos;
         at = find_whole(line, row.former, at + row.current.size()))
      line.replace(at, row.former.size(), row.current);
  }
  drop_branch_result(line);
  enclose_negations(line);
  return line;
}

bool is_former_opcode(std::string_view name) { return std::ranges::count(spellings, name, &Spelling::former) != 0; }

void add_unprinted(Program& program) {
  const bool is_selected = program.form == Form::Selected;
  for (Block& block : program.blocks) {
    for (Instruction* instruction : block.instructions) {
      if (instruction->is_valu() && program.target.has(Feature::DppRowShare)) {
        ValuFields& valu = instruction->valu();
        if (valu.variant == Variant::Dpp16) valu.dpp16.fetch_inactive = true;
        if (valu.variant == Variant::Dpp8) valu.dpp8.fetch_inactive = true;
      }
      if (!is_selected) continue;
      if (instruction->is(Opcode::p_phi) && instruction->definitions().size() == 1 &&
          instruction->definition().reg_class() == program.lane_mask())
        instruction->set_opcode(Opcode::p_boolean_phi);
      // The rings between geometry stages are swizzled. Taking another buffer for one only keeps an offset unfolded.
      if (instruction->format() == Format::Mubuf && instruction->sync().storage.has(Storage::VmemOutput) &&
          program.target.has(Feature::LegacyGeometry))
        instruction->memory().flags.set(MemoryFlag::Swizzled);
      const bool selects = instruction->is(Opcode::s_cselect_b32) || instruction->is(Opcode::s_cselect_b64);
      if (selects && instruction->operands().size() == 3 && instruction->operand(2).is_temp())
        instruction->operand(2).set_reg(reg::scc);
    }
  }
}

std::optional<Obstacle> find_obstacle(const ShaderText& shader, const Dump& dump) {
  if (dump.is_machine_code() || dump.kind == DumpKind::Spirv) return std::nullopt;
  if (is_bare_former_nir(dump)) return find_refused(dump.excerpt, nir_refusals, MesaVersion::Unknown);
  const MesaVersion version = version_of(shader);
  if (version == MesaVersion::Current) return std::nullopt;
  if (dump.kind == DumpKind::Nir) return find_refused(dump.excerpt, nir_refusals, version);
  return find_refused(dump.excerpt, ir_refusals, version);
}

bool hides_float_mode(const ShaderText& shader) {
  const Dump* nir = shader.find(DumpKind::Nir);
  if (!nir || !has_former_header(nir->excerpt)) return false;
  return std::ranges::any_of(shader.dumps, [](const Dump& dump) {
    return dump.kind != DumpKind::Nir && computes_with_floats(dump.excerpt.text);
  });
}

}  // namespace aco
