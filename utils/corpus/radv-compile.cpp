// Compiles SPIR-V with Mesa's RADV driver (and so with the real ACO) without a GPU.
//
//   radv-compile [--time N] [--parts] [--final-ir] < JOBS
//
// Each line of JOBS is "OUT MODULE.spv...": the modules of one pipeline. RADV's log goes to
// OUT.log, its per-shader statistics to OUT.stats and its pipeline cache to OUT.cache.
//   --time N    compile N times instead; OUT.time gets the best time of each ACO phase
//   --parts     a lone vertex shader expects a prolog, a lone fragment shader jumps to an epilog
//   --final-ir  log the final IR in place of the disassembly
// Run it through radv.py.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <iostream>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <dlfcn.h>
#include <spirv/unified1/spirv.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

namespace {

VkInstance instance;
VkDevice device;
VkPipelineCache cache;
bool shader_parts = false, final_ir = false;
#define VK(name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device, #name))

[[noreturn]] void die(const std::string& why) {
  std::printf("radv-compile: %s\n", why.c_str());
  std::exit(1);
}

// ---- What a pipeline must know about a module ----

struct Module {
  std::vector<uint32_t> words;
  VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
  std::string entry;
  std::map<std::pair<uint32_t, uint32_t>, std::pair<VkDescriptorType, uint32_t>> bindings;
  std::map<uint32_t, VkFormat> inputs, outputs;
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
};

const std::map<uint32_t, VkShaderStageFlagBits> vulkan_stages = {
    {SpvExecutionModelVertex, VK_SHADER_STAGE_VERTEX_BIT},
    {SpvExecutionModelTessellationControl, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
    {SpvExecutionModelTessellationEvaluation, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
    {SpvExecutionModelGeometry, VK_SHADER_STAGE_GEOMETRY_BIT},
    {SpvExecutionModelFragment, VK_SHADER_STAGE_FRAGMENT_BIT},
    {SpvExecutionModelGLCompute, VK_SHADER_STAGE_COMPUTE_BIT},
    {SpvExecutionModelTaskEXT, VK_SHADER_STAGE_TASK_BIT_EXT},
    {SpvExecutionModelMeshEXT, VK_SHADER_STAGE_MESH_BIT_EXT},
    {SpvExecutionModelRayGenerationKHR, VK_SHADER_STAGE_RAYGEN_BIT_KHR},
    {SpvExecutionModelIntersectionKHR, VK_SHADER_STAGE_INTERSECTION_BIT_KHR},
    {SpvExecutionModelAnyHitKHR, VK_SHADER_STAGE_ANY_HIT_BIT_KHR},
    {SpvExecutionModelClosestHitKHR, VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR},
    {SpvExecutionModelMissKHR, VK_SHADER_STAGE_MISS_BIT_KHR},
    {SpvExecutionModelCallableKHR, VK_SHADER_STAGE_CALLABLE_BIT_KHR}};

Module reflect(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes{std::istreambuf_iterator<char>(file), {}};
  Module m;
  m.words.resize(bytes.size() / 4);
  std::memcpy(m.words.data(), bytes.data(), m.words.size() * 4);
  if (m.words.size() < 5 || m.words[0] != SpvMagicNumber) die(path + " is not SPIR-V");

  std::map<uint32_t, const uint32_t*> defs;
  std::map<uint32_t, std::map<uint32_t, uint32_t>> decorations;
  std::vector<const uint32_t*> variables;
  auto op = [](const uint32_t* i) { return i[0] & 0xffff; };
  for (size_t at = 5; at < m.words.size() && m.words[at] >> 16; at += m.words[at] >> 16) {
    const uint32_t* i = &m.words[at];
    if (op(i) == SpvOpEntryPoint && m.entry.empty()) {
      if (!vulkan_stages.contains(i[1])) die(path + ": not a Vulkan stage");
      m.stage = vulkan_stages.at(i[1]);
      m.entry = reinterpret_cast<const char*>(i + 3);
    } else if (op(i) == SpvOpExecutionMode) {
      if (i[2] == SpvExecutionModeInputPoints) m.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
      if (i[2] == SpvExecutionModeInputLines) m.topology = VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
    } else if (op(i) == SpvOpDecorate) {
      decorations[i[1]][i[2]] = i[0] >> 16 > 3 ? i[3] : 0;
    } else if ((op(i) >= SpvOpTypeVoid && op(i) <= SpvOpTypePointer) || op(i) == SpvOpTypeAccelerationStructureKHR) {
      defs[i[1]] = i;
    } else if (op(i) == SpvOpConstant || op(i) == SpvOpSpecConstant) {
      defs[i[2]] = i;
    } else if (op(i) == SpvOpVariable) {
      variables.push_back(i);
    }
  }

  for (const uint32_t* v : variables) {
    auto& decorated = decorations[v[2]];
    if (!decorated.contains(SpvDecorationBinding) && !decorated.contains(SpvDecorationLocation)) continue;
    const uint32_t* type = defs.at(defs.at(v[1])[3]);
    uint32_t count = 1;
    for (; op(type) == SpvOpTypeArray || op(type) == SpvOpTypeRuntimeArray; type = defs.at(type[2]))
      count *= op(type) == SpvOpTypeArray && defs.contains(type[3]) ? defs[type[3]][3] : 64;

    if (v[3] == SpvStorageClassInput || v[3] == SpvStorageClassOutput) {
      for (; op(type) == SpvOpTypeMatrix || op(type) == SpvOpTypeVector; type = defs.at(type[2]))
        if (op(type) == SpvOpTypeMatrix) count *= type[3];
      VkFormat format = op(type) != SpvOpTypeInt ? VK_FORMAT_R32G32B32A32_SFLOAT
                        : type[3]                ? VK_FORMAT_R32G32B32A32_SINT
                                                 : VK_FORMAT_R32G32B32A32_UINT;
      for (uint32_t n = 0; n < count; n++)
        (v[3] == SpvStorageClassInput ? m.inputs : m.outputs)[decorated[SpvDecorationLocation] + n] = format;
    } else if (decorated.contains(SpvDecorationBinding)) {
      VkDescriptorType kind = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
      if (v[3] == SpvStorageClassStorageBuffer || decorations[type[1]].contains(SpvDecorationBufferBlock))
        kind = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
      else if (op(type) == SpvOpTypeSampler)
        kind = VK_DESCRIPTOR_TYPE_SAMPLER;
      else if (op(type) == SpvOpTypeSampledImage)
        kind = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
      else if (op(type) == SpvOpTypeAccelerationStructureKHR)
        kind = VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
      else if (op(type) == SpvOpTypeImage && type[3] == SpvDimSubpassData)
        kind = VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
      else if (op(type) == SpvOpTypeImage && type[3] == SpvDimBuffer)
        kind = type[7] == 2 ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
      else if (op(type) == SpvOpTypeImage)
        kind = type[7] == 2 ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
      auto [slot, fresh] =
          m.bindings.insert({{decorated[SpvDecorationDescriptorSet], decorated[SpvDecorationBinding]}, {kind, count}});
      auto is_half = [](VkDescriptorType t) {
        return t == VK_DESCRIPTOR_TYPE_SAMPLER || t == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
      };
      if (!fresh && is_half(kind) && slot->second.first != kind)  // HLSL: texture + sampler share a slot
        slot->second.first = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    }
  }
  return m;
}

// ---- Pipelines ----

// RADV's null device reports a GFX1150 as gfx11. Its description is in memory that we hand out,
// where the level follows the family, so we raise it there.
std::map<uint32_t*, size_t> driver_memory;
const VkAllocationCallbacks recording_allocator = {
    nullptr,
    [](void*, size_t size, size_t, VkSystemAllocationScope) {
      void* block = std::malloc(size);
      driver_memory[static_cast<uint32_t*>(block)] = size / 4;
      return block;
    },
    [](void*, void* block, size_t size, size_t, VkSystemAllocationScope) {
      driver_memory.erase(static_cast<uint32_t*>(block));
      return std::realloc(block, size);
    },
    [](void*, void* block) {
      driver_memory.erase(static_cast<uint32_t*>(block));
      std::free(block);
    }};

void raise_to_gfx11_5() {
  constexpr uint32_t gfx11 = 14, first_family = 70, last_family = 100;
  std::vector<uint32_t*> levels;
  for (auto [words, count] : driver_memory)
    if (memmem(words, count * 4, "RADV GFX1150", 12))
      for (size_t i = 1; i < count; i++)
        if (words[i] == gfx11 && words[i - 1] >= first_family && words[i - 1] <= last_family)
          levels.push_back(words + i);
  if (levels.size() != 1) die("cannot find the device's gfx level; is this Mesa 25.0?");
  ++*levels[0];
}

void create_device() {
  bool gfx11_5 = !strcasecmp(std::getenv("RADV_FORCE_FAMILY") ?: "", "gfx1150");
  VkApplicationInfo app{VK_STRUCTURE_TYPE_APPLICATION_INFO};
  app.apiVersion = VK_API_VERSION_1_3;
  VkInstanceCreateInfo instance_info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
  instance_info.pApplicationInfo = &app;
  uint32_t count = 1;
  VkPhysicalDevice gpu;
  if (vkCreateInstance(&instance_info, gfx11_5 ? &recording_allocator : nullptr, &instance) < 0 ||
      vkEnumeratePhysicalDevices(instance, &count, &gpu) < 0 || !count)
    die("RADV did not start; is RADV_FORCE_FAMILY a family it knows?");
  if (gfx11_5) raise_to_gfx11_5();

  vkEnumerateDeviceExtensionProperties(gpu, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> offered(count);
  vkEnumerateDeviceExtensionProperties(gpu, nullptr, &count, offered.data());
  std::set<std::string> wanted = {"VK_KHR_pipeline_executable_properties", "VK_KHR_pipeline_library",
                                  "VK_EXT_graphics_pipeline_library", "VK_EXT_mesh_shader",
                                  "VK_KHR_ray_tracing_pipeline"};
  std::vector<const char*> extensions;
  for (auto& e : offered)
    if (wanted.contains(e.extensionName)) extensions.push_back(e.extensionName);

  float priority = 1;
  VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
  VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queue};
  info.enabledExtensionCount = extensions.size();
  info.ppEnabledExtensionNames = extensions.data();
  if (vkCreateDevice(gpu, &info, nullptr, &device) < 0) die("vkCreateDevice failed");
}

VkPipelineLayout create_layout(const std::vector<Module>& modules) {
  std::map<uint32_t, std::map<uint32_t, VkDescriptorSetLayoutBinding>> sets;
  for (auto& m : modules)
    for (auto& [at, what] : m.bindings)
      sets[at.first][at.second] = {at.second, what.first, what.second, VK_SHADER_STAGE_ALL, nullptr};
  std::vector<VkDescriptorSetLayout> layouts(sets.empty() ? 0 : sets.rbegin()->first + 1);
  for (uint32_t s = 0; s < layouts.size(); s++) {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (auto& [_, b] : sets[s])
      bindings.push_back(b);
    VkDescriptorSetLayoutCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                         uint32_t(bindings.size()), bindings.data()};
    vkCreateDescriptorSetLayout(device, &info, nullptr, &layouts[s]);
  }
  VkPushConstantRange push{VK_SHADER_STAGE_ALL, 0, 256};
  VkPipelineLayoutCreateInfo info{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, uint32_t(layouts.size()), layouts.data(), 1, &push};
  VkPipelineLayout layout;
  vkCreatePipelineLayout(device, &info, nullptr, &layout);
  return layout;
}

using Stages = std::vector<VkPipelineShaderStageCreateInfo>;

VkPipeline create_ray_tracing(const Stages& stages, VkPipelineLayout layout, VkPipelineCreateFlags flags) {
  if (!VK(vkCreateRayTracingPipelinesKHR)) die("this GPU has no ray tracing");
  std::vector<VkRayTracingShaderGroupCreateInfoKHR> groups;
  for (uint32_t i = 0; i < stages.size(); i++) {
    auto only = [&](VkShaderStageFlags mask) { return stages[i].stage & mask ? i : VK_SHADER_UNUSED_KHR; };
    VkRayTracingShaderGroupCreateInfoKHR g{VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR};
    g.generalShader =
        only(VK_SHADER_STAGE_RAYGEN_BIT_KHR | VK_SHADER_STAGE_MISS_BIT_KHR | VK_SHADER_STAGE_CALLABLE_BIT_KHR);
    g.closestHitShader = only(VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR);
    g.anyHitShader = only(VK_SHADER_STAGE_ANY_HIT_BIT_KHR);
    g.intersectionShader = only(VK_SHADER_STAGE_INTERSECTION_BIT_KHR);
    g.type = g.generalShader == i        ? VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR
             : g.intersectionShader == i ? VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR
                                         : VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR;
    groups.push_back(g);
  }
  VkRayTracingPipelineCreateInfoKHR info{VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                                         nullptr,
                                         flags,
                                         uint32_t(stages.size()),
                                         stages.data(),
                                         uint32_t(groups.size()),
                                         groups.data(),
                                         2};
  info.layout = layout;
  VkPipeline pipeline{};
  VK(vkCreateRayTracingPipelinesKHR)(device, nullptr, cache, 1, &info, nullptr, &pipeline);
  return pipeline;
}

struct GraphicsInterface {
  std::vector<VkVertexInputAttributeDescription> attributes;
  std::vector<VkFormat> targets;
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
};

GraphicsInterface interface_of(const std::vector<Module>& modules, VkShaderStageFlags present) {
  GraphicsInterface found;
  for (auto& m : modules) {
    if (m.stage == VK_SHADER_STAGE_VERTEX_BIT)
      for (auto [location, format] : m.inputs)
        found.attributes.push_back({location, 0, format, location * 16});
    if (m.stage == VK_SHADER_STAGE_GEOMETRY_BIT) found.topology = m.topology;
    if (m.stage == VK_SHADER_STAGE_FRAGMENT_BIT)
      for (auto [location, format] : m.outputs) {
        if (location >= 8) continue;
        found.targets.resize(location + 1);
        found.targets[location] = format == VK_FORMAT_R32G32B32A32_SFLOAT ? VK_FORMAT_R16G16B16A16_SFLOAT : format;
      }
  }
  if (present & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) found.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
  return found;
}

// Half a pipeline becomes a pipeline library, so that its inputs and outputs stay alive.
VkPipeline create_graphics(const std::vector<Module>& modules, const Stages& stages, VkShaderStageFlags present,
                           VkPipelineLayout layout, VkPipelineCreateFlags flags) {
  if (present != VK_SHADER_STAGE_FRAGMENT_BIT &&
      !(present & (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_MESH_BIT_EXT)))
    die("these stages need a vertex, mesh or ray generation shader beside them");
  if ((present & VK_SHADER_STAGE_MESH_BIT_EXT) && !VK(vkCmdDrawMeshTasksEXT)) die("this GPU has no mesh shaders");
  const auto [attributes, targets, topology] = interface_of(modules, present);
  VkPipelineInputAssemblyStateCreateInfo assembly{VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO};
  assembly.topology = topology;

  VkVertexInputBindingDescription buffer{0, 512, VK_VERTEX_INPUT_RATE_VERTEX};
  VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                             nullptr,
                                             0,
                                             1,
                                             &buffer,
                                             uint32_t(attributes.size()),
                                             attributes.data()};
  VkPipelineTessellationStateCreateInfo tess{VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, nullptr, 0, 3};
  VkPipelineViewportStateCreateInfo viewport{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, nullptr, 1};
  VkPipelineRasterizationStateCreateInfo raster{VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO};
  raster.lineWidth = 1;
  VkPipelineMultisampleStateCreateInfo samples{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, nullptr, 0,
                                               VK_SAMPLE_COUNT_1_BIT};
  VkPipelineDepthStencilStateCreateInfo depth{VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
  VkPipelineColorBlendAttachmentState write_all{};
  write_all.colorWriteMask = 15;
  std::vector blends(targets.size(), write_all);
  VkPipelineColorBlendStateCreateInfo blend{VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO};
  blend.attachmentCount = blends.size();
  blend.pAttachments = blends.data();
  VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 2, states};

  VkGraphicsPipelineLibraryCreateInfoEXT library{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT};
  library.flags = present == VK_SHADER_STAGE_FRAGMENT_BIT
                      ? VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT |
                            VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT
                      : VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT |
                            VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT;
  if (shader_parts)
    library.flags &= VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT |
                     VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT;
  bool whole = (present & VK_SHADER_STAGE_FRAGMENT_BIT) && present != VK_SHADER_STAGE_FRAGMENT_BIT;
  VkPipelineRenderingCreateInfo rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                          whole ? nullptr : &library,
                                          0,
                                          uint32_t(targets.size()),
                                          targets.data(),
                                          VK_FORMAT_D32_SFLOAT};
  VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                    &rendering,
                                    whole ? flags : flags | VK_PIPELINE_CREATE_LIBRARY_BIT_KHR,
                                    uint32_t(stages.size()),
                                    stages.data(),
                                    &input,
                                    &assembly,
                                    &tess,
                                    &viewport,
                                    &raster,
                                    &samples,
                                    &depth,
                                    &blend,
                                    &dynamic,
                                    layout};
  VkPipeline pipeline{};
  vkCreateGraphicsPipelines(device, cache, 1, &info, nullptr, &pipeline);
  return pipeline;
}

