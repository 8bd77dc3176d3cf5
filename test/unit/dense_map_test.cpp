#include "emulator/dense_map.h"

#include <gtest/gtest.h>

namespace aco::emulator {
namespace {

/// Every key wants the last slot, so probing must wrap around.
struct CollidingHash {
  uint64_t operator()(uint64_t /*key*/) const { return UINT64_MAX; }
};

template <typename Hash>
void fill_and_search(uint64_t count) {
  DenseMap<uint64_t, uint64_t, Hash> map;
  EXPECT_FALSE(map.contains(0));
  for (uint64_t index = 0; index < count; ++index)
    EXPECT_TRUE(map.try_emplace(4 * index, index).second);
  for (uint64_t index = 0; index < count; ++index) {
    EXPECT_FALSE(map.try_emplace(4 * index, 0).second);
    EXPECT_EQ(map.find(4 * index), map.begin() + index);
    EXPECT_EQ(map[4 * index], index);
    EXPECT_FALSE(map.contains(4 * index + 1));
  }
  EXPECT_EQ(map.size(), count);
}

TEST(DenseMap, KeepsItsEntriesInOrderAsItGrows) { fill_and_search<NumberHash>(10'000); }

TEST(DenseMap, TellsApartKeysWithOneHash) { fill_and_search<CollidingHash>(300); }

}  // namespace
}  // namespace aco::emulator
