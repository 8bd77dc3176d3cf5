#pragma once

#include <string>
#include <utility>
#include <vector>

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// The remarks of a `PathWalk`'s visitor. As with its edits, only the last visit to a block counts.
class WalkRemarks {
public:
  WalkRemarks(const Program& program, const PassContext& context)
      : context_(context), blocks_(context.remarks ? program.blocks.size() : 0) {}

  bool are_wanted() const { return !blocks_.empty(); }
  void begin(BlockId block) {
    if (!are_wanted()) return;
    current_ = block.index();
    blocks_[current_].clear();
  }
  /// Only if they are wanted.
  void add(uint32_t line, std::string text) { blocks_[current_].push_back({line, std::move(text)}); }

  void deliver() const {
    for (const std::vector<Remark>& block : blocks_)
      for (const Remark& remark : block)
        context_.remark({remark.line}, "{}", remark.text);
  }

private:
  struct Remark {
    uint32_t line;
    std::string text;
  };

  const PassContext& context_;
  std::vector<std::vector<Remark>> blocks_;
  size_t current_ = 0;
};

}  // namespace aco
