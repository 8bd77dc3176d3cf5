// The library as a driver sees it: through the public header alone.
#include <algorithm>
#include <cstring>
#include <memory>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include <aco/aco.h>
#include <gtest/gtest.h>

namespace {

using Words = std::vector<uint32_t>;
using Result = std::unique_ptr<aco_result, decltype(&aco_result_destroy)>;

constexpr const char* levels[] = {"gfx6", "gfx7", "gfx8", "gfx9", "gfx10", "gfx10.3", "gfx11", "gfx11.5", "gfx12"};
constexpr uint32_t s_code_end = 0xbf9f0000;
constexpr size_t code_end_bytes = 20;

const std::string compute = R"(
.workgroup 64
.lds 1024
decl_arg s4 %data
decl_arg v1 %lane
%offset = imul %lane, 4
%again = imul %lane, 4
%x = @load_ssbo (%data, %offset)
%y = fmul %x, 3.0
%z = fadd %y, %x
@store_shared (%z, %again)
)";

const std::string pixel = R"(
shader: FS
%weights = @load_barycentric_pixel
32x4 %colour = @load_interpolated_input (%weights, 0) (location=VAR0)
@store_output (%colour, 0) (location=FRAG_RESULT_DATA0)
)";

const std::string merged = R"(
shader: VS
%id = @load_vertex_id_zero_base
@store_output (%id, 0) (location=VAR0)
shader: TCS
tcs_vertices_out: 3
primitive_mode: TRIANGLES
%vertex = @load_invocation_id
%id = @load_per_vertex_input (%vertex, 0) (location=VAR0)
@unit_test_amd (%id)
)";

const std::string with_data = R"(
decl_arg v1 %offset
%x = @load_constant (%offset) (range=8)
@unit_test_amd (%x)
[000000] 11111111 22222222
)";

const std::string with_scratch = R"(
.scratch 64
decl_arg v1 %offset
@store_scratch (%offset, %offset)
)";

struct PartCase {
  std::string text;
  /// On gfx10.3.
  aco_stage stage;
  const char* mnemonic;
};

const PartCase parts[] = {
    {".part vertex_prolog\nvertex_buffers s[0-1]\nbase_vertex s[2]\nmerged_wave_info s[3]\nvertex_id v[0]\n"
     "attribute v[4-7] format:r8g8b8a8_unorm\n",
     ACO_STAGE_VERTEX, "buffer_load_"},
    {".part pixel_prolog\nprim_mask s[0]\npersp_center v[0-1]\ncolour v[2] attribute:1\n", ACO_STAGE_PIXEL,
     "v_interp_"},
    {".part pixel_epilog\ncolour v[0-3] format:fp16\n", ACO_STAGE_PIXEL, "exp mrt0"},
    {".part tess_control_epilog\nfactor_ring s[0-1]\nfactor_offset s[2]\nmerged_wave_info s[3]\nrel_ids v[0]\n"
     "outer v[1-3]\ninner v[4]\n",
     ACO_STAGE_HULL, "buffer_store_"},
    {".part ray_tracing_prolog\n.workgroup 8, 8\nbinding_tables s[2-3]\nlaunch_size_address s[4-5]\ntraversal s[6]\n"
     "descriptors s[7]\npush_constants s[8]\nstack_base s[9]\nworkgroup_id s[10-12]\n",
     ACO_STAGE_COMPUTE, "s_setpc_b64"},
    {".part gs_copy\nring s[0-1]\nvertices 2\noutput position\n", ACO_STAGE_VERTEX, "exp pos0"},
    {".part trap_handler\nresume\n", ACO_STAGE_COMPUTE, "s_rfe_b64"},
};

bool contains(std::string_view text, std::string_view piece) { return text.find(piece) != std::string_view::npos; }

Words words_of(const Result& result) {
  if (!result) return {};
  const aco_code* code = aco_result_code(result.get());
  return {code->words, code->words + code->size / 4};
}

uint64_t statistic(const Result& result, std::string_view name) {
  for (size_t index = 0; index < aco_statistic_count(); ++index)
    if (aco_statistic_name(index) == name) return aco_result_statistics(result.get())[index];
  ADD_FAILURE() << "no statistic is called " << name;
  return 0;
}

class Library : public testing::Test {
protected:
  Library() {
    aco_options_set_gpu(options(), "navi21");
    aco_options_set_callback(options(), record, &said_);
  }

