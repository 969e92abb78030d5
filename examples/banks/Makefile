NAME = banks
include ../example.mk

test: $(PROGRAM)
	$(TEST65) banks.6502
