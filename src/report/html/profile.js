// Where the cycles went, by routine.

const profileView = () => [
  box("h1", "Profile"),
  flameGraph(),
  card("Routines", table([...report.routines].sort((one, other) => other.own - one.own), [
    ["Routine", "wide", (routine) => box("code", sourceLink(routine.file, routine.line, routine.name))],
    ["Calls", "number", (routine) => commas(routine.calls)],
    ["With callees", "number", (routine) => commas(routine.inclusive)],
    ["Own cycles", "number", (routine) => commas(routine.own)],
    ["Share", "number", (routine) => percent(routine.own, profiledCycles)],
    ["", "bar", (routine) => meter(routine.own, profiledCycles, "hot")],
  ])),
];
