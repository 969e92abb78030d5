NAME = multiply
include ../example.mk

test: $(PROGRAM)
	$(TEST65) multiply.6502
