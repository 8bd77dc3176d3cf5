// What a typed buffer load makes of the bytes that it reads.
#pragma once

#include "emulator/access/transfer.h"

namespace aco::emulator {

/// Loads one lane's element in the instruction's format, and gives the result its first `channels` channels.
void load_typed(const Step& step, Transfer& transfer, unsigned lane, Address address, unsigned channels);

}  // namespace aco::emulator
