#pragma once

#include "backend/sim/interventions.h"
#include "backend/sim/monitor.h"

namespace test65::backend {

/// All that a running test has changed in the simulator, to go back to as often as wanted.
class Checkpoint {
 public:
  Checkpoint(machine::Machine& machine, Monitor& monitor, Interventions& interventions)
      : machine_(machine),
        monitor_(monitor),
        interventions_(interventions),
        saved_machine_(machine.snapshot()),
        saved_monitor_(monitor.snapshot()),
        saved_interventions_(interventions) {}

  void restore() const {
    machine_.restore(saved_machine_);
    monitor_.restore(saved_monitor_);
    if (!interventions_.is_empty() || !saved_interventions_.is_empty()) interventions_ = saved_interventions_;
  }

 private:
  machine::Machine& machine_;
  Monitor& monitor_;
  Interventions& interventions_;
  machine::Snapshot saved_machine_;
  Monitor::Snapshot saved_monitor_;
  Interventions saved_interventions_;
};

}  // namespace test65::backend
