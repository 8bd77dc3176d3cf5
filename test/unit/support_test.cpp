#include <bitset>
#include <random>

#include <gtest/gtest.h>

#include "compiler/support/arena_vector.h"
#include "compiler/support/bit_set.h"
#include "compiler/support/spelling.h"

namespace aco {
namespace {

TEST(Arena, KeepsAllocationsAlignedAndApart) {
  Arena arena;
  std::vector<std::span<uint64_t>> arrays;
  for (uint64_t size = 0; size < 300; ++size) {
    arena.allocate(1, 1);
    arrays.push_back(arena.make_array<uint64_t>(size * size, size));
  }
  for (uint64_t size = 0; size < arrays.size(); ++size) {
    EXPECT_EQ(reinterpret_cast<uintptr_t>(arrays[size].data()) % alignof(uint64_t), 0U);
    EXPECT_EQ(std::ranges::count(arrays[size], size), size * size);
  }
}

TEST(Arena, ReusesItsMemoryAfterAReset) {
#ifdef ACO_SANITIZE_ADDRESS
  GTEST_SKIP() << "AddressSanitizer is to see uses after a reset";
#endif
  Arena arena;
  const void* first = arena.allocate(100, 8);
  arena.reset();
  EXPECT_EQ(arena.allocate(100, 8), first);
}

TEST(ArenaVector, AgreesWithTheStandardOne) {
  std::mt19937 random(1);
  Arena arena;
  ArenaVector<int> ours(arena);
  std::vector<int> model;
  for (int step = 0; step < 5000; ++step) {
    const size_t place = random() % (model.size() + 1);
    const size_t count = random() % (model.size() - place + 1);
    const std::vector<int> others(random() % 40, step);
    const auto change = [&, choice = random() % 10](auto& list) {
      switch (choice) {
      case 0: list.push_back(list.empty() ? step : list.front()); break;
      case 1: list.insert(list.begin() + place, list.empty() ? step : list.back()); break;
      case 2: list.insert(list.begin() + place, others.begin(), others.end()); break;
      case 3: list.insert(list.begin() + place, others.size(), step); break;
      case 4: list.erase(list.begin() + place, list.begin() + place + count); break;
      case 5: erase_if(list, [&](int each) { return each % 7 == step % 7; }); break;
      case 6: list.resize(others.size()); break;
      case 7: list.resize(others.size(), step); break;
      case 8: list.assign(others.begin(), others.end()); break;
      default: list = std::remove_reference_t<decltype(list)>(list);  // With no room to spare.
      }
    };
    change(ours);
    change(model);
    ASSERT_TRUE(std::ranges::equal(ours, model)) << "step " << step;
  }
}

TEST(ArenaVector, HoldsOthers) {
  Arena arena;
  ArenaVector<ArenaVector<int>> lists(3, ArenaVector<int>(1, 7, arena), arena);
  lists[1].push_back(8);
  lists.insert(lists.begin(), lists[1]);
  lists[0][0] = 9;
  lists.erase(lists.begin() + 1);
  const ArenaVector<ArenaVector<int>> expected({{{9, 8}, arena}, {{7, 8}, arena}, {1, 7, arena}}, arena);
  EXPECT_TRUE(lists == expected);
}

TEST(BitSet, RangesAgreeWithSingleBits) {
  constexpr unsigned size = 200;
  std::mt19937 random(1);
  BitSet<size> set;
  std::bitset<size> model;
  for (int step = 0; step < 2000; ++step) {
    const unsigned first = random() % size;
    const unsigned count = random() % (size - first + 1);
    const bool value = random() % 2 != 0;
    bool any = false;
    for (unsigned bit = first; bit < first + count; ++bit) {
      any |= model[bit];
      model[bit] = value;
    }
    ASSERT_EQ(set.test_any(first, count), any);
    value ? set.set(first, count) : set.reset(first, count);
    std::bitset<size> members;
    set.for_each([&](unsigned bit) { members.set(bit); });
    ASSERT_EQ(members, model);
  }
}

TEST(NearestName, SuggestsOnlyWhatIsClose) {
  const auto suggest = [](std::string_view word) {
    NearestName nearest(word);
    for (const std::string_view name : {"clamp", "offen", "offset"})
      nearest.consider(name);
    return nearest.suggestion();
  };
  EXPECT_EQ(suggest("clmap"), "; did you mean 'clamp'?");
  EXPECT_EQ(suggest("OFSET"), "; did you mean 'offset'?");
  EXPECT_EQ(suggest("banana"), "");
}

}  // namespace
}  // namespace aco