  aco_options* options() const { return options_.get(); }
  void set(aco_option option, uint32_t value) const { ASSERT_TRUE(aco_options_set(options(), option, value)); }
  /// The last compilation's diagnostics, as lines of "SEVERITY LINE:COLUMN MESSAGE".
  const std::string& said() const { return said_; }

  Result compile(std::string_view text) {
    said_.clear();
    return {aco_compile(options(), text.data(), text.size()), aco_result_destroy};
  }

  /// Ends the test if there is no result.
  Result compiled(std::string_view text) {
    Result result = compile(text);
    if (!result) throw std::runtime_error(said_);
    return result;
  }

  aco_config config(std::string_view text) { return *aco_result_config(compiled(text).get()); }

private:
  static void record(const aco_diagnostic* diagnostic, void* context) {
    constexpr const char* severities[] = {"note ", "warning ", "error "};
    *static_cast<std::string*>(context) += severities[diagnostic->severity] + std::to_string(diagnostic->line) + ":" +
                                           std::to_string(diagnostic->column) + " " + diagnostic->message + "\n";
  }

  std::unique_ptr<aco_options, decltype(&aco_options_destroy)> options_{aco_options_create(), aco_options_destroy};
  std::string said_;
};

// ---- GLSL and SPIR-V ----

const std::string glsl = R"(#version 450
layout(constant_id = 3) const uint scale = 1;
layout(binding = 0) buffer Data { uint data; };
void main() { data = VALUE * scale; }
)";

// clang-format off
const Words module = {
    0x07230203, 0x10000, 0, 7, 0,
    0x20011, 1, 0x3000e, 0, 1,                            // Shader, Logical GLSL450
    0x4000f, 5, 1, 'a', 0x4000f, 4, 2, 'b',               // Entry points for compute and for fragments
    0x60010, 1, 17, 1, 1, 1, 0x30010, 2, 7,               // LocalSize, OriginUpperLeft
    0x20013, 3, 0x30021, 4, 3,                            // void, void()
    0x50036, 3, 1, 0, 4, 0x200f8, 5, 0x100fd, 0x10038,    // Two empty functions
    0x50036, 3, 2, 0, 4, 0x200f8, 6, 0x100fd, 0x10038};
// clang-format on

TEST_F(Library, GlslTakesMacrosAndSpecializations) {
  set(ACO_OPTION_GLSL, ACO_GLSL_COMPUTE);
  EXPECT_FALSE(compile(glsl));
  EXPECT_TRUE(said().starts_with("error 4:0 'VALUE': undeclared identifier")) << said();

  EXPECT_FALSE(aco_options_define(options(), "VALUE=1\n#error"));
  ASSERT_TRUE(aco_options_define(options(), "VALUE=0x10001"));
  ASSERT_TRUE(aco_options_specialize(options(), "3", "2"));
  ASSERT_TRUE(aco_options_specialize(options(), "3", "0x1234"));
  EXPECT_EQ(std::ranges::count(words_of(compiled(glsl)), 0x12341234U), 1);
}

TEST_F(Library, GlslReadsNoFiles) {
  set(ACO_OPTION_GLSL, ACO_GLSL_COMPUTE);
  EXPECT_FALSE(compile("#version 450\n#include \"" __FILE__ "\"\n"));
  EXPECT_TRUE(said().starts_with("error 2:0 '#include': no files are read")) << said();
}

TEST_F(Library, VertexShaderIsNggOrLegacy) {
  const std::string vertex = "#version 450\nvoid main() { gl_Position = vec4(1); }";
  set(ACO_OPTION_GLSL, ACO_GLSL_VERTEX);
  EXPECT_EQ(config(vertex).stage, ACO_STAGE_NEXT_GEN_GEOMETRY);
  set(ACO_OPTION_NGG, 0);
  EXPECT_EQ(config(vertex).stage, ACO_STAGE_VERTEX);
}

TEST_F(Library, ModuleIsValidatedAndItsEntryPointChosen) {
  const std::string_view bytes(reinterpret_cast<const char*>(module.data()), 4 * module.size());
  ASSERT_TRUE(aco_options_set_entry(options(), "a"));
  EXPECT_EQ(config(bytes).stage, ACO_STAGE_COMPUTE);
  ASSERT_TRUE(aco_options_set_entry(options(), "b"));
  EXPECT_EQ(config(bytes).stage, ACO_STAGE_PIXEL);
  for (size_t size = 4; size < bytes.size(); ++size) {
    EXPECT_FALSE(compile(bytes.substr(0, size)));
    EXPECT_TRUE(contains(said(), " word ")) << said();
  }
}

