// Runs a compute module on lavapipe, Mesa's Vulkan driver for processors, and refuses any other device.
//
// Usage: lavapipe-run MODULE.spv < JOB. It prints each buffer's final bytes on a line. A job has these lines, in which
// bytes are hexadecimal and buffers count from 0:
//
//   buffer BYTES
//   address BUFFER OFFSET TARGET             the address of one buffer is stored in another
//   bind BUFFER SET BINDING uniform|storage  several at one binding make an array
//   push BUFFER
//   spec ID BYTES
//   groups X Y Z
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <vulkan/vulkan.h>

namespace {

[[noreturn]] void fail(const std::string& message) {
  std::cerr << "lavapipe-run: " << message << '\n';
  std::exit(1);
}

void check(VkResult result, const char* call) {
  if (result != VK_SUCCESS) fail(fmt::format("{} gave {}", call, static_cast<int>(result)));
}
#define CHECK(call) check(call, #call)

std::vector<uint8_t> read_bytes(std::istream& in) {
  std::string digits;
  in >> digits;
  std::vector<uint8_t> bytes(digits.size() / 2);
  for (size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = std::stoi(digits.substr(2 * i, 2), nullptr, 16);
  return bytes;
}

VkPhysicalDevice find_lavapipe() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance{};
  CHECK(vkCreateInstance(&info, nullptr, &instance));
  uint32_t count = 1;
  VkPhysicalDevice device{};
  CHECK(vkEnumeratePhysicalDevices(instance, &count, &device));
  VkPhysicalDeviceDriverProperties driver{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES,
                                          .driverID = VK_DRIVER_ID_MAX_ENUM};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &driver};
  if (count) vkGetPhysicalDeviceProperties2(device, &properties);
  if (driver.driverID != VK_DRIVER_ID_MESA_LLVMPIPE) fail("VK_ICD_FILENAMES must name lavapipe, and nothing else");
  return device;
}

/// With every feature that it has.
VkDevice open_device(VkPhysicalDevice physical) {
  VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT atomics2{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomics{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT, &atomics2};
  VkPhysicalDeviceVulkan13Features of13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, &atomics};
  VkPhysicalDeviceVulkan12Features of12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &of13};
  VkPhysicalDeviceVulkan11Features of11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &of12};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &of11};
  vkGetPhysicalDeviceFeatures2(physical, &features);

  const char* const extensions[] = {VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME,
                                    VK_EXT_SHADER_ATOMIC_FLOAT_2_EXTENSION_NAME};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = std::size(extensions),
                                .ppEnabledExtensionNames = extensions};
  VkDevice device{};
  CHECK(vkCreateDevice(physical, &info, nullptr, &device));
  return device;
}

/// One dispatch. The end of the process frees what it creates.
class Job {
public:
  void read(std::istream& in) {
    for (std::string word; in >> word;) {
      if (word == "buffer")
        add_buffer(read_bytes(in));
      else if (word == "address")
        read_address(in);
      else if (word == "bind")
        read_binding(in);
      else if (word == "push")
        push_constants_ = read_buffer(in).bytes;
      else if (word == "spec")
        read_constant(in);
      else if (word == "groups")
        in >> groups_[0] >> groups_[1] >> groups_[2];
      else
        fail("a job has no '" + word + "'");
      if (!in) fail("a '" + word + "' is incomplete");
    }
  }

  void run(const std::string& code) {
    std::vector<VkDescriptorSetLayout> set_layouts;
    std::vector<VkDescriptorSet> sets;
    for (const Set& set : sets_) {
      set_layouts.push_back(make_set_layout(set));
      sets.push_back(make_set(set, set_layouts.back()));
    }
    const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, size_of(push_constants_)};
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = size_of(set_layouts),
                                          .pSetLayouts = set_layouts.data(),
                                          .pushConstantRangeCount = range.size != 0,
                                          .pPushConstantRanges = &range};
    VkPipelineLayout layout{};
    CHECK(vkCreatePipelineLayout(device_, &info, nullptr, &layout));

    VkCommandBuffer commands = begin_commands();
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, make_pipeline(code, layout));
    if (!sets.empty())
      vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, size_of(sets), sets.data(), 0, {});
    if (range.size) vkCmdPushConstants(commands, layout, range.stageFlags, 0, range.size, push_constants_.data());
    vkCmdDispatch(commands, groups_[0], groups_[1], groups_[2]);
    finish(commands);
  }

  void print() const {
    for (const Buffer& buffer : buffers_) {
      for (const uint8_t byte : buffer.bytes)
        fmt::print("{:02x}", byte);
      fmt::print("\n");
    }
  }

