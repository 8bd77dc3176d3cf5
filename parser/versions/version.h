// Tells which Mesa printed a dump. No log names its version, so this goes by what 25.0 never prints.
#pragma once

#include <optional>
#include <string_view>

#include "compiler/ir/shader_info.h"
#include "parser/log.h"

namespace aco {

enum class MesaVersion : uint8_t {
  Current,  ///< 25.0, and all text that we print.
  Mesa22,   ///< Its stage line is one word, as in `fragment_fs`. What its dumps leave out is known from logs of 22.3.
  Unknown,  ///< Neither, so what its dumps leave out is not known.
};

MesaVersion version_of(const ShaderText& shader);

/// Whether the NIR's header has the fields and bit layouts of a version before 25.0.
bool has_former_header(Excerpt nir);

struct Stages {
  Flags<SoftwareStage, uint16_t> software;
  HardwareStage hardware;
};

/// Reads a name such as "tess_eval_geometry_ngg".
std::optional<Stages> find_former_stages(std::string_view name);

}  // namespace aco
