NAME = greeting
include ../example.mk

test: $(PROGRAM)
	$(TEST65) greeting.6502
