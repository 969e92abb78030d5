// What report/html_data.cpp puts in the page. A part that was not measured is empty or null.

/**
 * @typedef {object} Sweep
 * @property {number} inputs
 * @property {boolean} sampled
 * @property {number} least
 * @property {number} most
 * @property {number} total
 * @property {string} slowest
 * @property {[cycles: number, inputs: number][]} histogram In order of cycles.
 *
 * @typedef {object} Test
 * @property {string} name
 * @property {string} place
 * @property {string} description
 * @property {"passed" | "failed" | "skipped"} verdict
 * @property {number} cycles
 * @property {string} [failure]
 * @property {string} [output]
 * @property {Sweep[]} [sweeps]
 *
 * @typedef {object} Line
 * @property {number} number
 * @property {number} runs
 * @property {number} cycles
 * @property {[taken: number, notTaken: number][]} branches
 *
 * @typedef {object} Source
 * @property {string} path
 * @property {string} text Empty if the file has changed since the build.
 * @property {boolean} [isCovered] It counts in the totals of coverage.
 * @property {Line[]} lines Those that hold code.
 *
 * @typedef {object} Routine
 * @property {string} name
 * @property {string} file
 * @property {number} line
 * @property {number} calls
 * @property {number} own
 * @property {number} inclusive
 *
 * @typedef {object} Call
 * @property {number} caller An index into the routines.
 * @property {number} callee
 * @property {boolean} recursive The callee can lead back to the caller.
 * @property {number} cycles
 *
 * @typedef {object} Mutant
 * @property {string} file
 * @property {number} line
 * @property {string} place By symbol or address.
 * @property {string} before
 * @property {string} after
 * @property {string} change
 * @property {boolean} reached
 *
 * @typedef {object} Mutation
 * @property {number} caught
 * @property {number} scored
 * @property {number} equivalent
 * @property {Mutant[]} survivors
 *
 * @typedef {object} ReportData
 * @property {string} version
 * @property {string[]} notes
 * @property {Test[]} tests
 * @property {Source[]} sources
 * @property {Routine[]} routines
 * @property {Call[]} calls
 * @property {Mutation | null} mutation
 */

/** @type {ReportData} */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");
