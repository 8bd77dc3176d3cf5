#include "compiler/hw/lower/byte_copies.h"

#include <algorithm>

namespace aco {

void ByteCopies::add(PhysReg to, ByteSource from) {
  if (from == ByteSource(to)) return;
  // Consecutive calls are mostly for one register.
  const auto found = std::find_if(pending_.rbegin(), pending_.rend(),
                                  [&](const Destination& destination) { return destination.vgpr == to.whole(); });
  Destination& destination = found != pending_.rend() ? *found : pending_.emplace_back(Destination{to.whole(), {}});
  destination.sources[to.byte()] = from;
}

void ByteCopies::emit() {
  if (readers_.empty()) readers_ = scratch_.make_array<uint16_t>(size_t{4} * PhysReg::count);
  for (const Destination& destination : pending_)
    for (ByteSource source : destination.sources)
      if (source.is_register()) ++readers(source.reg());

  while (!pending_.empty()) {
    if (!finish_registers() && !write_unread_bytes()) swap_once();
    erase_if(pending_, [](const Destination& destination) { return destination.sources == ByteSources(); });
  }
}

void ByteCopies::retire(ByteSource& source) {
  if (source.is_register()) --readers(source.reg());
  source = ByteSource();
}

bool ByteCopies::finish_registers() {
  bool has_progressed = false;
  for (auto& [vgpr, sources] : pending_) {
    bool is_awaited = false;
    bool reads_what_changes = false;
    for (int i = 0; i < 4; ++i) {
      if (sources[i].is_kept()) continue;
      const auto own_readers = std::ranges::count(sources, ByteSource(vgpr.plus_bytes(i)));
      is_awaited |= readers(vgpr.plus_bytes(i)) > own_readers;
      reads_what_changes |= own_readers > 0;
    }
    if (is_awaited) continue;
    if (!reads_what_changes)
      write_bytes(builder_, free_, vgpr, sources);
    else if (!try_assemble(builder_, free_, vgpr, sources))
      continue;
    for (ByteSource& source : sources)
      retire(source);
    has_progressed = true;
  }
  return has_progressed;
}

bool ByteCopies::write_unread_bytes() {
  for (auto& [vgpr, sources] : pending_) {
    ByteSources unread;
    for (int i = 0; i < 4; ++i)
      if (readers(vgpr.plus_bytes(i)) == 0) unread[i] = sources[i];
    if (unread == ByteSources()) continue;
    write_bytes(builder_, free_, vgpr, unread);
    for (int i = 0; i < 4; ++i)
      if (!unread[i].is_kept()) retire(sources[i]);
    return true;
  }
  return false;
}

/// Each pending byte has a reader, so each has exactly one, and all the sources are pending bytes.
void ByteCopies::swap_once() {
  auto& [vgpr, sources] = pending_.front();
  const auto offset = static_cast<int>(std::ranges::find_if(sources, &ByteSource::is_register) - sources.begin());
  const PhysReg to = vgpr.plus_bytes(offset);
  const PhysReg from = sources[offset].reg();
  const auto can_swap = [&](int bytes) {
    if (offset % bytes != 0 || from.byte() % bytes != 0) return false;
    for (int i = 1; i < bytes; ++i)
      if (sources[offset + i] != ByteSource(from.plus_bytes(i))) return false;
    return true;
  };
  const int bytes = can_swap(4) ? 4 : can_swap(2) ? 2 : 1;
  swap_bytes(builder_, free_, to, from, bytes);
  for (int i = 0; i < bytes; ++i)
    retire(sources[offset + i]);

  // What was at `to` is now at `from`, which may be where it belongs.
  const RegRange overwritten{to, static_cast<unsigned>(bytes)};
  for (Destination& destination : pending_) {
    for (int i = 0; i < 4; ++i) {
      ByteSource& source = destination.sources[i];
      if (!source.is_register() || !overwritten.contains({source.reg(), 1})) continue;
      const PhysReg moved = from.plus_bytes(static_cast<int>(source.reg().address() - to.address()));
      retire(source);
      if (moved == destination.vgpr.plus_bytes(i)) continue;
      source = ByteSource(moved);
      ++readers(moved);
    }
  }
}

}  // namespace aco