TEST_F(Library, ThreadsCompileGlslAtOnce) {
  aco_options_set_callback(options(), nullptr, nullptr);
  set(ACO_OPTION_GLSL, ACO_GLSL_COMPUTE);
  ASSERT_TRUE(aco_options_define(options(), "VALUE=data + 5"));
  std::vector<Words> codes(4);
  std::vector<std::thread> threads;
  threads.reserve(std::size(codes));
  for (Words& code : codes)
    threads.emplace_back(
        [&] { code = words_of({aco_compile(options(), glsl.data(), glsl.size()), aco_result_destroy}); });
  for (std::thread& thread : threads)
    thread.join();
  EXPECT_EQ(codes, std::vector<Words>(codes.size(), words_of(compiled(glsl))));
}

// ---- Results ----

TEST_F(Library, CodeIsFollowedByItsEndAndItsData) {
  const Result result = compiled(with_data);
  const Words words = words_of(result);
  const Words tail(words.begin() + aco_result_code(result.get())->executable_size / 4 - 1, words.end());
  constexpr uint32_t s_endpgm = 0xbf810000;
  EXPECT_EQ(tail,
            Words({s_endpgm, s_code_end, s_code_end, s_code_end, s_code_end, s_code_end, 0x11111111, 0x22222222}));
  EXPECT_EQ(said(), "");
}

TEST_F(Library, SymbolPointsAtTheDistanceToConstantData) {
  for (const char* gpu : levels) {
    aco_options_set_gpu(options(), gpu);
    const Result result = compiled(
        "p_unit_test\nv[0] = v_mov_b32 0x12345\nnext:\ns[0-1] = p_constaddr_getpc\n"
        "s[0], scc = p_constaddr_addlo s[0], 4\ns[2] = p_load_symbol 3\ns_endpgm\n"
        "/* constant data */\n[000000] 00000001 00000002\n.after layout\n");
    ASSERT_EQ(aco_result_symbol_count(result.get()), 2U) << gpu;
    const aco_symbol* symbol = aco_result_symbol(result.get(), 0);
    EXPECT_EQ(symbol->id, ACO_SYMBOL_CONSTANT_DATA_DISTANCE);
    // The program counter is the address of the addition, whose literal the symbol is.
    const Words words = words_of(result);
    EXPECT_EQ(words.at((symbol->offset - 4 + words.at(symbol->offset / 4)) / 4), 2U) << gpu;
    EXPECT_EQ(aco_result_symbol(result.get(), 1)->id, ACO_SYMBOL_LDS_NGG_SCRATCH_BASE);
    EXPECT_EQ(aco_result_symbol(result.get(), 2), nullptr);

    const Result selected = compiled(with_data);
    ASSERT_EQ(aco_result_symbol_count(selected.get()), 1U) << gpu;
    EXPECT_EQ(aco_result_symbol(selected.get(), 0)->id, ACO_SYMBOL_CONSTANT_DATA_DISTANCE);
  }
}

TEST_F(Library, ScratchWithoutARingTakesSymbols) {
  aco_options_set_gpu(options(), "gfx8");
  const Result result =
      compiled("ACO shader stage: SW (CS), HW (COMPUTE_SHADER)\ndecl_arg scratch_offset" + with_scratch);
  EXPECT_EQ(aco_result_config(result.get())->scratch_bytes_per_wave, 64U * 64);
  std::set<uint32_t> ids;
  for (size_t index = 0; const aco_symbol* symbol = aco_result_symbol(result.get(), index); ++index)
    ids.insert(symbol->id);
  EXPECT_EQ(ids, std::set<uint32_t>({ACO_SYMBOL_SCRATCH_ADDRESS_LOW, ACO_SYMBOL_SCRATCH_ADDRESS_HIGH}));
}

TEST_F(Library, ConfigurationOfAComputeShader) {
  const aco_config result = config(compute);
  EXPECT_EQ(result.stage, ACO_STAGE_COMPUTE);
  EXPECT_EQ(result.wave_size, 64U);
  EXPECT_EQ(result.vgprs, 8U);
  EXPECT_EQ(result.lds_bytes, 1024U);
  EXPECT_EQ(result.scratch_bytes_per_wave, 0U);
  EXPECT_EQ(result.float_mode, 0xc0U);
  EXPECT_EQ(result.pixel_input_enables, 0U);
}

