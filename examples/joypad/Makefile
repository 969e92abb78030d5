NAME = joypad
include ../example.mk

test: $(PROGRAM)
	$(TEST65) joypad.6502
