#include "compiler/target/chip.h"

#include <algorithm>
#include <initializer_list>

#include "compiler/support/spelling.h"

namespace aco {
namespace {

using enum Level;
using enum Feature;

struct Generation {
  std::string_view name;
  std::string_view usual_chip;
  uint8_t addressable_sgprs;
  uint8_t waves_per_simd;
  uint8_t simds_per_cu;
  RegisterPool sgprs;
  RegisterPool wave64_vgprs;
  uint16_t lds_granule;
  uint16_t scratch_granule;
  uint32_t max_lds;
};

/// From gfx10 on, every wave that fits otherwise has its 128 SGPRs.
constexpr RegisterPool ample_sgprs{128 * 20, 128};
constexpr RegisterPool large_vgpr_file{768, 12};

// clang-format off
constexpr Generation generations[level_count] = {
//  name       chip         SGPRs waves SIMDs SGPR file    VGPR file        LDS   scratch max LDS
    {"gfx6",    "tahiti",    104,  10,   4,    {512, 8},    {256, 4},        256,  1024,   32 << 10},
    {"gfx7",    "hawaii",    104,  10,   4,    {512, 8},    {256, 4},        512,  1024,   64 << 10},
    {"gfx8",    "polaris10", 102,  10,   4,    {800, 16},   {256, 4},        512,  1024,   64 << 10},
    {"gfx9",    "vega10",    102,  10,   4,    {800, 16},   {256, 4},        512,  1024,   64 << 10},
    {"gfx10",   "navi10",    106,  20,   2,    ample_sgprs, {512, 4},        512,  1024,   64 << 10},
    {"gfx10.3", "navi21",    106,  16,   2,    ample_sgprs, {512, 8},        1024, 1024,   64 << 10},
    {"gfx11",   "navi31",    106,  16,   2,    ample_sgprs, {512, 8},        1024, 256,    64 << 10},
    {"gfx11.5", "gfx1150",   106,  16,   2,    ample_sgprs, {512, 8},        1024, 256,    64 << 10},
    {"gfx12",   "gfx1200",   106,  16,   2,    ample_sgprs, large_vgpr_file, 1024, 256,    64 << 10},
};
// clang-format on

constexpr const Generation& generation(Level level) { return generations[static_cast<unsigned>(level)]; }

constexpr Chip chip(std::string_view name, std::string_view llvm_name, Level level, uint8_t elf_machine,
                    std::initializer_list<Feature> extras = {}) {
  BitSet<128> features;
#define LEVELS(name, first, last) \
  if (LevelRange{first, last}.contains(level)) features.set(static_cast<unsigned>(name));
#define CHIPS(name)
#include "compiler/target/features.def"
#undef LEVELS
#undef CHIPS
  for (Feature extra : extras)
    features.set(static_cast<unsigned>(extra));
  const Generation& g = generation(level);
  return {name,           llvm_name, level,          elf_machine,   g.addressable_sgprs, g.waves_per_simd,
          g.simds_per_cu, g.sgprs,   g.wave64_vgprs, g.lds_granule, g.scratch_granule,   g.max_lds,
          features};
}

constexpr Chip with_eight_waves(Chip row) {
  row.waves_per_simd = 8;
  return row;
}

constexpr Chip with_large_vgpr_file(Chip row) {
  row.wave64_vgprs = large_vgpr_file;
  return row;
}

/// vcc takes two of the 96.
constexpr Chip with_96_sgprs(Chip row) {
  row.addressable_sgprs = 94;
  row.sgprs.granule = 96;
  return row;
}

// Where chips share an LLVM name, that name means the generation's usual chip, or else the first.
// clang-format off
constexpr Chip chips[] = {
    chip("tahiti",    "gfx600",  Gfx6,    0x20, {FastFma32, FastFloat64, DepthExportMaskBug}),
    chip("pitcairn",  "gfx601",  Gfx6,    0x21, {DepthExportMaskBug}),
    chip("verde",     "gfx601",  Gfx6,    0x21, {DepthExportMaskBug}),
    chip("oland",     "gfx602",  Gfx6,    0x3a),
    chip("hainan",    "gfx602",  Gfx6,    0x3a),
    chip("kaveri",    "gfx700",  Gfx7,    0x22),
    chip("hawaii",    "gfx701",  Gfx7,    0x23, {FastFma32, FastFloat64}),
    chip("gfx702",    "gfx702",  Gfx7,    0x24, {FastFma32, SixteenBankLds}),
    chip("kabini",    "gfx703",  Gfx7,    0x25, {SixteenBankLds}),
    chip("mullins",   "gfx703",  Gfx7,    0x25, {SixteenBankLds}),
    chip("bonaire",   "gfx704",  Gfx7,    0x26),
    chip("gfx705",    "gfx705",  Gfx7,    0x3b, {SixteenBankLds}),
    chip("carrizo",   "gfx801",  Gfx8,    0x28, {UnpackedD16, FastFma32, XnackReplay}),
    with_96_sgprs(chip("tonga",    "gfx802", Gfx8, 0x29, {UnpackedD16, SgprInitBug})),
    with_96_sgprs(chip("iceland",  "gfx802", Gfx8, 0x29, {UnpackedD16, SgprInitBug})),
    with_96_sgprs(chip("tongapro", "gfx805", Gfx8, 0x3c, {UnpackedD16, SgprInitBug})),
    chip("fiji",      "gfx803",  Gfx8,    0x2a, {UnpackedD16}),
    with_eight_waves(chip("polaris10", "gfx803", Gfx8, 0x2a, {UnpackedD16})),
    with_eight_waves(chip("polaris11", "gfx803", Gfx8, 0x2a, {UnpackedD16})),
    with_eight_waves(chip("polaris12", "gfx803", Gfx8, 0x2a, {UnpackedD16})),
    with_eight_waves(chip("vegam",     "gfx803", Gfx8, 0x2a, {UnpackedD16})),
    chip("stoney",    "gfx810",  Gfx8,    0x2b, {XnackReplay, SixteenBankLds}),
    chip("vega10",    "gfx900",  Gfx9,    0x2c),
    chip("raven",     "gfx902",  Gfx9,    0x2d, {XnackReplay}),
    chip("vega12",    "gfx904",  Gfx9,    0x2e, {FusedMix}),
    chip("vega20",    "gfx906",  Gfx9,    0x2f, {FusedMix, DotProducts, SramEcc, FastFloat64}),
    chip("raven2",    "gfx909",  Gfx9,    0x31, {XnackReplay}),
    chip("renoir",    "gfx90c",  Gfx9,    0x32, {XnackReplay}),
    chip("navi10",    "gfx1010", Gfx10,   0x33),
    chip("navi12",    "gfx1011", Gfx10,   0x34, {DotProducts}),
    chip("navi14",    "gfx1012", Gfx10,   0x35, {DotProducts}),
    chip("gfx1013",   "gfx1013", Gfx10,   0x42, {RayIntersection}),
    chip("navi21",    "gfx1030", Gfx10_3, 0x36),
    chip("navi22",    "gfx1031", Gfx10_3, 0x37),
    chip("navi23",    "gfx1032", Gfx10_3, 0x38),
    chip("vangogh",   "gfx1033", Gfx10_3, 0x39),
    chip("navi24",    "gfx1034", Gfx10_3, 0x3e),
    chip("rembrandt", "gfx1035", Gfx10_3, 0x3d),
    chip("raphael",   "gfx1036", Gfx10_3, 0x45),
    with_large_vgpr_file(chip("navi31", "gfx1100", Gfx11, 0x41, {UserSgprInitBug})),
    with_large_vgpr_file(chip("navi32", "gfx1101", Gfx11, 0x46)),
    chip("navi33",    "gfx1102", Gfx11,   0x47, {UserSgprInitBug}),
    chip("phoenix",   "gfx1103", Gfx11,   0x44),
    chip("phoenix2",  "gfx1103", Gfx11,   0x44),
    chip("gfx1150",   "gfx1150", Gfx11_5, 0x43, {PointSampleBug}),
    with_large_vgpr_file(chip("gfx1151", "gfx1151", Gfx11_5, 0x4a, {PointSampleBug})),
    chip("gfx1152",   "gfx1152", Gfx11_5, 0x55, {PointSampleBug}),
    chip("gfx1153",   "gfx1153", Gfx11_5, 0x58),
    chip("gfx1200",   "gfx1200", Gfx12,   0x48),
    chip("gfx1201",   "gfx1201", Gfx12,   0x4e),
};
// clang-format on

}  // namespace

std::string_view name_of(Level level) { return generation(level).name; }

std::span<const Chip> all_chips() { return chips; }

const Chip& chip_of(Level level) { return *std::ranges::find(chips, generation(level).usual_chip, &Chip::name); }

const Chip* find_chip(std::string_view name) {
  std::string dotted(name);
  std::ranges::replace(dotted, '_', '.');
  if (equal_ignoring_case(dotted, "gfx10.1")) return &chip_of(Gfx10);
  for (unsigned level = 0; level < level_count; ++level) {
    const Chip& usual = chip_of(static_cast<Level>(level));
    if (equal_ignoring_case(dotted, name_of(usual.level)) || equal_ignoring_case(name, usual.llvm_name)) return &usual;
  }
  for (const Chip& row : chips)
    if (equal_ignoring_case(name, row.name) || equal_ignoring_case(name, row.llvm_name)) return &row;
  return nullptr;
}

std::string_view short_name_of(const Chip& chip) {
  return chip.name == generation(chip.level).usual_chip ? name_of(chip.level) : chip.name;
}

std::string suggest_chip(std::string_view misspelt) {
  NearestName nearest(misspelt);
  for (const Generation& row : generations)
    nearest.consider(row.name);
  for (const Chip& row : chips) {
    nearest.consider(row.name);
    nearest.consider(row.llvm_name);
  }
  return nearest.suggestion();
}

}  // namespace aco