TEST_F(Library, ConfigurationOfAPixelShader) {
  const aco_config result = config(pixel);
  constexpr uint32_t persp_center = 2;
  EXPECT_EQ(result.stage, ACO_STAGE_PIXEL);
  EXPECT_EQ(result.pixel_input_enables, persp_center);
  EXPECT_EQ(result.pixel_inputs, 1U);

  set(ACO_OPTION_RECORD_IR, 1);
  EXPECT_EQ(config(aco_result_ir(compiled(pixel).get())).pixel_input_enables, persp_center);
}

TEST_F(Library, RegistersCoverUnusedArguments) {
  aco_options_set_gpu(options(), "gfx9");
  const aco_config result = config("decl_arg s[40-43]\ndecl_arg v[17]\n@unit_test_amd (0)\n");
  EXPECT_EQ(result.sgprs, 48U);
  EXPECT_EQ(result.vgprs, 20U);
}

TEST_F(Library, RecordsComeOnRequest) {
  const Result bare = compiled(compute);
  EXPECT_EQ(aco_result_statistics(bare.get()), nullptr);
  EXPECT_EQ(aco_result_ir(bare.get()), nullptr);
  EXPECT_EQ(aco_result_disassembly(bare.get()), nullptr);

  for (const aco_option option : {ACO_OPTION_RECORD_STATISTICS, ACO_OPTION_RECORD_IR, ACO_OPTION_RECORD_DISASSEMBLY})
    set(option, 1);
  const Result full = compiled(compute);
  EXPECT_EQ(words_of(full), words_of(bare));
  EXPECT_EQ(statistic(full, "Code size"), aco_result_code(full.get())->executable_size);
  EXPECT_EQ(statistic(full, "VMEM"), 1U);
  EXPECT_GT(statistic(full, "Pre-Sched VGPRs"), 0U);
  EXPECT_TRUE(contains(aco_result_disassembly(full.get()), "ds_write_b32"));
  EXPECT_EQ(words_of(compiled(aco_result_ir(full.get()))), words_of(bare));
}

// ---- Inputs ----

TEST_F(Library, MergedShaders) {
  set(ACO_OPTION_VERIFY, 1);
  set(ACO_OPTION_RECORD_IR, 1);
  for (const char* gpu : {"gfx9", "gfx10.3", "gfx12"}) {
    aco_options_set_gpu(options(), gpu);
    const Result result = compiled(merged);
    EXPECT_EQ(aco_result_config(result.get())->stage, ACO_STAGE_HULL);
    EXPECT_TRUE(contains(aco_result_ir(result.get()), "SW (VS+TCS"));
  }
}

TEST_F(Library, EachPart) {
  for (const aco_option option :
       {ACO_OPTION_VERIFY, ACO_OPTION_RECORD_STATISTICS, ACO_OPTION_RECORD_IR, ACO_OPTION_RECORD_DISASSEMBLY})
    set(option, 1);
  for (const PartCase& part : parts) {
    SCOPED_TRACE(part.text);
    const Result result = compiled(part.text);
    const aco_config* own = aco_result_config(result.get());
    EXPECT_EQ(own->stage, part.stage);
    EXPECT_TRUE(contains(aco_result_disassembly(result.get()), part.mnemonic));

    const Result again = compiled(aco_result_ir(result.get()));
    EXPECT_EQ(words_of(again), words_of(result));
    EXPECT_EQ(std::memcmp(aco_result_config(again.get()), own, sizeof(aco_config)), 0);
  }
}

TEST_F(Library, APrologFallsThroughAndOwnsWhatItKeeps) {
  set(ACO_OPTION_RECORD_DISASSEMBLY, 1);
  const Result result = compiled(parts[1].text + "keep v[30]\n");
  EXPECT_FALSE(contains(aco_result_disassembly(result.get()), "s_endpgm"));
  EXPECT_EQ(aco_result_code(result.get())->size, aco_result_code(result.get())->executable_size + code_end_bytes);
  EXPECT_EQ(aco_result_config(result.get())->vgprs, 32U);
}

TEST_F(Library, TextNeedNotEndInAZero) {
  const std::string longer = compute + "nonsense";
  EXPECT_EQ(words_of(compiled({longer.data(), compute.size()})), words_of(compiled(compute)));
}

// ---- Options ----

