// The changes to the program that no test noticed.

/** @param {Mutant} mutant */
const survivorBadge = (mutant) => (mutant.reached ? badge("bad", "survived") : badge("caution", "not reached"));

/** @param {Mutant[]} mutants */
const survivorTable = (mutants) => table(mutants, [
  ["Result", "narrow", survivorBadge],
  ["Where", "wide", ({ file, line, place }) =>
    box("span", file && sourceLink(file, line, `${file}:${line}`), box("span.faint", file && " \u2002", place))],
  ["Instruction", "narrow", (mutant) => box("code", mutant.before)],
  ["Changed to", "narrow", (mutant) => box("code", mutant.after)],
  ["Fault", "narrow", (mutant) => box("span.faint", mutant.change)],
]);

const reachedFirst = () => [...survivors].sort((one, other) => Number(other.reached) - Number(one.reached));

/** @param {Mutation} mutation */
function mutationFigures(mutation) {
  const reached = survivors.filter((mutant) => mutant.reached).length;
  return [
    shareFigure("Mutation score", mutation.caught, mutation.scored, "caught"),
    figure("Survived", commas(reached), "ran, and no test failed"),
    figure("Not reached", commas(survivors.length - reached), "in code that no test runs"),
    figure("Left out", commas(mutation.equivalent), "provably change nothing"),
  ];
}

const mutantsView = () => [box("h1", "Surviving mutants"), card(null, survivorTable(reachedFirst()))];
