#include "compiler/spirv/capabilities.h"

#include <algorithm>

namespace aco::spirv {
namespace {

using enum spv::Capability;

// clang-format off
constexpr spv::Capability supported[] = {
    // The core. Fragment shaders declare the last two to read the layer or the primitive's id.
    Matrix, Shader, Geometry, Tessellation,
    // Numbers
    Float16, Float64, Int8, Int16, Int64, DenormPreserve, DenormFlushToZero, SignedZeroInfNanPreserve, RoundingModeRTE,
    RoundingModeRTZ, DotProduct, DotProductInputAll, DotProductInput4x8Bit, DotProductInput4x8BitPacked,
    ExpectAssumeKHR, UniformDecoration,
    // Memory
    StorageBuffer16BitAccess, UniformAndStorageBuffer16BitAccess, StoragePushConstant16, StorageBuffer8BitAccess,
    UniformAndStorageBuffer8BitAccess, StoragePushConstant8, PhysicalStorageBufferAddresses, VulkanMemoryModel,
    VulkanMemoryModelDeviceScope, WorkgroupMemoryExplicitLayoutKHR, WorkgroupMemoryExplicitLayout8BitAccessKHR,
    WorkgroupMemoryExplicitLayout16BitAccessKHR, VariablePointers, VariablePointersStorageBuffer, Int64Atomics,
    AtomicFloat32AddEXT, AtomicFloat64AddEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT,
    // Arrays of descriptors
    RuntimeDescriptorArray, ShaderNonUniform, UniformBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing,
    StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing, SampledImageArrayDynamicIndexing,
    SampledImageArrayNonUniformIndexing, StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing,
    InputAttachmentArrayDynamicIndexing, InputAttachmentArrayNonUniformIndexing, UniformTexelBufferArrayDynamicIndexing,
    UniformTexelBufferArrayNonUniformIndexing, StorageTexelBufferArrayDynamicIndexing,
    StorageTexelBufferArrayNonUniformIndexing,
    // Images
    Sampled1D, Image1D, SampledRect, ImageRect, SampledCubeArray, ImageCubeArray, SampledBuffer, ImageBuffer,
    ImageMSArray, StorageImageMultisample, StorageImageExtendedFormats, StorageImageReadWithoutFormat,
    StorageImageWriteWithoutFormat, InputAttachment, ImageGatherExtended, ImageQuery, SparseResidency, MinLod,
    Int64ImageEXT, Float16ImageAMD, ImageGatherBiasLodAMD, ImageReadWriteLodAMD,
    // Inputs and outputs
    ClipDistance, CullDistance, SampleRateShading, InterpolationFunction, StorageInputOutput16, DrawParameters,
    MultiView, DeviceGroup, MultiViewport, ShaderLayer, ShaderViewportIndex, ShaderViewportIndexLayerEXT,
    StencilExportEXT, SampleMaskPostDepthCoverage,
    // Lanes
    GroupNonUniform, GroupNonUniformVote, GroupNonUniformArithmetic, GroupNonUniformBallot, GroupNonUniformShuffle,
    GroupNonUniformShuffleRelative, GroupNonUniformClustered, GroupNonUniformQuad, GroupNonUniformRotateKHR, Groups,
    SubgroupBallotKHR, SubgroupVoteKHR, DerivativeControl, DemoteToHelperInvocation, FragmentShaderSampleInterlockEXT,
    FragmentShaderPixelInterlockEXT, ShaderClockKHR,
};
// clang-format on

}  // namespace

bool is_supported(spv::Capability capability) {
  return std::ranges::find(supported, capability) != std::end(supported);
}

}  // namespace aco::spirv