VkPipeline create_pipeline(const std::vector<Module>& modules, VkPipelineCreateFlags flags) {
  Stages stages;
  VkShaderStageFlags present = 0;
  for (auto& m : modules) {
    VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, m.words.size() * 4,
                                  m.words.data()};
    VkShaderModule module;
    vkCreateShaderModule(device, &info, nullptr, &module);
    stages.push_back(
        {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, m.stage, module, m.entry.c_str()});
    present |= m.stage;
  }
  VkPipelineLayout layout = create_layout(modules);
  VkPipeline pipeline{};
  if (present == VK_SHADER_STAGE_COMPUTE_BIT) {
    VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, flags, stages[0], layout};
    vkCreateComputePipelines(device, cache, 1, &info, nullptr, &pipeline);
  } else if (present & VK_SHADER_STAGE_RAYGEN_BIT_KHR) {
    pipeline = create_ray_tracing(stages, layout, flags);
  } else {
    pipeline = create_graphics(modules, stages, present, layout, flags);
  }
  if (!pipeline) die("RADV refused the pipeline");
  return pipeline;
}

void write_statistics(VkPipeline pipeline, std::ostream& out) {
  VkPipelineInfoKHR info{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, pipeline};
  uint32_t count = 64;
  std::vector executables(count,
                          VkPipelineExecutablePropertiesKHR{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR});
  VK(vkGetPipelineExecutablePropertiesKHR)(device, &info, &count, executables.data());
  for (uint32_t e = 0; e < count; e++) {
    VkPipelineExecutableInfoKHR which{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, pipeline, e};
    uint32_t n = 64;
    std::vector stats(n, VkPipelineExecutableStatisticKHR{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
    VK(vkGetPipelineExecutableStatisticsKHR)(device, &which, &n, stats.data());
    out << "Shader=" << executables[e].name << "\tWave size=" << executables[e].subgroupSize;
    for (uint32_t s = 0; s < n; s++)
      out << '\t' << stats[s].name << '=' << stats[s].value.u64;
    out << '\n';
  }
}

void compile_and_report(const std::vector<Module>& modules, const std::string& out, std::ostream& report) {
  VkPipelineCacheCreateInfo info{VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
  vkCreatePipelineCache(device, &info, nullptr, &cache);
  write_statistics(create_pipeline(modules, VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR), report);
  size_t size = 0;
  vkGetPipelineCacheData(device, cache, &size, nullptr);
  std::string data(size, 0);
  vkGetPipelineCacheData(device, cache, &size, data.data());
  std::ofstream(out + ".cache", std::ios::binary) << data;
}

// ---- Timing ----
// ACO prints the program between its phases. With stderr replaced, the silence between the last
// write of one dump and the first write of the next is the time of the passes between them.
// A dumping RADV also prints into two memory streams: one after spilling, whose time is taken
// out, and one for the disassembly, whose opening marks the finished binary.

using Clock = std::chrono::steady_clock;
struct Gap {
  const char* phase;
  long ns;
};
std::vector<Gap> gaps;
Clock::time_point phase_start, stream_opened;
FILE* memory_stream = nullptr;
bool awaiting_binary = false;

void end_phase(const char* phase) { gaps.push_back({phase, (Clock::now() - phase_start).count()}); }

ssize_t note_write(void*, const char* text, size_t size) {
  std::string_view written(text, size);
  if (written.starts_with("After Instruction Selection")) end_phase("isel");
  if (written.starts_with("After RA")) end_phase("isel_to_ra"), awaiting_binary = true;
  phase_start = Clock::now();
  return size;
}

void write_times(const std::vector<Module>& modules, int runs, std::ostream& out) {
  stderr = fopencookie(nullptr, "w", {nullptr, note_write, nullptr, nullptr});
  setvbuf(stderr, nullptr, _IONBF, 0);
  std::vector<Gap> best;
  long whole = 0;
  for (int run = 0; run < runs; run++) {
    gaps.clear();
    auto start = Clock::now();
    VkPipeline pipeline = create_pipeline(modules, 0);
    long ns = (Clock::now() - start).count();
    vkDestroyPipeline(device, pipeline, nullptr);
    whole = run ? std::min(whole, ns) : ns;
    if (!run) best = gaps;
    for (size_t i = 0; i < best.size() && i < gaps.size(); i++)
      best[i].ns = std::min(best[i].ns, gaps[i].ns);
  }
  for (auto& gap : best)
    out << gap.phase << '\t' << gap.ns << '\n';
  out << "pipeline\t" << whole << '\n';
}

}  // namespace

// ACO prints its final IR where LLVM does not know the GPU, and LLVM's R600 target knows none of them.
extern "C" void* LLVMCreateTargetMachine(void* target, const char* triple, const char* cpu, const char* features,
                                         int level, int relocation, int model) {
  static void* llvm = dlopen("libLLVM-15.so.1", RTLD_NOW);
  if (final_ir) {
    target = reinterpret_cast<void* (*)(const char*)>(dlsym(llvm, "LLVMGetTargetFromName"))("r600");
    triple = "r600--", cpu = "r600";
  }
  auto real = reinterpret_cast<decltype(&LLVMCreateTargetMachine)>(dlsym(llvm, "LLVMCreateTargetMachine"));
  return real(target, triple, cpu, features, level, relocation, model);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library uses reserved names.
extern "C" FILE* open_memstream(char** data, size_t* size) noexcept {
  if (std::exchange(awaiting_binary, false)) end_phase("ra_to_binary");
  stream_opened = Clock::now();
  static auto real = reinterpret_cast<decltype(&open_memstream)>(dlsym(RTLD_NEXT, "open_memstream"));
  return memory_stream = real(data, size);
}

extern "C" int fclose(FILE* file) {
  static auto real = reinterpret_cast<int (*)(FILE*)>(dlsym(RTLD_NEXT, "fclose"));
  int result = real(file);
  if (file == memory_stream) phase_start += Clock::now() - stream_opened, memory_stream = nullptr;
  return result;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

int main(int argc, char** argv) {
  int runs = 0;
  for (int i = 1; i < argc; i++) {
    if (!std::strcmp(argv[i], "--time") && i + 1 < argc)
      runs = std::stoi(argv[++i]);
    else if (!std::strcmp(argv[i], "--parts"))
      shader_parts = true;
    else if (!std::strcmp(argv[i], "--final-ir"))
      final_ir = true;
    else
      die("usage: radv-compile [--time N] [--parts] [--final-ir] < JOBS");
  }
  std::vector<std::string> jobs;
  for (std::string line; std::getline(std::cin, line);)
    jobs.push_back(line);
  create_device();

  int failed = 0;
  for (auto& job : jobs) {
    std::fflush(nullptr);
    if (fork() == 0) {  // a module that crashes the driver costs one job
      alarm(120);
      std::istringstream fields(job);
      std::string out;
      fields >> out;
      std::vector<Module> modules;
      for (std::string path; fields >> path;)
        modules.push_back(reflect(path));
      std::ostringstream report;
      if (runs) {
        write_times(modules, runs, report);
      } else {
        if (!std::freopen((out + ".log").c_str(), "w", stderr)) die("cannot write " + out + ".log");
        setvbuf(stderr, nullptr, _IOLBF, 4096);  // LLVM writes to the same file between lines
        compile_and_report(modules, out, report);
      }
      std::ofstream(out + (runs ? ".time" : ".stats")) << report.str();
      std::fflush(nullptr);
      _exit(0);
    }
    int status;
    wait(&status);
    if (status) std::printf("failed: %s\n", job.c_str()), failed++;
  }
  return failed != 0;
}