private:
  struct Buffer {
    VkBuffer handle;
    std::span<uint8_t> bytes;
  };
  struct Binding {
    VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    std::vector<VkDescriptorBufferInfo> elements;
  };
  using Set = std::map<uint32_t, Binding>;

  static uint32_t size_of(const auto& list) { return static_cast<uint32_t>(list.size()); }

  const Buffer& read_buffer(std::istream& in) const {
    size_t index = 0;
    if (!(in >> index) || index >= buffers_.size()) fail("there is no such buffer");
    return buffers_[index];
  }

  void read_address(std::istream& in) const {
    const Buffer& holder = read_buffer(in);
    size_t offset = 0;
    in >> offset;
    const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                         .buffer = read_buffer(in).handle};
    const VkDeviceAddress address = vkGetBufferDeviceAddress(device_, &info);
    if (offset + sizeof address > holder.bytes.size()) fail("an address lies outside its buffer");
    std::memcpy(&holder.bytes[offset], &address, sizeof address);
  }

  void read_binding(std::istream& in) {
    const Buffer& buffer = read_buffer(in);
    uint32_t set = 0;
    uint32_t number = 0;
    std::string kind;
    in >> set >> number >> kind;
    sets_.resize(std::max<size_t>(sets_.size(), set + 1));
    Binding& binding = sets_[set][number];
    if (kind == "uniform") binding.type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    binding.elements.push_back({buffer.handle, 0, buffer.bytes.size()});
  }

  void read_constant(std::istream& in) {
    uint32_t id = 0;
    in >> id;
    const std::vector<uint8_t> bytes = read_bytes(in);
    constants_.push_back({id, size_of(constant_bytes_), bytes.size()});
    constant_bytes_.insert(constant_bytes_.end(), bytes.begin(), bytes.end());
  }

  /// lavapipe has one type of memory, which the host sees.
  void add_buffer(const std::vector<uint8_t>& bytes) {
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = bytes.size(),
                                  .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                           VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    VkBuffer buffer{};
    CHECK(vkCreateBuffer(device_, &info, nullptr, &buffer));
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device_, buffer, &needs);
    const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                          .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size};
    VkDeviceMemory memory{};
    CHECK(vkAllocateMemory(device_, &allocation, nullptr, &memory));
    CHECK(vkBindBufferMemory(device_, buffer, memory, 0));
    void* mapped = nullptr;
    CHECK(vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    buffers_.push_back({buffer, {static_cast<uint8_t*>(mapped), bytes.size()}});
    std::ranges::copy(bytes, buffers_.back().bytes.begin());
  }

  VkDescriptorSetLayout make_set_layout(const Set& set) const {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (const auto& [number, binding] : set)
      bindings.push_back({number, binding.type, size_of(binding.elements), VK_SHADER_STAGE_COMPUTE_BIT});
    const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               .bindingCount = size_of(bindings),
                                               .pBindings = bindings.data()};
    VkDescriptorSetLayout layout{};
    CHECK(vkCreateDescriptorSetLayout(device_, &info, nullptr, &layout));
    return layout;
  }

  VkDescriptorSet make_set(const Set& set, VkDescriptorSetLayout layout) const {
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, size_of(buffers_)},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, size_of(buffers_)}};
    const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = 1,
                                          .poolSizeCount = std::size(sizes),
                                          .pPoolSizes = sizes};
    VkDescriptorPool pool{};
    CHECK(vkCreateDescriptorPool(device_, &info, nullptr, &pool));
    const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, {}, pool, 1, &layout};
    VkDescriptorSet handle{};
    CHECK(vkAllocateDescriptorSets(device_, &allocation, &handle));
    for (const auto& [number, binding] : set) {
      const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstSet = handle,
                                       .dstBinding = number,
                                       .descriptorCount = size_of(binding.elements),
                                       .descriptorType = binding.type,
                                       .pBufferInfo = binding.elements.data()};
      vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
    }
    return handle;
  }

  VkPipeline make_pipeline(const std::string& code, VkPipelineLayout layout) const {
    std::vector<uint32_t> words(code.size() / 4);
    std::memcpy(words.data(), code.data(), 4 * words.size());
    const VkShaderModuleCreateInfo source{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = 4 * words.size(), .pCode = words.data()};
    VkShaderModule shader{};
    CHECK(vkCreateShaderModule(device_, &source, nullptr, &shader));
    const VkSpecializationInfo constants{size_of(constants_), constants_.data(), constant_bytes_.size(),
                                         constant_bytes_.data()};
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                     .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                     .module = shader,
                                                     .pName = "main",
                                                     .pSpecializationInfo = &constants},
                                           .layout = layout};
    VkPipeline pipeline{};
    CHECK(vkCreateComputePipelines(device_, {}, 1, &info, nullptr, &pipeline));
    return pipeline;
  }

  VkCommandBuffer begin_commands() const {
    const VkCommandPoolCreateInfo info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandPool pool{};
    CHECK(vkCreateCommandPool(device_, &info, nullptr, &pool));
    const VkCommandBufferAllocateInfo allocation{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
    VkCommandBuffer commands{};
    CHECK(vkAllocateCommandBuffers(device_, &allocation, &commands));
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK(vkBeginCommandBuffer(commands, &begin));
    return commands;
  }

  void finish(VkCommandBuffer commands) const {
    const VkMemoryBarrier to_host{
        VK_STRUCTURE_TYPE_MEMORY_BARRIER, {}, VK_ACCESS_SHADER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                         nullptr, 0, nullptr);
    CHECK(vkEndCommandBuffer(commands));
    VkQueue queue{};
    vkGetDeviceQueue(device_, 0, 0, &queue);
    const VkSubmitInfo submission{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    CHECK(vkQueueSubmit(queue, 1, &submission, {}));
    CHECK(vkQueueWaitIdle(queue));
  }

  VkDevice device_ = open_device(find_lavapipe());
  std::vector<Buffer> buffers_;
  std::vector<Set> sets_;
  std::span<uint8_t> push_constants_;
  std::vector<VkSpecializationMapEntry> constants_;
  std::vector<uint8_t> constant_bytes_;
  uint32_t groups_[3] = {1, 1, 1};
};

}  // namespace

// The Vulkan driver does not free all that it allocates.
extern "C" int __lsan_is_turned_off() { return 1; }  // NOLINT

int main(int argc, char** argv) {
  if (argc != 2) fail("usage: lavapipe-run MODULE.spv < JOB");
  std::ifstream file(argv[1], std::ios::binary);
  const std::string code(std::istreambuf_iterator<char>(file), {});
  if (code.size() < 4) fail(fmt::format("cannot read a module from {}", argv[1]));
  Job job;
  job.read(std::cin);
  job.run(code);
  job.print();
}
