// The formats in which a compiled program is handed out.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "driver/compiler.h"

namespace aco {

enum class OutputKind : uint8_t {
  Text,    ///< Several results can follow each other, each under a comment.
  Binary,  ///< Each result needs a file.
  Page,    ///< Likewise. The batch fills it in, since it shows every pass.
  Row,     ///< Tab-separated fields of one row of a table, with no newline.
  Nothing,
};

struct OutputFormat {
  std::string_view name;
  OutputKind kind;
  /// For the files in an output folder; empty if results cannot be written apart.
  std::string_view extension;
  /// Whether the `emit` pass must have run.
  bool needs_binary;
  /// The result must hold a program.
  void (*append)(std::string& output, const Result& result, Arena& scratch);
  /// The tab-separated names of a row's fields.
  std::string (*columns)() = nullptr;
};

/// The formats of a program.
std::span<const OutputFormat> output_formats();
const OutputFormat* find_output_format(std::string_view name);

/// `ir`, with liveness.
const OutputFormat& liveness_format();
/// The best time of `Options::timed_runs`.
const OutputFormat& benchmark_format();
/// For what an execution prints, which the batch fills in.
const OutputFormat& transcript_format();

}  // namespace aco
