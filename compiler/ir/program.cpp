#include "compiler/ir/program.h"

#include <algorithm>

namespace aco {

Program::Program(Target target) : target(target), temp_classes_(*arena_) {
  temp_classes_.reserve(1024);
  temp_classes_.emplace_back();
}

Program Program::clone() const {
  Program copy(target);
  copy.info = info;
  copy.form = form;
  copy.last_pass = last_pass;
  if (input) copy.input = input->clone();
  copy.constant_data = constant_data;
  copy.binary = binary;
  copy.temp_classes_ = temp_classes_;
  for (std::string_view name : temp_names_)
    copy.temp_names_.push_back(copy.intern(name));

  copy.blocks.reserve(blocks.size());
  for (const Block& block : blocks) {
    Block& twin = copy.add_block(block.number);
    twin.line = block.line;
    twin.kind = block.kind;
    twin.name = copy.intern(block.name);
    twin.logical_preds = block.logical_preds;
    twin.linear_preds = block.linear_preds;
    twin.logical_succs = block.logical_succs;
    twin.linear_succs = block.linear_succs;
    twin.instructions.reserve(block.instructions.size());
    for (const Instruction* instruction : block.instructions)
      twin.instructions.push_back(&instruction->clone(copy.arena()));
  }
  return copy;
}

std::string_view Program::intern(std::string_view text) {
  const std::span<char> copy = arena_->make_array<char>(text.size());
  std::ranges::copy(text, copy.begin());
  return {copy.data(), copy.size()};
}

void Program::reserve_temps(size_t count) {
  if (count > temp_classes_.size()) temp_classes_.resize(count);
}

void Program::set_name(TempId temp, std::string_view name) {
  if (temp.index() >= temp_names_.size()) temp_names_.resize(temp.index() + 1);
  temp_names_[temp] = intern(name);
}

Block& Program::add_block() { return add_block(next_block_number_); }

Block& Program::add_block(uint32_t number) {
  Block& block = blocks.emplace_back(*arena_, blocks.next_id(), number);
  set_number(block, number);
  return block;
}

void Program::set_number(Block& block, uint32_t number) {
  block.number = number;
  next_block_number_ = std::max(next_block_number_, number + 1);
}

void Program::link_successors() {
  for (Block& block : blocks) {
    block.logical_succs.clear();
    block.linear_succs.clear();
  }
  for (const Block& block : blocks) {
    for (BlockId pred : block.logical_preds)
      blocks[pred].logical_succs.push_back(block.id);
    for (BlockId pred : block.linear_preds)
      blocks[pred].linear_succs.push_back(block.id);
  }
}

void Program::reorder_blocks(std::span<const BlockId> order, Arena& scratch) {
  IdTable<BlockId, BlockId> new_ids(scratch, blocks.size());
  IdVector<BlockId, Block> kept;
  kept.reserve(order.size());
  for (BlockId id : order) {
    new_ids[id] = kept.next_id();
    kept.push_back(std::move(blocks[id]));
  }
  blocks = std::move(kept);

  const auto rename = [&](BlockList& list) {
    for (BlockId& id : list)
      id = new_ids[id];
    erase(list, BlockId());
  };
  for (Block& block : blocks) {
    block.id = new_ids[block.id];
    rename(block.logical_preds);
    rename(block.linear_preds);
    for (Instruction* instruction : block.instructions) {
      if (!instruction->is_branch()) continue;
      for (BlockId& destination : instruction->branch().targets)
        if (destination) destination = new_ids[destination];
    }
  }
  link_successors();
}

}  // namespace aco
