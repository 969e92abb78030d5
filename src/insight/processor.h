#pragma once

#include "cpu/opcodes.h"
#include "model/machine_setup.h"

namespace test65::insight {

constexpr cpu::Variant processor_of(model::System system) {
  switch (system) {
    case model::System::generic_r65c02: return cpu::Variant::rockwell_65c02;
    case model::System::generic_65sc02: return cpu::Variant::synertek_65sc02;
    case model::System::generic_65c02: return cpu::Variant::wdc_65c02;
    default: return model::has_2a03(system) ? cpu::Variant::ricoh_2a03 : cpu::Variant::nmos;
  }
}

}  // namespace test65::insight
