TEST65 ?= test65

.PHONY: test
test: build/score.bin
	$(TEST65) score.6502

build/score.bin: score.s score.cfg
	@mkdir -p build
	ca65 -g -o build/score.o score.s
	ld65 -C score.cfg --dbgfile build/score.dbg -o $@ build/score.o
