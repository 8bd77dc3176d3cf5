// A program's header, its opening and its ending. gen/body.cpp writes what lies between.
#include "bench/generator.h"

#include <fmt/core.h>

#include "bench/gen/body.h"
#include "bench/gen/limits.h"

namespace aco::gen {
namespace {

using enum Shape::Outline;

// clang-format off
constexpr Shape shapes[] = {
    // name      outline  opens  depth  arm   phis  pool
    {"mixed",    Free,    12,    5,     90,   4,    6},
    {"straight", Free,    0,     0,     0,    0,    3},
    {"blocks",   Free,    60,    3,     12,   2,    3},
    {"deep",     Nests,   50,    32,    300,  1,    2},
    {"phis",     Free,    25,    3,     200,  64,   12},
    {"wide",     Loop,    60,    2,     6,    8,    4},
    {"pressure", Free,    3,     3,     200,  8,    80},
};
// clang-format on

constexpr unsigned bytes_per_lane = 16;

Plan make_plan(Stage stage, Random& random) {
  Plan plan;
  plan.fills_wave = stage == Stage::Compute && random.percent(60);
  plan.has_scratch = random.percent(25);
  if (stage != Stage::Pixel) return plan;
  constexpr std::string_view discards[] = {"", "p_discard_if", "p_demote_to_helper", "p_demote_to_helper"};
  plan.has_helpers = random.percent(75);
  plan.discard = random.pick(discards);
  return plan;
}

std::string make_header(const Request& request, const Plan& plan, Random& random) {
  constexpr std::string_view stages[] = {"CS", "FS", "VS"};
  const Target& target = request.target;
  std::string text = fmt::format(".gfx {}\n.wave {}\n.stage {}\n", short_name_of(target.chip()), target.wave_size(),
                                 stages[static_cast<unsigned>(request.stage)]);
  if (request.stage == Stage::Compute) {
    const unsigned lanes = plan.fills_wave ? target.wave_size() : random.between(3, target.wave_size());
    text += fmt::format(".workgroup {}, 1, 1\n.lds {}\n", lanes, lanes * bytes_per_lane);
  }
  if (request.stage == Stage::Pixel) text += ".pixel_inputs 1\n";
  if (plan.has_scratch) text += fmt::format(".scratch {}\n", bytes_per_lane);
  return text;
}

/// The arguments lie as in RADV: first the address of scratch, and as the last SGPR the wave's offset in it.
void write_arguments(const Request& request, Writer& writer) {
  const Target& target = request.target;
  const bool is_pixel = request.stage == Stage::Pixel;
  const bool has_offset = !target.has(Feature::PresetFlatScratch);
  writer.write(fmt::format("%ring:s[0-1], %table:s[2-3], %primitive:s[4]{}{} = p_startpgm",
                           has_offset ? ", %wave_offset:s[5]" : "", is_pixel ? ", %first:v[0], %second:v[1]" : ""));
  if (has_offset && target.level() >= Level::Gfx9) writer.write("s2: %a, %b:scc = p_init_scratch %ring, %wave_offset");
  writer.write(
      "%input = s_load_dwordx4 %table, 0\n%output = s_load_dwordx4 %table, 16\n%heap = s_load_dwordx4 %table, 32\n"
      "%pointer = s_load_dwordx2 %table, 48");
  writer.write(target.is_wave64() ? "%a = v_mbcnt_lo_u32_b32 -1, 0\n%lane = v_mbcnt_hi_u32_b32{e64_gfx8} -1, %a"
                                  : "%lane = v_mbcnt_lo_u32_b32 -1, 0");
  writer.write("%address = v_lshlrev_b32 4, %lane");
}

/// What was never written to LDS or scratch is undefined.
void initialise_memory(const Request& request, const Plan& plan, Writer& writer) {
  if (request.stage == Stage::Compute) writer.write("{lds_bound}ds_write2_b64 %address, {i64}, {i64}{lds} offset1:1");
  if (!plan.has_scratch) return;
  if (request.target.level() >= Level::Gfx9)
    return writer.write("v1: %a = p_parallelcopy 0\nscratch_store_dwordx4 %a, s1: undef, {i128} {private}");
  writer.write(request.stage == Stage::Compute ? "s2: %base = p_parallelcopy %ring"
                                               : "%base = s_load_dwordx2 %ring, 0");
  writer.write("s4: %scratch = p_create_vector %base, -1, 0xea7000");
  for (unsigned offset = 0; offset < bytes_per_lane; offset += 4)
    writer.write("buffer_store_dword %scratch, v1: undef, %wave_offset, {i32} swizzled {private} offset:" +
                 std::to_string(offset));
}

void write_ending(const Request& request, Writer& writer) {
  if (request.stage == Stage::Compute) return writer.flush_scope();
  std::string channels;
  for (const char* separator : {"", ", ", ", ", ", "})
    channels += fmt::format("{}%{}", separator, writer.take(Type::Float32));
  writer.flush_scope();
  writer.write_line(fmt::format("exp {} {}", channels, request.stage == Stage::Pixel ? "mrt0" : "pos0"));
}

}  // namespace

std::span<const Shape> all_shapes() { return shapes; }

std::string generate(const Request& request) {
  Random random(request.seed);
  const Plan plan = make_plan(request.stage, random);
  const std::string header = make_header(request, plan, random);
  const unsigned pool = random.between(request.shape->max_pool / 2, request.shape->max_pool);
  Writer writer(request.target, random, pool, request.stage != Stage::Pixel);
  write_arguments(request, writer);
  initialise_memory(request, plan, writer);
  writer.write("buffer_store_dword {output}, {i32} {stored}");  // An output on every path.
  write_body(request, plan, writer, random);
  write_ending(request, writer);

  const std::string code = writer.text();
  const std::string limits = request.is_tight ? draw_limits(header + code, request.target, random) : "";
  return fmt::format(".version 1\n; aco-gen --gfx={} --wave={} --stage={} --shape={} --size={} --seed={}{}\n{}{}{}",
                     short_name_of(request.target.chip()), request.target.wave_size(),
                     stage_names[static_cast<unsigned>(request.stage)], request.shape->name, request.size, request.seed,
                     request.is_tight ? " --tight" : "", header, limits, code);
}

}  // namespace aco::gen
