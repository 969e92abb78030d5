NAME = race
include ../example.mk

# racy.6502 is meant to fail. Status 1 is a failed test; 2 would be a suite that did not run.
test: $(PROGRAM)
	$(TEST65) racy.6502; test $$? -eq 1
	$(TEST65) fixed.6502
