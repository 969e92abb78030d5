"""Prints the log of each failure as it comes, and the totals last."""

from collections import Counter

from gate import Outcome, Verdict


class Summary:
    def __init__(self) -> None:
        self.verdicts: Counter[Verdict] = Counter()
        self.reasons_not_run: Counter[str] = Counter()

    def add(self, gate: str, outcome: Outcome) -> None:
        self.verdicts[outcome.verdict] += 1
        if outcome.verdict is Verdict.FAILED:
            print(f"FAILED {gate}: {outcome.reason}\n{outcome.log}", flush=True)
        elif outcome.verdict is Verdict.NOT_RUN:
            self.reasons_not_run[outcome.reason] += 1

    def finish(self) -> int:
        """Returns the exit status."""
        for reason, count in self.reasons_not_run.items():
            print(f"{count} could not run: {reason}")
        passed, failed = self.verdicts[Verdict.PASSED], self.verdicts[Verdict.FAILED]
        print(f"{passed} passed, {failed} failed")
        return 0 if passed > 0 and failed == 0 else 1