TEST_F(Library, BadOptionsChangeNothing) {
  const Words before = words_of(compiled(compute));
  EXPECT_FALSE(aco_options_set_gpu(options(), "gfx5"));
  EXPECT_FALSE(aco_options_set(options(), ACO_OPTION_WAVE_SIZE, 16));
  EXPECT_FALSE(aco_options_set(options(), ACO_OPTION_MAX_SGPRS, 107));
  EXPECT_FALSE(aco_options_set(options(), ACO_OPTION_MAX_VGPRS, 257));
  EXPECT_FALSE(aco_options_set(options(), ACO_OPTION_OPTIMIZE, 2));
  EXPECT_FALSE(aco_options_set(options(), 1000, 0));
  EXPECT_EQ(words_of(compiled(compute)), before);
}

TEST_F(Library, OptimisationCanBeTurnedOff) {
  set(ACO_OPTION_RECORD_STATISTICS, 1);
  const uint64_t optimised = statistic(compiled(compute), "VALU");
  set(ACO_OPTION_OPTIMIZE, 0);
  EXPECT_GT(statistic(compiled(compute), "VALU"), optimised);
}

TEST_F(Library, WaveSizeAndRegisterLimits) {
  set(ACO_OPTION_WAVE_SIZE, 32);
  EXPECT_EQ(config(compute).wave_size, 32U);
  set(ACO_OPTION_WAVE_SIZE, 0);
  EXPECT_EQ(config(compute).wave_size, 64U);

  const std::string crowded = "v2: %a = p_unit_test\nv2: %b = p_unit_test\np_unit_test %b\np_unit_test %a\n";
  aco_options_set_gpu(options(), "gfx11");
  EXPECT_EQ(config(crowded).scratch_bytes_per_wave, 0U);
  set(ACO_OPTION_MAX_VGPRS, 3);
  EXPECT_GT(config(crowded).scratch_bytes_per_wave, 0U);
}

TEST_F(Library, AShaderCanFollowAPart) {
  const Words first = words_of(compiled(compute));
  const Words later = words_of(compiled(".later_part\n" + compute));
  set(ACO_OPTION_FOLLOWS_PART, 1);
  set(ACO_OPTION_RECORD_IR, 1);
  const Result result = compiled(compute);
  EXPECT_EQ(words_of(result), later);
  EXPECT_TRUE(contains(aco_result_ir(result.get()), ".later_part"));
  set(ACO_OPTION_FOLLOWS_PART, 0);
  EXPECT_EQ(words_of(compiled(compute)), first);
}

TEST_F(Library, DebugOptions) {
  const Words plain = words_of(compiled(compute));
  EXPECT_FALSE(aco_options_set_debug(options(), "noopt,unheard-of"));
  EXPECT_NE(words_of(compiled(compute)), plain);
  EXPECT_TRUE(aco_options_set_debug(options(), "liveinfo"));
  EXPECT_EQ(words_of(compiled(compute)), plain);
  EXPECT_TRUE(said().starts_with("note 0:0 ; *** Liveness")) << said();
  EXPECT_TRUE(aco_options_set_debug(options(), "perfwarn"));
  compiled(with_scratch);
  EXPECT_EQ(said(), "warning 0:0 each lane keeps 64 bytes in scratch memory\n");
  EXPECT_TRUE(aco_options_set_debug(options(), nullptr));
  compiled(with_scratch);
  EXPECT_EQ(said(), "");
}

// ---- Errors ----

TEST_F(Library, ErrorsReachTheCallbackWithTheirPlace) {
  EXPECT_FALSE(compile("decl_arg v1 %x\n%y = fadd %x, %z\n"));
  EXPECT_TRUE(said().starts_with("error 2:15 ")) << said();
  EXPECT_FALSE(compile(".part pixel_epilog\ncolour v[0-3] format:fp17\n"));
  EXPECT_TRUE(said().starts_with("error 2:22 ")) << said();
  EXPECT_FALSE(compile(""));
  EXPECT_EQ(said(), "error 0:0 the text holds no program\n");
  EXPECT_FALSE(compile(".version 1\ns_endpgm\n.version 1\ns_endpgm\n"));
  EXPECT_EQ(said(), "error 0:0 the text holds more than one program\n");
  aco_options_set_gpu(options(), "gfx9");
  EXPECT_FALSE(compile(".wave 32\n" + compute));
  EXPECT_TRUE(contains(said(), "wave32")) << said();
}

