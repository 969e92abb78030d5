# Builds the workloads with cc65: make -C bench/workloads OUT=FOLDER
#
#   check      runs them in sim65
#   checksums  prints the tables of expected results, worked out without a 6502
#
# `make -B REPEAT=16` builds short versions; that changes the cycle counts.
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
OUT ?= $(HERE)../../build/bench

CORE     = sieve crc32 muldiv vm unlz recurse
OTHER    = bcd lines stock game orbit
HELD_OUT = lzw almanac blit sprawl sha1 life
# For suites.py: muldiv in a frame that switches a C64's banks, or has a routine to mock.
ADAPTED  = muldiv-banked muldiv-printing
IMAGES   = $(patsubst %,$(OUT)/%.sim,$(CORE) $(OTHER) $(HELD_OUT) $(ADAPTED))
# For sweeps.py: each suite is copied to lie beside its program.
SWEEPS   = $(patsubst $(HERE)%.s,$(OUT)/%.prg,$(wildcard $(HERE)sweeps/*.s)) \
           $(patsubst $(HERE)%,$(OUT)/%,$(wildcard $(HERE)sweeps/*.6502))

REPEAT_sieve   = 1520
REPEAT_crc32   = 1296
REPEAT_muldiv  = 1472
REPEAT_vm      = 1216
REPEAT_unlz    = 1600
REPEAT_recurse = 1824
REPEAT_bcd     = 976
REPEAT_lines   = 928
REPEAT_stock   = 304
REPEAT_game    = 576
REPEAT_orbit   = 816
REPEAT_lzw     = 112
REPEAT_almanac = 1344
REPEAT_blit    = 1248
REPEAT_sprawl  = 3456
REPEAT_sha1    = 3744
REPEAT_life    = 560

# $00 and $01 are the C64's port. The core workloads count their rounds there,
# and stay so because other simulators were measured on exactly those bytes.
$(patsubst %,$(OUT)/%.sim,$(OTHER) $(HELD_OUT) $(ADAPTED)): LAYOUT = -D ZP_START=2
$(OUT)/stock.sim $(OUT)/lzw.sim: LAYOUT += -D IMAGE_END=0x7800
$(OUT)/sprawl.sim: LAYOUT += -D IMAGE_END=0x7000

$(OUT)/muldiv-banked-frame.o: DEFINES = -D BANKED
$(OUT)/muldiv-printing-frame.o: DEFINES = -D PRINTING
$(OUT)/game-nrom-frame.o $(OUT)/game-nrom.o: DEFINES = -D NROM

all: $(IMAGES) $(OUT)/game-nrom.nes $(SWEEPS)

check: $(IMAGES)
	@for image in $^; do printf '%s: ' $$image; sim65 -c $$image || exit 1; done

checksums: $(OUT)/recurse-host $(OUT)/stock-host $(OUT)/lzw-host
	@python3 -B $(HERE)model.py
	@for program in $^; do basename $$program -host; $$program | xargs printf '0x%04X\n' | xargs -n 8; done

$(OUT)/%.sim: $(OUT)/%-frame.o $(OUT)/%.o $(HERE)bench.cfg
	ld65 $(LAYOUT) --dbgfile $(@:.sim=.dbg) -C $(HERE)bench.cfg -o $@ $(filter %.o,$^) sim6502.lib

$(OUT)/%.nes: $(OUT)/%-frame.o $(OUT)/%.o $(HERE)nrom.cfg
	ld65 --dbgfile $(@:.nes=.dbg) -C $(HERE)nrom.cfg -o $@ $(filter %.o,$^) sim6502.lib

$(OUT)/%-frame.o: $(HERE)frame.s $(HERE)Makefile | $(OUT)
	ca65 -g $(DEFINES) -D REPEAT=$(or $(REPEAT),$(REPEAT_$(firstword $(subst -, ,$*)))) -o $@ $<

$(OUT)/%.o: $(HERE)%.s | $(OUT)
	ca65 -o $@ $<

$(ADAPTED:%=$(OUT)/%.o): $(HERE)muldiv.s | $(OUT)
	ca65 -o $@ $<

$(OUT)/game-nrom.o: $(HERE)game.s | $(OUT)
	ca65 $(DEFINES) -o $@ $<

# Not cl65, which would write its intermediate file beside the source.
$(OUT)/%.o: $(HERE)%.c | $(OUT)
	cc65 -t sim6502 -Oirs -o $(@:.o=.s) $<
	ca65 -t sim6502 -o $@ $(@:.o=.s)

$(OUT)/%-host: $(HERE)%.c | $(OUT)
	$(CC) -DHOST -fno-builtin-round -o $@ $<

$(OUT)/sweeps/%.prg: $(HERE)sweeps/%.s $(HERE)sweeps/prg.cfg | $(OUT)/sweeps
	ca65 -g -o $(@:.prg=.o) $<
	ld65 --dbgfile $(@:.prg=.dbg) -C $(HERE)sweeps/prg.cfg -o $@ $(@:.prg=.o)

$(OUT)/sweeps/%.6502: $(HERE)sweeps/%.6502 | $(OUT)/sweeps
	cp $< $@

$(OUT) $(OUT)/sweeps:
	mkdir -p $@

.PHONY: all check checksums
.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:
