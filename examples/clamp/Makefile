TEST65 ?= test65
.PHONY: test

test: build/clamp.bin
	$(TEST65) clamp.6502

build/clamp.bin: clamp.c
	@mkdir -p build
	cl65 -t c64 -g -O -c -o build/clamp.o clamp.c
	cl65 -t c64 -Ln build/clamp.lbl -Wl --dbgfile,build/clamp.dbg -o $@ build/clamp.o