TEST_F(Library, EveryPrefixOfATextGivesAResultOrAnError) {
  for (const std::string& text : {compute, pixel, merged, with_data, parts[0].text}) {
    for (size_t size = 0; size < text.size(); ++size) {
      const bool has_result = compile({text.data(), size}) != nullptr;
      EXPECT_NE(has_result, contains(said(), "error ")) << text.substr(0, size);
    }
  }
}

TEST(LibraryDefaults, TheTextMustNameTheGpuAndNothingIsHeard) {
  aco_options* options = aco_options_create();
  EXPECT_EQ(aco_compile(options, compute.data(), compute.size()), nullptr);
  const std::string named = ".gfx gfx9\n" + compute;
  const Result result(aco_compile(options, named.data(), named.size()), aco_result_destroy);
  aco_options_destroy(options);
  EXPECT_FALSE(words_of(result).empty());
  aco_options_destroy(nullptr);
  aco_result_destroy(nullptr);
}

// ---- Threads ----

TEST_F(Library, ThreadsThatShareOptionsGetTheSameCode) {
  std::vector<std::string> texts = {compute, pixel, merged, with_data, with_scratch, "nonsense"};
  for (const PartCase& part : parts)
    texts.push_back(part.text);
  aco_options_set_callback(options(), nullptr, nullptr);
  set(ACO_OPTION_RECORD_STATISTICS, 1);
  set(ACO_OPTION_RECORD_DISASSEMBLY, 1);

  // The threads go first, so that they also meet whatever is set up on first use.
  constexpr size_t thread_count = 8;
  constexpr size_t rounds = 10;
  std::vector<std::vector<Words>> made(thread_count);
  std::vector<std::thread> threads;
  threads.reserve(thread_count);
  for (size_t thread = 0; thread < thread_count; ++thread) {
    threads.emplace_back([&, thread] {
      for (size_t turn = 0; turn < rounds * texts.size(); ++turn) {
        const std::string& text = texts[(thread + turn) % texts.size()];
        made[thread].push_back(words_of({aco_compile(options(), text.data(), text.size()), aco_result_destroy}));
      }
    });
  }
  std::ranges::for_each(threads, &std::thread::join);

  std::vector<Words> alone(texts.size());
  std::ranges::transform(texts, alone.begin(), [&](const std::string& text) { return words_of(compile(text)); });
  EXPECT_EQ(std::ranges::count(alone, Words()), 1);
  for (size_t thread = 0; thread < thread_count; ++thread)
    for (size_t turn = 0; turn < made[thread].size(); ++turn)
      ASSERT_EQ(made[thread][turn], alone[(thread + turn) % texts.size()]);
}

// ---- Queries ----

TEST(LibraryQueries, Gpus) {
  for (const char* gpu : levels)
    EXPECT_TRUE(aco_supports_gpu(gpu)) << gpu;
  for (const char* gpu : {"gfx1030", "navi21", "NAVI21"})
    EXPECT_TRUE(aco_supports_gpu(gpu)) << gpu;
  for (const char* gpu : {"", "gfx5", "all", "navi"})
    EXPECT_FALSE(aco_supports_gpu(gpu)) << gpu;
}

TEST(LibraryQueries, PackedMath) {
  for (const char* operation : {"fadd", "fmul", "ffma", "fmin", "iadd", "imul", "umax", "ishl"}) {
    EXPECT_TRUE(aco_has_packed_math("gfx9", operation)) << operation;
    EXPECT_TRUE(aco_has_packed_math("gfx12", operation)) << operation;
    EXPECT_FALSE(aco_has_packed_math("gfx8", operation)) << operation;
  }
  for (const char* operation : {"fsqrt", "flt", "load_ssbo", "phi", "unheard_of", ""})
    EXPECT_FALSE(aco_has_packed_math("gfx11", operation)) << operation;
  EXPECT_FALSE(aco_has_packed_math("gfx5", "fadd"));
}

TEST(LibraryQueries, Statistics) {
  std::set<std::string> texts;
  for (size_t index = 0; index < aco_statistic_count(); ++index)
    texts.insert({aco_statistic_name(index), aco_statistic_description(index)});
  EXPECT_EQ(texts.size(), 2 * aco_statistic_count());
  EXPECT_TRUE(texts.contains("Instructions"));
  EXPECT_EQ(aco_statistic_name(aco_statistic_count()), nullptr);
  EXPECT_EQ(aco_statistic_description(aco_statistic_count()), nullptr);
}

}  // namespace
